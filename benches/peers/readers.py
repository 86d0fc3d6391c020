"""Times the two intervals over people and cases, and Obuchowski-Rockette against NumPy.

    cargo build --release && python benches/peers/readers.py

Needs numpy and scipy. An audit draws each study once for all its entries, so the time of one
analysis is the processor time that further entries add, divided by their number.
"""

import argparse
import csv
import io
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
ROUNDS = 5
FURTHER_ENTRIES = 20


def obuchowski_rockette(ratings: Floats, is_positive: NDArray[np.bool_]) -> tuple[float, float]:
    """The 95% interval for the gain in AUC. Ratings are by condition, person and case."""
    positives, negatives = ratings[..., is_positive], ratings[..., ~is_positive]
    in_order = (np.sign(positives[..., :, None] - negatives[..., None, :]) + 1) / 2
    placements = [in_order.mean(axis=3), in_order.mean(axis=2)]
    auc = placements[0].mean(axis=2, keepdims=True)
    changes = np.concatenate([(auc - own) / (own.shape[2] - 1) for own in placements], axis=2)
    gains, changes = (auc[1] - auc[0]).ravel(), changes[1] - changes[0]
    people, cases = changes.shape
    people_term = gains.var(ddof=1) / people
    between = (changes.sum(axis=0) ** 2).sum() - (changes**2).sum()
    variance = people_term + max((cases - 1) / cases * between / (people * (people - 1)), 0)
    freedom = (people - 1) * (variance / people_term) ** 2
    reach = stats.t.isf(0.025, freedom) * np.sqrt(variance)
    return float(gains.mean() - reach), float(gains.mean() + reach)


def write_grid(path: Path, people: int, cases: int, entry: dict[str, str], copies: int) -> None:
    intervals = [{**entry, "minimum": copy / 100} for copy in range(copies)]
    base = {"people": people, "cases": cases}
    path.write_text(json.dumps({"world": "readers", "base": base, "intervals": intervals}))


def run(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def seconds_a_study(binary: str, grid: Path, studies: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(binary, "audit", str(grid), "--threads", "1", "--replications", str(studies))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / studies


def first_study(binary: str, grid: Path) -> tuple[Floats, NDArray[np.bool_]]:
    """The ratings and classes of one study, on which aided and NumPy must agree."""
    audit = [binary, "audit", str(grid), "--json"]
    cell = json.loads(run(*audit, "--replications", "1"))["results"][0]["cell_id"]
    which = ["--cell", cell, "--replication", "0"]
    rows = list(csv.DictReader(io.StringIO(run(binary, "simulate", str(grid), *which))))
    ratings = np.array([float(row["rating"]) for row in rows]).reshape(5, 100, 2).transpose(2, 0, 1)
    is_positive = np.array([row["reference"] == "1" for row in rows[:200:2]])
    ours = json.loads(run(*audit, *which))["results"][0]
    if not np.allclose(obuchowski_rockette(ratings, is_positive), [ours["lower"], ours["upper"]]):
        raise SystemExit("aided and NumPy disagree")
    return ratings, is_positive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/aided")
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as folder:
        one, many, large = (Path(folder, f"{name}.json") for name in ("one", "many", "large"))
        write_grid(one, 5, 100, {"metric": "auc_difference_in_general"}, 1)
        write_grid(many, 5, 100, {"metric": "auc_difference_in_general"}, 1 + FURTHER_ENTRIES)
        write_grid(large, 100, 500, {"metric": "accuracy_difference_in_general"}, 1)
        study = first_study(binary, one)
        ours, theirs = [], []
        for _ in range(ROUNDS):
            added = seconds_a_study(binary, many, 1000) - seconds_a_study(binary, one, 1000)
            ours.append(added / FURTHER_ENTRIES)
            start = time.process_time()
            for _ in range(500):
                obuchowski_rockette(*study)
            theirs.append((time.process_time() - start) / 500)
        aided, numpy = float(np.median(ours)), float(np.median(theirs))
        print(f"5 people, 100 cases: {1e6 * aided:.1f} us, NumPy {1e6 * numpy:.0f} us")
        print(f"aided is {numpy / aided:.1f} times as fast")
        print(f"two_way on 100 people, 500 cases: {seconds_a_study(binary, large, 5):.3f} s")


if __name__ == "__main__":
    main()
