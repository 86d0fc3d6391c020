"""Python values as the flags, policies and grids that the engine reads."""

import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._error import Error

Path: TypeAlias = str | os.PathLike[str]
Document: TypeAlias = Path | Mapping[str, Any]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def spelled(value: object) -> str:
    """The text of one value. A whole float has no decimals, so that 1.0 equals 1."""
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return "" if math.isnan(value) else "0" if value == 0 else str(value).removesuffix(".0")
    if type(value).__name__ in ("NoneType", "NAType", "NaTType"):
        return ""
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def flags(keywords: Mapping[str, object]) -> list[tuple[str, str]]:
    """The name and the text of each flag. `with_` stands for `with`, and None for no flag."""
    given = [(name.removesuffix("_"), it) for name, it in keywords.items() if it is not None]
    return [(name, text) for name, value in given for text in _values(name, value)]


def _values(name: str, value: object) -> list[str]:
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, Mapping):
        between = ":" if name == "join" else "="
        return [spelled(key) + between + _joined(name, it) for key, it in value.items()]
    if _native.can_repeat(name) and isinstance(value, Iterable) and not isinstance(value, str):
        return [_joined(name, it) for it in value]
    return [_joined(name, value)]


def _joined(name: str, value: object) -> str:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return spelled(value)
    if name in ("where", "map", "recode", "join"):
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
