from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, final

from ._arguments import Path
from ._callers import Run

_Text: TypeAlias = list[tuple[str, list[str]]]
_Source: TypeAlias = ArrowTable | _Text | list[str]
_Flags: TypeAlias = list[tuple[str, str]]
_Document: TypeAlias = dict[str, str]

VERSION: str

@final
class Study:
    """What a method is told about one simulated study."""

    @property
    def gains(self) -> list[float]:
        """The gain in accuracy of each person who decided in both conditions."""

    @property
    def rows(self) -> dict[str, list[Any]]:
        """Every row of the study, as a list for each column. An empty cell is None."""

    @property
    def confidence(self) -> float:
        """The chance that the interval should cover the truth."""

    @property
    def seed(self) -> int:
        """For a method that draws random numbers. The grid's seed, cell and study fix it."""

@final
class ArrowTable:
    @property
    def names(self) -> list[str]: ...

@final
class Assignment:
    def csv(self) -> str: ...
    def remarks(self) -> list[str]: ...
    def write_sheets(self, folder: Path) -> list[str]: ...

@final
class Page:
    html: str
    markdown: str
    junit: str | None
    charts: list[tuple[str, str]]

@final
class Outcome:
    @property
    def json(self) -> str: ...
    def text(self) -> str: ...
    def page(self, run: Run) -> Page: ...
    def flat_rows(self) -> str: ...
    def tables(self, columns: list[str], decimals: int | None, latex: bool) -> str: ...

def run(arguments: list[str]) -> int: ...
def can_repeat(name: str) -> bool: ...
def read_arrow(stream: object, booleans: tuple[str, str]) -> ArrowTable: ...
def typed(table: ArrowTable | _Text) -> dict[str, list[Any]]: ...
def check(data: _Source, policy: _Document | None, flags: _Flags) -> Outcome: ...
def report(data: _Source, policy: _Document | None, flags: _Flags) -> Outcome: ...
def gate(
    data: _Source, policy: _Document, receipt: Path | None, verbose: bool, flags: _Flags
) -> Outcome: ...
def plan(pilot: _Source | None, threads: int | None, flags: _Flags) -> Outcome: ...
def assign(cases: _Source, names: list[str], flags: _Flags) -> Assignment: ...
def mean(
    values: list[float], least: float, most: float, method: str, confidence: float
) -> tuple[float, float]: ...
def audit(grid: _Document, flags: Mapping[str, object], run: Run) -> Outcome: ...
def simulate(
    grid: _Document, cell: str, replication: int | None, seed: int | None, run: Run
) -> _Text: ...
def verify(
    paths: Sequence[Path], cell: str | None, sample: int | None, commands_in: Path | None, run: Run
) -> Outcome: ...
def read_results(path: Path) -> Outcome: ...
def compare(old: Outcome, new: Outcome) -> Outcome: ...
