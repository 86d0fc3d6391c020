"""The functions that take a grid or its results."""

import os
import warnings
from collections.abc import Mapping
from typing import Literal

from . import _native
from ._arguments import Document, document, whole
from ._callers import Method, Run, World
from ._results import AuditResults, Comparison, Verification
from ._tables import Path, Table


def audit(
    grid: Document = "headline",
    *,
    methods: Mapping[str, Method] | None = None,
    worlds: Mapping[str, World] | None = None,
    replications: int | None = None,
    seed: int | None = None,
    measures: Literal["basic", "standard", "all"] | None = None,
    cell: str | None = None,
    estimates: Path | None = None,
    out: Path | None = None,
    extend: bool = False,
    threads: int | None = None,
    allow_commands: bool = False,
    allow_long: bool = False,
) -> AuditResults:
    """Simulates the studies of a grid, and measures how often each interval covers the truth.

    `grid` is a dict, a path, or the name of a shipped grid. It may name any of these functions:

    - `method(study)` gets a `Study`. It returns `(lower, upper)`, a mapping of `lower` and `upper`
      that may add `estimate` and `se`, or None or two NaNs for a study without an interval.
    - `world(parameters, seed)` returns `(frame, truths)`, where `truths` maps each metric to its
      true value.

    They run one at a time on the calling thread. An exception in one becomes the `__cause__` of an
    `Error` that names the cell and the replication.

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
    flags = {
        "seed": whole("seed", seed),
        "replications": whole("replications", replications, 1),
        "cell": cell,
        "out": out,
        "extend": extend,
        "estimates": estimates,
        "measures": measures,
    }
    results = AuditResults(_native.audit(document(grid, "grid"), flags, run), run)
    blocks = results.grid["blocks"]
    unused = run.methods.keys() - {it["method"] for block in blocks for it in block["intervals"]}
    unused |= run.worlds.keys() - {block["world"] for block in blocks}
    for name in sorted(unused):
        warnings.warn(f"The grid does not name `{name}`, so it was not used.", stacklevel=2)
    return results


def simulate(
    grid: Document,
    *,
    cell: str,
    replication: int,
    seed: int | None = None,
    methods: Mapping[str, Method] | None = None,
    worlds: Mapping[str, World] | None = None,
    allow_commands: bool = False,
) -> Table:
    """Draws one study of an audit again. `grid` may also be the path of its results.json.

    `cell` is a row's `cell_id`, and replications count from 0. Give the `methods` and `worlds`
    that the grid names.
    """
    run, number = Run(methods, worlds, None, allow_commands), whole("replication", replication)
    return Table(_native.simulate(document(grid, "grid"), cell, number, whole("seed", seed), run))


def verify(
    *paths: Path,
    cell: str | None = None,
    sample: int | None = None,
    methods: Mapping[str, Method] | None = None,
    worlds: Mapping[str, World] | None = None,
    threads: int | None = None,
    allow_commands: bool = False,
    commands_in: Path | None = None,
    allow_long: bool = False,
) -> Verification:
    """Works receipts or stored results out again, and names each difference.

    With `cell` or `sample`, only that cell or so many cells are drawn again. Give the `methods`
    and `worlds` that the results name.
    """
    run = Run(methods, worlds, threads, allow_commands, allow_long)
    return Verification(_native.verify(paths, cell, whole("sample", sample, 1), commands_in, run))


def compare(old: AuditResults | Path, new: AuditResults | Path) -> Comparison:
    """Tests whether two runs differ by more than Monte Carlo error. It is true if they agree."""
    old, new = (it if isinstance(it, AuditResults) else read_results(it) for it in (old, new))
    return Comparison(_native.compare(old._outcome, new._outcome))


def read_results(path: Path) -> AuditResults:
    """Opens the stored results of an audit: a results.json, or its folder."""
    return AuditResults(_native.read_results(path))
