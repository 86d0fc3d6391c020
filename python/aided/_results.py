"""What the functions return."""

import functools
import html
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from . import _native
from ._arguments import whole
from ._callers import Run
from ._error import Error
from ._frames import Frame
from ._records import Findings, Record, Row, Ruling, Search, Verdict
from ._tables import Library, frame


class Result(Record):
    """It prints as the command does, shows its page in a notebook, and has the command's JSON."""

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(json.loads(outcome.json))
        self._outcome = outcome

    def __repr__(self) -> str:
        return self._outcome.text().rstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


class _Page(NamedTuple):
    html: str
    markdown: str
    junit: str | None
    charts: list[tuple[str, str]]


class ResultWithPage(Result):
    """A result that has a page with charts."""

    def __init__(self, outcome: _native.Outcome, run: Run | None = None) -> None:
        super().__init__(outcome)
        self._run = run or Run()

    @functools.cached_property
    def _page(self) -> _Page:
        return _Page(*self._outcome.page(self._run))

    def __getstate__(self) -> dict[str, Any]:
        """The page is drawn now, since it may need functions that cannot be pickled."""
        return self.__dict__ | {"_page": self._page, "_run": Run()}

    def to_html(self) -> str:
        """The page, as `--html` writes it."""
        return self._page.html

    def to_markdown(self) -> str:
        """The page's words and tables, as `--markdown` writes them."""
        return self._page.markdown

    def to_junit(self) -> str:
        """The verdicts of a gate or an audit, as `--junit` writes them."""
        if (junit := self._page.junit) is None:
            raise Error("there is no verdict to write as JUnit; use `gate` or `audit`")
        return junit

    def charts(self) -> dict[str, str]:
        """The name and the text of each SVG file that `--svg` writes."""
        return dict(self._page.charts)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        style = "width: 100%; height: 42rem; border: 0; resize: vertical"
        page = html.escape(self.to_html())
        return f'<iframe title="aided" sandbox style="{style}" srcdoc="{page}"></iframe>'


class FileCheck(Result, Findings):
    """What a table is, and which metrics a rule could be decided on. It holds no measure."""


class Report(ResultWithPage, Findings):
    """The measures of a table, and the verdicts on it if it was gated."""

    verdict: Verdict | None

    @property
    def rules(self) -> list[Ruling]:
        """Each rule of a gate, decided."""
        return [Ruling(it) for it in self._fields.get("rules", [])]

    def to_frame(self, library: Library | None = None) -> Frame:
        """A row for each metric, with its estimate and bounds."""
        names = ("estimate", "lower", "upper", "method", "reason")
        rows = [
            {"metric": metric} | {name: getattr(measure, name) for name in names}
            for metric, measure in self.metrics.items()
        ]
        return frame(_columns(rows), library)


class Plans(ResultWithPage):
    """The size that a study needs."""

    assumption: str

    @property
    def plans(self) -> list[Record]:
        """A plan for each method and number of cases."""
        return [Record(it) for it in self._fields["plans"]]

    def to_frame(self, library: Library | None = None) -> Frame:
        """A row for each plan."""
        return frame(_columns(self._fields["plans"]), library)


class AuditResults(ResultWithPage):
    """What an audit found."""

    verdict: Verdict
    grid: dict[str, Any]
    expectations: list[dict[str, Any]]

    @property
    def results(self) -> list[Row]:
        """A row for each entry of `intervals` in each cell."""
        return [Row(it) for it in self._fields["results"]]

    @property
    def searches(self) -> list[Search]:
        """A search for each entry of `intervals` in each block that has `search`."""
        return [Search(it) for it in self._fields.get("searches", [])]

    def to_frame(self, library: Library | None = None) -> Frame:
        """The rows of results.csv. By default the library is the first one installed."""
        return frame(_columns(json.loads(self._outcome.flat_rows())), library)

    def table(
        self,
        columns: Sequence[str] = (),
        format: Literal["markdown", "latex"] = "markdown",
        decimals: int | None = None,
    ) -> str:
        """Every row as a table for a paper, with Monte Carlo errors, as `aided table` writes it."""
        if format not in ("markdown", "latex"):
            raise Error(f"there is no format `{format}`; use markdown or latex")
        names = columns.split(",") if isinstance(columns, str) else list(columns)
        return self._outcome.tables(names, whole("decimals", decimals, 0, 10), format == "latex")


class Verification(Result):
    """Whether stored results or receipts came out the same when they were worked out again."""

    verdict: Verdict
    recorded_verdict: Verdict | None
    files: list[dict[str, Any]]


class Comparison(Result):
    """Whether two runs of an audit differ by more than Monte Carlo error."""

    verdict: Verdict
    changes: list[dict[str, Any]]


class WorstCase(Result):
    """The populations in which each bound of a method misses most often."""

    verdict: Verdict
    limit: float
    lower_miss: float
    upper_miss: float
    lower_population: dict[str, Any]
    upper_population: dict[str, Any]
    errors: int | None


def _columns(rows: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: _of_one_type(row.get(name) for row in rows) for name in names}


def _of_one_type(cells: Iterable[object]) -> list[Any]:
    """A column that holds lists, or both numbers and names, becomes text."""
    values = list(cells)
    types = {type(it) for it in values if it is not None}
    if types <= {int, float} or types == {bool}:
        return values
    return [it if it is None or isinstance(it, str) else json.dumps(it) for it in values]
