"""The functions that take a grid or its results."""

import json
import os
import warnings
from collections.abc import Mapping
from typing import Any, Literal

from . import _native
from ._arguments import Document, document, flags, whole
from ._callers import Method, Run, World
from ._error import Error
from ._results import AuditResults, Comparison, Verification, WorstCase
from ._tables import Data, Path, Table, source


def audit(
    grid: Document | None = None,
    *,
    like: "Data | None" = None,
    policy: Document | None = None,
    methods: Mapping[str, Method] | None = None,
    worlds: Mapping[str, World] | None = None,
    replications: int | None = None,
    until_resolved: bool = False,
    seed: int | None = None,
    measures: Literal["basic", "standard", "all"] | None = None,
    cell: str | None = None,
    estimates: Path | None = None,
    out: Path | None = None,
    extend: bool = False,
    threads: int | None = None,
    allow_commands: bool = False,
    allow_long: bool = False,
    **reading: object,
) -> AuditResults:
    """Simulates the studies of a grid, and measures how often each interval covers the truth.

    `grid` is a dict, a path, or the name of a shipped grid, and is `headline` by default. In its
    place, `like` is a table from which to make the worlds, with the `policy` or the keywords that
    `report` would need to read it. A grid may name any of these functions:

    - `method(study)` gets a `Study`. It returns `(lower, upper)`, a mapping of `lower` and `upper`
      that may add `estimate` and `se`, or None or two NaNs for a study without an interval. One
      bound that is None or infinite makes the interval one-sided.
    - `world(parameters, seed)` returns `(frame, truths)`, where `truths` maps each metric to its
      true value.

    They run one at a time on the calling thread. A method's exceptions are counted in each row's
    `errors`, and `first_error` names the study. An exception in a world, or in every study, becomes
    the `__cause__` of an `Error`.

    `estimates` is a CSV file to fill with a row for each replication and interval. `out` is a
    folder for the results, from which a stopped run resumes and a finished one can `extend`. The
    other keywords are the flags of `aided audit` too.
    """
    run = Run(methods, worlds, threads, allow_commands, allow_long)
    if (methods or worlds) and out and os.path.exists(os.path.join(out, "checkpoint.json")):
        warnings.warn(
            f"This goes on from the stopped run in {out}. If you have changed a method or a "
            "world since, delete its checkpoint.json and run again.",
            stacklevel=2,
        )
    if like is None and (policy is not None or reading):
        name = next(iter(reading), "policy")
        raise Error(f"`audit` has no keyword `{name}` for a grid; with `like`, it reads a table")
    if like is not None and grid is not None:
        raise Error("give a grid or `like`, and not both")
    settings = {
        "until_resolved": until_resolved,
        "seed": whole("seed", seed),
        "replications": whole("replications", replications, 1),
        "cell": cell,
        "out": out,
        "extend": extend,
        "estimates": estimates,
        "measures": measures,
    }
    if like is None:
        outcome = _native.audit(
            document("headline" if grid is None else grid, "grid"), settings, run
        )
    else:
        rules = None if policy is None else document(policy, "policy")
        outcome = _native.audit((source(like), rules, flags(reading)), settings, run)
    results = AuditResults(outcome, run)
    blocks = results.grid["blocks"]
    unused = run.methods.keys() - {it["method"] for block in blocks for it in block["intervals"]}
    unused |= run.worlds.keys() - {block["world"] for block in blocks}
    for name in sorted(unused):
        warnings.warn(f"The grid does not name `{name}`, so it was not used.", stacklevel=2)
    return results


def simulate(
    grid: Document,
    *,
    cell: str | Mapping[str, Any],
    replication: int,
    seed: int | None = None,
    methods: Mapping[str, Method] | None = None,
    worlds: Mapping[str, World] | None = None,
    allow_commands: bool = False,
) -> Table:
    """Draws one study of an audit again. `grid` may also be the path of its results.json.

    `cell` is a row's `cell_id`, or `{block: parameters}` for a world that a search found.
    Replications count from 0. Give the `methods` and `worlds` that the grid names.
    """
    cell = cell if isinstance(cell, str) else json.dumps(dict(cell))
    run, number = Run(methods, worlds, None, allow_commands), whole("replication", replication)
    return Table(_native.simulate(document(grid, "grid"), cell, number, whole("seed", seed), run))


def verify(
    *paths: Path,
    cell: str | None = None,
    sample: int | None = None,
    fresh: bool = False,
    seed: int | None = None,
    like: "Data | None" = None,
    methods: Mapping[str, Method] | None = None,
    worlds: Mapping[str, World] | None = None,
    threads: int | None = None,
    allow_commands: bool = False,
    commands_in: Path | None = None,
    allow_long: bool = False,
) -> Verification:
    """Works receipts or stored results out again, and names each difference.

    With `cell` or `sample`, only that cell or so many cells are drawn again. With `fresh`, each
    expectation is tested anew on studies from `seed`, or from a seed that is drawn and printed. Give
    the `methods` and `worlds` that the results name, and as `like` the table that they were made from.
    """
    run = Run(methods, worlds, threads, allow_commands, allow_long)
    settings = {
        "cell": cell,
        "sample": whole("sample", sample, 1),
        "fresh": fresh,
        "seed": whole("seed", seed),
        "like": None if like is None else source(like),
        "commands_in": commands_in,
    }
    return Verification(_native.verify(paths, settings, run))


def worst_case(
    method: str | Method = "betting",
    *,
    people: int = 10,
    confidence: float = 0.95,
    least_share: float | None = None,
    threads: int | None = None,
) -> WorstCase:
    """Finds the population of two or three gains in which a method misses most often, exactly.

    `method` is a name, or a function as for `audit` that reads only `study.gains` and does not
    depend on their order. Each gain has at least `least_share` of the people.
    """
    name = method if isinstance(method, str) else "own"
    run = Run({} if isinstance(method, str) else {name: method}, None, threads)
    count = whole("people", people, 2, 1000)
    return WorstCase(_native.worst_case(name, count, confidence, least_share, run))


def compare(old: AuditResults | Path, new: AuditResults | Path) -> Comparison:
    """Tests whether two runs differ by more than Monte Carlo error. It is true if they agree."""
    old, new = (it if isinstance(it, AuditResults) else read_results(it) for it in (old, new))
    return Comparison(_native.compare(old._outcome, new._outcome))


def read_results(path: Path) -> AuditResults:
    """Opens the stored results of an audit: a results.json, or its folder."""
    return AuditResults(_native.read_results(path))
