"""Measures how often `compare` raises a false alarm, and how often it finds a fall in coverage.

    pip install . && python benches/compare_runs.py

False alarms are counted over every pair of runs of the headline grid that differ only in their
seeds. The fall is that of a method which covers by lot, in 95% of studies and then in 93%.
"""

import argparse
import itertools
import math
from collections.abc import Callable

import aided

TRUTH = 0.0995
REPLICATIONS = 20_000


def false_alarms(seeds: int, replications: int) -> None:
    runs = [aided.audit(seed=seed, replications=replications) for seed in range(seeds)]
    pairs = [aided.compare(old, new) for old, new in itertools.combinations(runs, 2)]
    alarms = sum(not pair for pair in pairs)
    print(
        f"{replications:,} replications, {pairs[0].rows_compared} rows, {seeds} seeds: "
        f"{alarms} false alarms in {len(pairs):,} pairs ({alarms / len(pairs):.2%})"
    )


def covering(share: float) -> Callable[[aided.Study], dict[str, float]]:
    """Its width and its estimate never vary, so that only its misses can show the change."""

    def method(study: aided.Study) -> dict[str, float]:
        lot = study.seed / 2**30 - 1
        centre = TRUTH + (math.copysign(0.2, lot) if abs(lot) > share else 0)
        return {"lower": centre - 0.1, "upper": centre + 0.1, "estimate": TRUTH}

    return method


def falls_found(trials: int) -> None:
    entry = {"metric": "accuracy_difference", "method": "mine"}
    grid = {"replications": REPLICATIONS, "intervals": [entry]}
    # The headline grid has many more figures, each of which must pass a stricter test.
    small = aided.audit(replications=100)
    threshold, alone, among_many = aided.compare(small, small).threshold, 0, 0
    for trial in range(trials):
        old = aided.audit(grid, seed=2 * trial, methods={"mine": covering(0.95)})
        new = aided.audit(grid, seed=2 * trial + 1, methods={"mine": covering(0.93)})
        changes = aided.compare(old, new).changes
        alone += bool(changes)
        among_many += any(change["p"] < threshold for change in changes)
    print(
        f"A fall from 95% to 93% at {REPLICATIONS:,} replications is found in {alone} of {trials} "
        f"pairs, and in {among_many} at the threshold of the headline grid"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = parser.parse_args().seeds
    false_alarms(seeds, 100)
    false_alarms(seeds, 2000)
    falls_found(seeds)
