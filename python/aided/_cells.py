"""The text of a Python value, as a cell or as a flag."""

import datetime
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, cast

_MISSING = ("NoneType", "NAType", "NaTType", "MaskedConstant")


def spelled(value: object) -> str:
    """The text of one value. A whole float has no decimals, so that 1.0 equals 1."""
    if isinstance(value, str):
        return value
    match plain := _plain(value):
        case None:
            return ""
        case os.PathLike():
            return str(os.fspath(plain))
        case _:
            return str(plain)


def spelled_column(cells: Iterable[object]) -> list[str]:
    """The text of each cell. Times that all lack a zone and fall at midnight are dates."""
    if type(cells).__name__ == "ndarray" and cast(Any, cells).dtype.kind in "biuU":
        # A world returns such arrays for every study, so their cells are not examined one by one.
        return [str(it) for it in cast(Any, cells).tolist()]
    values: list[Any] = [it if isinstance(it, str) else _plain(it) for it in cells]
    times = [it for it in values if it is not None]
    if all(isinstance(it, datetime.datetime) and it.timetz() == datetime.time() for it in times):
        values = [it and it.date() for it in values]
    return ["" if it is None else str(it) for it in values]


def _plain(value: Any) -> Any:  # noqa: ANN401
    """`value` in Python's own types, and None if it is missing. A duration becomes its seconds."""
    kind = type(value).__name__
    if type(value) in (int, bool, str):
        return value
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < 2**64
        return None if math.isnan(value) else int(value) if is_whole else float(value)
    if kind in _MISSING:
        return None
    if kind == "timedelta64":
        return (
            None if str(value) == "NaT" else _plain(float(value.astype("m8[ns]").view("i8")) / 1e9)
        )
    if kind == "datetime64":
        return value.astype("M8[us]").item()
    if isinstance(value, datetime.timedelta):
        return _plain(value.total_seconds())
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        # A narrow float is the number that it prints as, and not the nearest wide one.
        return _plain(float(str(value)))
    if isinstance(value, bytes | bytearray):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    if isinstance(value, Mapping):
        return {_plain(key): _plain(it) for key, it in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(it) for it in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    # These are the scalars and arrays of NumPy, pandas, polars and pyarrow.
    for method in ("tolist", "to_list", "as_py"):
        if hasattr(value, method):
            return _plain(getattr(value, method)())
    return value
