"""Python values as the flags, policies and grids that the engine reads."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._cells import spelled
from ._error import Error
from ._frames import Read
from ._tables import Path, in_memory, is_path, is_table

Document: TypeAlias = Path | Mapping[str, Any]
# A table in memory comes with the key by which to join it, if one is named.
FlagValue: TypeAlias = "str | tuple[Read, str | None]"
Flags: TypeAlias = list[tuple[str, FlagValue]]


def flags(keywords: Mapping[str, object]) -> Flags:
    """The name and the value of each flag. `with_` stands for `with`, and None for no flag."""
    given = [(name.removesuffix("_"), it) for name, it in keywords.items() if it is not None]
    return [(name, it) for name, value in given for it in _values_or_tables(name, value)]


def _values_or_tables(name: str, value: object) -> Sequence[FlagValue]:
    if name == "assigned" and not is_path(value):
        return [(in_memory(value), None)]
    return _joins(value) if name == "join" else _values(name, value)


def _joins(value: object) -> list[FlagValue]:
    """A table to join stands alone, or in a pair with its key. A dict pairs them either way round."""
    match value:
        case str() | os.PathLike():
            return [os.fspath(value)]
        case tuple((table, str(key))) if not is_path(table):
            return [(in_memory(table), key)]
        case tuple((path, str(key))) if ":" not in key:
            return [f"{spelled(path)}:{key}"]
        case Mapping() if all(isinstance(it, str) for it in value.values()):
            return [f"{spelled(path)}:{key}" for path, key in value.items()]
        case Mapping() if all(map(is_table, value.values())):
            return [(in_memory(table), spelled(key)) for key, table in value.items()]
        case Iterable() if not is_table(value):
            return [join for it in value for join in _joins(it)]
    return [(in_memory(value), None)]


def _values(name: str, value: object) -> list[str]:
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, Mapping):
        return [spelled(key) + "=" + _joined(name, it) for key, it in value.items()]
    if _native.can_repeat(name) and isinstance(value, Iterable) and not isinstance(value, str):
        return [_joined(name, it) for it in value]
    return [_joined(name, value)]


def _joined(name: str, value: object) -> str:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return spelled(value)
    if name in ("where", "map", "recode"):
        raise Error(f"`{name}` takes one value for each key, and not {value!r}")
    between, parts = ":" if name in ("score_range", "cut") else ",", [spelled(it) for it in value]
    if any(between in part for part in parts):
        raise Error(f"`{name}` cannot list a value with `{between}` in it")
    return between.join(parts)


def document(given: Document, what: str) -> dict[str, str]:
    """A policy or a grid, by its path or as JSON."""
    if isinstance(given, str | os.PathLike):
        return {"path": os.fspath(given)}
    if not isinstance(given, Mapping):
        raise Error(f"the {what} must be a path or a dict, and is a {type(given).__name__}", what)
    try:
        return {"text": json.dumps(given, default=_plain, ensure_ascii=False, allow_nan=False)}
    except (TypeError, ValueError) as cause:
        raise Error(f"the {what} cannot be written as JSON: {cause}", what) from cause


def _plain(value: object) -> object:
    """What JSON should hold for a path, a range, or a value of NumPy's."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"it holds {value!r}")


def whole(name: str, value: int | None, least: int = 0, most: int = 2**64 - 2) -> int | None:
    """Checks a count or a seed. A float such as 1e5 will do."""
    if value is None:
        return None
    if not (isinstance(value, numbers.Real) and least <= value <= most and value == int(value)):
        limit = f"from {least} to {most}" if most < 2**32 else f"of {least} or more"
        raise Error(f"`{name}` must be a whole number {limit}, and is {value!r}")
    return int(value)
