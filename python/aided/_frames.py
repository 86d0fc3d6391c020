"""Tables in memory as the text that their own library would save as CSV."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, cast

from . import _native
from ._cells import spelled_column
from ._error import Error


class ArrowStream(Protocol):
    """A pandas, polars or pyarrow table, or any other that has the Arrow interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...  # noqa: ANN401


# The libraries of data frames are optional, so their types cannot be named.
Frame: TypeAlias = Any
Series: TypeAlias = Any
TextColumns: TypeAlias = list[tuple[str, list[str]]]
Read: TypeAlias = "_native.ArrowTable | TextColumns"


def read(data: object) -> Read:
    if isinstance(data, Mapping):
        return _spelled_columns(data.items())
    if _is_of("pandas", "DataFrame", data):
        return _from_pandas(data)
    if _is_of("polars", "DataFrame", data):
        data = _prepared_polars(data)
    elif _is_of("pyarrow", "Table", data) or _is_of("pyarrow", "RecordBatch", data):
        data = _prepared_pyarrow(data)
    elif not hasattr(data, "__arrow_c_stream__"):
        wanted = "a data frame or a dict of columns"
        raise Error(f"the table must be {wanted}, and is a {type(data).__name__}", "data")
    return _native.read_arrow(cast(ArrowStream, data).__arrow_c_stream__(), ("false", "true"))


def _is_of(library: str, name: str, data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get(library), name, ()))


def _spelled_columns(columns: Iterable[tuple[object, object]]) -> TextColumns:
    table = []
    for name, cells in columns:
        if isinstance(cells, str | bytes | Mapping) or not isinstance(cells, Iterable):
            raise Error(f"the column `{name}` must be a list with a value for each row", "data")
        table.append((str(name), spelled_column(cells)))
    return table


def _from_pandas(frame: Frame) -> Read:
    # An index with a name is data. One without would pass for a column, such as one more rater.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(named) if named else frame).reset_index(drop=True)
    for place in range(frame.shape[1]):
        frame.isetitem(place, _prepared_pandas(frame.iloc[:, place]))
    try:
        # These are the words that pandas writes in a CSV file.
        return _native.read_arrow(frame.__arrow_c_stream__(), ("False", "True"))
    except (AttributeError, ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
        # pandas needs pyarrow for the Arrow interface.
        return _spelled_columns((name, column.array) for name, column in frame.items())


def _prepared_pandas(column: Series) -> Series:
    """Arrow would turn some values into others, such as a period into its number."""
    pandas = sys.modules["pandas"]
    if isinstance(column.dtype, pandas.CategoricalDtype):
        labels = _prepared_pandas(column.cat.categories.to_series())
        texts = [*spelled_column(labels.array), ""]
        return pandas.Series(texts, dtype=object).to_numpy()[column.cat.codes]
    if column.dtype.kind in "biufm" or pandas.api.types.infer_dtype(column) == "string":
        return column
    if column.dtype.kind == "M":
        return column.astype(str).where(column.notna(), "")
    return pandas.Series(spelled_column(column.array), dtype=object)


def _prepared_polars(frame: Frame) -> Frame:
    """polars exports an object as its address, and nulls and wide integers in forms of its own."""
    polars = sys.modules["polars"]

    def prepared(column: Series) -> Series:
        kind = str(column.dtype)
        if column.dtype == polars.Datetime:
            digits = {"ms": 3, "us": 6, "ns": 9}[column.dtype.time_unit]
            zone = "%z" if column.dtype.time_zone else ""
            return column.dt.to_string(f"%Y-%m-%dT%H:%M:%S%.{digits}f{zone}")
        if column.dtype == polars.Time:
            return column.dt.to_string("%H:%M:%S%.9f")
        if any(name in kind for name in ("Object", "Null", "Int128")):
            return polars.Series(column.name, spelled_column(column.to_list()), polars.String)
        return column

    return polars.DataFrame([prepared(column) for column in frame.get_columns()])


def _is_extension(arrow_type: object) -> bool:
    return _is_of("pyarrow", "BaseExtensionType", arrow_type)


def _prepared_pyarrow(table: Frame) -> Frame:
    """An extension, such as a UUID, is stored as something other than its value."""
    pyarrow = sys.modules["pyarrow"]

    def prepared(column: Series) -> Series:
        if pyarrow.types.is_dictionary(column.type) and _is_extension(column.type.value_type):
            chunks = [it.dictionary_decode() for it in getattr(column, "chunks", [column])]
            column = pyarrow.chunked_array(chunks, column.type.value_type)
        if pyarrow.types.is_timestamp(column.type) or pyarrow.types.is_time(column.type):
            return column.cast(pyarrow.string())
        if _is_extension(column.type):
            is_from_pandas = column.type.extension_name.startswith("pandas.")
            values = column.to_pandas() if is_from_pandas else column.to_pylist()
            return pyarrow.array(spelled_column(values), pyarrow.string())
        return column

    return pyarrow.table([prepared(column) for column in table.columns], table.column_names)
