"""Data frames on their way in and out."""

import errno
import html
import importlib
import importlib.util
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from . import _native
from ._error import Error
from ._frames import ArrowStream, Frame, Read, TextColumns, read

Path: TypeAlias = str | os.PathLike[str]
Library: TypeAlias = Literal["pandas", "polars", "pyarrow"]
InMemory: TypeAlias = "ArrowStream | Mapping[str, Iterable[object]] | Table"
Data: TypeAlias = "InMemory | Path | Sequence[Path]"

_ROWS_SHOWN = 10


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_table(value: object) -> bool:
    """A single column has the Arrow interface too, but no columns of its own."""
    return isinstance(value, Table | Mapping) or hasattr(type(value), "columns")


def source(data: Data) -> "Read | list[str]":
    """A table in memory, or the paths of files to stack."""
    if isinstance(data, str | os.PathLike):
        return [os.fspath(data)]
    if isinstance(data, Sequence) and data and all(map(is_path, data)):
        return [os.fspath(path) for path in data]
    return in_memory(data)


def in_memory(data: object) -> Read:
    table = data._columns if isinstance(data, Table) else read(data)
    names = [name for name, _ in table] if isinstance(table, list) else table.names
    for name, count in Counter(names).items():
        if count > 1:
            raise Error(f"the table has {count} columns called `{name}`; rename them", "data")
    return table


def frame(columns: Mapping[str, list[Any]], library: Library | None) -> Frame:
    """A data frame of `library`, or else of the first library that is installed."""
    known: tuple[Library, ...] = ("pandas", "polars", "pyarrow")
    name = library or next((it for it in known if importlib.util.find_spec(it)), None)
    if name is None:
        raise ImportError("to_frame() needs pandas, polars or pyarrow; to_dict() needs none")
    if name not in known:
        raise Error(f"there is no library `{name}`; use one of: {', '.join(known)}")
    module = importlib.import_module(name)
    if name == "polars":
        return module.DataFrame(columns, strict=False)
    return module.DataFrame(columns) if name == "pandas" else module.table(columns)


class Table:
    """Rows that were drawn or routed. Any function that takes a data frame takes this."""

    def __init__(self, columns: TextColumns) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0][1])

    def to_dict(self) -> dict[str, list[Any]]:
        """A list for each column. An empty cell is None."""
        return _native.typed(self._columns)

    def to_frame(self, library: Library | None = None) -> Frame:
        """A data frame of pandas, polars or pyarrow. By default it is the first one installed."""
        return frame(self.to_dict(), library)

    def write_csv(self, path: Path) -> None:
        """Writes the file that the command writes. It never replaces one, which may hold work."""
        if os.path.isfile(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), os.fspath(path))
        _native.write_table(self._columns, path)

    def _lines(self, rows: int) -> list[tuple[str, ...]]:
        return list(zip(*([name, *cells[:rows]] for name, cells in self._columns), strict=True))

    def __repr__(self) -> str:
        lines = [",".join(map(_printable, line)) for line in self._lines(_ROWS_SHOWN)]
        return "\n".join([*lines, f"({len(self):,} rows)"])

    def _repr_html_(self) -> str:
        cells = [[f"<td>{html.escape(it)}</td>" for it in row] for row in self._lines(_ROWS_SHOWN)]
        rows = "".join(f"<tr>{''.join(row)}</tr>" for row in cells)
        return f"<table>{rows}</table><p>{len(self):,} rows</p>"


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)


class Assignment(Table):
    """The organiser's sheet: who decides which case, in which condition and in what order."""

    def __init__(self, drawn: _native.Assignment) -> None:
        super().__init__(drawn.sheet())
        self._drawn = drawn

    @property
    def remarks(self) -> list[str]:
        """What was assigned, and what the organiser must see to."""
        return self._drawn.remarks()

    def write(self, out: Path, sheets: Path) -> list[str]:
        """Writes this sheet and people's sheets, as `--out` and `--sheets` do: all or none."""
        return self._drawn.write(out, sheets)

    def write_sheets(self, folder: Path) -> list[str]:
        """Writes a workbook for each person and round, and returns what to know about them."""
        return self._drawn.write_sheets(folder)
