"""The functions that take a table."""

import math
import os
from collections.abc import Iterable

from . import _native
from ._arguments import Document, document, flags
from ._callers import thread_count
from ._cells import spelled
from ._error import Error
from ._records import Interval
from ._results import FileCheck, Plans, Report
from ._tables import Assignment, Data, Path, source


def check(data: Data, *, policy: Document | None = None, **settings: object) -> FileCheck:
    """Says what a table is and which rules could be decided on it. It takes what `report` takes."""
    return FileCheck(_native.check(source(data), _optional(policy), flags(settings)))


def report(
    data: Data, *, policy: Document | None = None, verbose: bool = False, **settings: object
) -> Report:
    """Gives every measure of a study, a review log or a label sheet, and decides nothing.

    `data` is a pandas, polars or pyarrow table, a dict of columns, a path, or a list of paths.
    `policy` supplies the confidence and the `input` settings. The other keywords are the flags of
    `aided report`, as in `report(frame, map={"person": "reader"}, by="arm", with_="AI")`.
    """
    return Report(_native.report(source(data), _optional(policy), verbose, flags(settings)))


def gate(
    data: Data,
    policy: Document | None = None,
    *,
    receipt: Path | None = None,
    verbose: bool = False,
    **settings: object,
) -> Report:
    """Decides each rule of `policy`, which is a dict or a path. The worst is the `verdict`.

    A study whose policy was sealed needs none.
    The result is true only for PASS. `data` and the keywords are as for `report`. A `receipt`,
    which `verify` can check later, needs both the data and the policy to be files. With
    `verbose`, the result also prints every measure and note, which it holds in any case.
    """
    return Report(_native.gate(source(data), _optional(policy), receipt, verbose, flags(settings)))


def plan(
    pilot: "Data | None" = None,
    *,
    policy: Document | None = None,
    threads: int | None = None,
    **settings: object,
) -> Plans:
    """Finds how many people or cases a study needs, from a `pilot`, a `gain` or a `mix`.

    The keywords are the flags of `aided plan`, as in `plan(gain=0.1, cases=[30])`.
    """
    table = None if pilot is None else source(pilot)
    return Plans(_native.plan(table, _optional(policy), thread_count(threads), flags(settings)))


def assign(
    cases: Data,
    *,
    policy: Document | None = None,
    seed: int | None = None,
    each: int | None = None,
    people: int | None = None,
    names: Iterable[str] | Path | None = None,
    **settings: object,
) -> Assignment:
    """Draws each person's cases, conditions and order. A `policy` is sealed with the plan.

    `cases` has a column `case`, and usually `reference` and `output`. Give a number of `people`,
    or their `names` as a list or a file. The other keywords are the flags of `aided assign`.
    `each` is `--cases`, the number of cases that each person gets.
    People's sheets need `show`, the columns that people see, if there are several further ones.
    """
    listed = []
    if isinstance(names, str | os.PathLike):
        settings["names"] = names
    elif names is not None:
        listed = [spelled(name) for name in names]
    settings |= {"seed": seed, "people": people, "cases": each}
    return Assignment(_native.Assignment(source(cases), listed, flags(settings), _optional(policy)))


def mean(
    values: Iterable[float],
    range: tuple[float, float],
    method: str = "betting",
    confidence: float = 0.95,
) -> Interval:
    """The interval for the mean of independent values, which holds however few they are.

    `range` is the least and the most that a value could be. It must be known beforehand, since
    reading it off the data voids the guarantee. `method` is "betting", "bold" or "gaffke".
    """
    try:
        numbers, (least, most) = [float(value) for value in values], map(float, range)
    except (TypeError, ValueError) as cause:
        raise Error(f"`mean` takes numbers, and a `range` of two: {cause}") from cause
    lower, upper = _native.mean(numbers, least, most, method, confidence)
    estimate = math.fsum(numbers) / len(numbers) if numbers else None
    bounds = {"estimate": estimate, "lower": lower, "upper": upper}
    return Interval(bounds | {"method": method, "confidence": confidence})


def _optional(policy: Document | None) -> dict[str, str] | None:
    return None if policy is None else document(policy, "policy")
