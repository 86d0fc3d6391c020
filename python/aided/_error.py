"""The one exception."""


class Error(ValueError):
    """Bad input. Its text names the file, the line, the cause and the fix.

    `kind` is "io", "data", "policy", "grid", "setting", or "external" when a method or a world of
    yours failed. That function's own exception is then the `__cause__`.
    """

    __module__ = "aided"

    def __init__(
        self,
        message: str,
        kind: str = "setting",
        file: str | None = None,
        line: int | None = None,
        fix: str | None = None,
    ) -> None:
        super().__init__(message)
        self.kind, self.file, self.line, self.fix = kind, file, line, fix
