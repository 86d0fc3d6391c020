"""Data frames on their way in and out."""

import csv
import html
import importlib
import importlib.util
import io
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, cast

from . import _native
from ._arguments import Path, is_path, spelled
from ._error import Error


class ArrowStream(Protocol):
    """A pandas, polars or pyarrow table, or any other that has the Arrow interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...  # noqa: ANN401


# The libraries of data frames are optional, so their types cannot be named.
Frame: TypeAlias = Any
Library: TypeAlias = Literal["pandas", "polars", "pyarrow"]
TextColumns: TypeAlias = list[tuple[str, list[str]]]
InMemory: TypeAlias = "ArrowStream | Mapping[str, Iterable[object]] | Table"
Data: TypeAlias = "InMemory | Path | Sequence[Path]"

_ROWS_SHOWN = 10


def source(data: Data) -> "_native.ArrowTable | TextColumns | list[str]":
    """A table in memory, or the paths of files to stack."""
    if isinstance(data, str | os.PathLike):
        return [os.fspath(data)]
    if isinstance(data, Sequence) and data and all(map(is_path, data)):
        return [os.fspath(path) for path in data]
    return in_memory(data)


def in_memory(data: object) -> "_native.ArrowTable | TextColumns":
    table: _native.ArrowTable | TextColumns
    if isinstance(data, Table):
        table = data._columns
    elif isinstance(data, Mapping):
        table = _spelled_columns(data.items())
    elif _is_frame_of("pandas", data):
        table = _from_pandas(data)
    elif hasattr(data, "__arrow_c_stream__"):
        if _is_frame_of("polars", data):
            data = _without_null_type(data)
        table = _native.read_arrow(cast(ArrowStream, data).__arrow_c_stream__(), ("false", "true"))
    else:
        wanted = "a data frame or a dict of columns"
        raise Error(f"the table must be {wanted}, and is a {type(data).__name__}", "data")
    names = [name for name, _ in table] if isinstance(table, list) else table.names
    for name, count in Counter(names).items():
        if count > 1:
            raise Error(f"the table has {count} columns called `{name}`; rename them", "data")
    return table


def _is_frame_of(library: Library, data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get(library), "DataFrame", ()))


def _without_null_type(frame: Frame) -> Frame:
    """polars exports a column of nothing but nulls in a form that Arrow's reader refuses."""
    polars = sys.modules["polars"]
    return frame.cast({polars.Null: polars.String})


def _from_pandas(frame: Frame) -> "_native.ArrowTable | TextColumns":
    # An index with a name is data. One without would pass for a column, such as one more rater.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(named) if named else frame).reset_index(drop=True)
    try:
        # These are the words that pandas writes in a CSV file.
        return _native.read_arrow(frame.__arrow_c_stream__(), ("False", "True"))
    except (AttributeError, ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
        # pandas needs pyarrow for the Arrow interface, which also refuses a column of mixed types.
        return _spelled_columns((name, column.array) for name, column in frame.items())


def _spelled_columns(columns: Iterable[tuple[object, object]]) -> TextColumns:
    table = []
    for name, cells in columns:
        if isinstance(cells, str | Mapping) or not isinstance(cells, Iterable):
            raise Error(f"the column `{name}` must be a list with a value for each row", "data")
        table.append((str(name), [spelled(cell) for cell in cells]))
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
    """Rows that `simulate` or `assign` drew. Any function that takes a data frame takes this."""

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
        with open(path, "x", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(self._lines(len(self)))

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
        columns = zip(*csv.reader(io.StringIO(drawn.csv(), newline="")), strict=True)
        super().__init__([(name, cells) for name, *cells in columns])
        self._drawn = drawn

    @property
    def remarks(self) -> list[str]:
        """What was assigned, and what the organiser must see to."""
        return self._drawn.remarks()

    def write_sheets(self, folder: Path) -> list[str]:
        """Writes a workbook for each person and round, and returns what to know about them."""
        return self._drawn.write_sheets(folder)
