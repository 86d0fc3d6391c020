"""Times one cell of the audit against the same job in NumPy with Oloproof, and in Numba.

    pip install -r benches/peers/requirements.txt
    cargo build --release && python benches/peers/study.py

The job: draw a crossed study of 40 people and 30 cases from the one_in_five mix, take both betting
bounds, and add up the misses and the width. Each is timed in processor seconds, in turn, and the
best of several rounds counts. Imports and compilation are not timed; aided's whole process is.
The last rows time the slower ways to draw and judge a study of that size.
"""

import argparse
import json
import math
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import numpy.typing as npt
from oloproof_core.stats.mean import bounded_mean_interval

PEOPLE, CASES, RIGHT_OUTPUTS, SHOWN = 40, 30, 21, 15
TRUTH = 0.0995
TAIL = 0.025
HARMED_SHARE = 0.2
# For the four in five and for the fifth: the chance of being right alone, with a right output, and
# with a wrong one.
CHANCES = np.array([[0.7, 0.97, 0.63], [0.85, 0.965, 0.0]])

Floats = npt.NDArray[np.float64]


class Run(NamedTuple):
    studies: int
    cpu: float
    wall: float
    misses: float
    mean_width: float


class World(NamedTuple):
    name: str
    base: dict[str, str | float]
    is_gated: bool


STUDY = World("study", {}, is_gated=False)
CASE_BY_CASE = World("study", {"difficulty": 1}, is_gated=False)
TYPED = World("study_file", {"kinds": "no_effect", "plan": "forms_by_coin"}, is_gated=True)
TEXT = World(
    "study_file", {"kinds": "no_effect", "mistake": "y_and_yes", "strength": 0.5}, is_gated=True
)


def with_oloproof(studies: int) -> tuple[int, float]:
    rng = np.random.default_rng(1)
    misses, widths = 0, 0.0
    for _ in range(studies):
        alone, on_right, on_wrong = CHANCES[(rng.random(PEOPLE) < HARMED_SHARE).astype(int)].T
        right = rng.hypergeometric(RIGHT_OUTPUTS, CASES - RIGHT_OUTPUTS, SHOWN, PEOPLE)
        aided = rng.binomial(right, on_right) + rng.binomial(SHOWN - right, on_wrong)
        gains = aided / SHOWN - rng.binomial(CASES - SHOWN, alone) / (CASES - SHOWN)
        found = bounded_mean_interval(
            gains.tolist(), n_missing=0, value_range=(-1.0, 1.0), confidence_level=1 - 2 * TAIL
        )
        misses += not found.lower <= TRUTH <= found.upper
        widths += found.upper - found.lower
    return misses, widths / studies


@numba.njit(fastmath=True)
def lower_bound(values: Floats, fractions: Floats, capitals: Floats, slopes: Floats) -> float:
    """Newton on log capital against log(1 / mean), with the twenty gamblers in the inner loop."""
    odds = 1.0 / (0.87 * values.mean())
    for _ in range(100):
        capitals[:] = 1.0
        slopes[:] = 0.0
        for value in values:
            for j in range(len(fractions)):
                winnings = fractions[j] * value * odds
                factor = 1.0 - fractions[j] + winnings
                slopes[j] = slopes[j] * factor + capitals[j] * winnings
                capitals[j] *= factor
        capital = capitals.sum()
        step = math.log(capital * TAIL / len(fractions)) * capital / slopes.sum()
        odds *= math.exp(-step)
        if abs(step) < 1e-7:
            break
    return float(1.0 / odds)


@numba.njit(fastmath=True)
def with_numba(studies: int) -> tuple[int, float]:
    np.random.seed(1)
    fractions = np.arange(1, 21) / 21.0
    capitals, slopes = np.empty(20), np.empty(20)
    values, mirrored = np.empty(PEOPLE), np.empty(PEOPLE)
    misses, widths = 0, 0.0
    for _ in range(studies):
        for person in range(PEOPLE):
            kind = int(np.random.random() < HARMED_SHARE)
            right = np.random.hypergeometric(RIGHT_OUTPUTS, CASES - RIGHT_OUTPUTS, SHOWN)
            aided = np.random.binomial(right, CHANCES[kind, 1])
            aided += np.random.binomial(SHOWN - right, CHANCES[kind, 2])
            alone = np.random.binomial(CASES - SHOWN, CHANCES[kind, 0])
            values[person] = (aided / SHOWN - alone / (CASES - SHOWN) + 1.0) / 2.0
            mirrored[person] = 1.0 - values[person]
        lower = 2.0 * lower_bound(values, fractions, capitals, slopes) - 1.0
        upper = 1.0 - 2.0 * lower_bound(mirrored, fractions, capitals, slopes)
        misses += lower > TRUTH or upper < TRUTH
        widths += upper - lower
    return misses, widths / studies


def time_peer(job: Callable[[int], tuple[int, float]], studies: int) -> Run:
    job(1)
    cpu, wall = time.thread_time(), time.perf_counter()
    misses, width = job(studies)
    return Run(studies, time.thread_time() - cpu, time.perf_counter() - wall, misses, width)


def time_aided(
    binary: Path, studies: int, method: str = "betting", threads: int = 1, world: World = STUDY
) -> Run:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        grid = Path(folder, "grid.yaml")
        interval: dict[str, str | int] = {"metric": "accuracy_difference", "method": method}
        if world.is_gated:
            interval |= {"through": "gate", "minimum": 0}
        cell = {"people": PEOPLE, "cases": CASES, "kinds": "one_in_five"} | world.base
        whole = {"world": world.name, "replications": studies, "base": cell}
        grid.write_text(json.dumps(whole | {"intervals": [interval]}))
        command = [str(binary), "audit", str(grid), "--json", "--threads", str(threads)]
        cpu, wall = spent(), time.perf_counter()
        output = subprocess.run(command, check=True, capture_output=True).stdout
        cpu, wall = spent() - cpu, time.perf_counter() - wall
    row = json.loads(output)["results"][0]
    if world.is_gated:
        return Run(studies, cpu, wall, math.nan, math.nan)
    return Run(studies, cpu, wall, row["lower_misses"] + row["upper_misses"], row["mean_width"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("target/release/aided"))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    binary, threads = options.binary, options.threads
    jobs: dict[str, Callable[[], Run]] = {
        "aided": lambda: time_aided(binary, 2_000_000),
        f"aided, {threads} threads": lambda: time_aided(binary, 2_000_000, threads=threads),
        "NumPy with Oloproof": lambda: time_peer(with_oloproof, 500),
        "Numba": lambda: time_peer(with_numba, 100_000),
        "aided, bold": lambda: time_aided(binary, 2_000_000, "bold"),
        "aided, gaffke": lambda: time_aided(binary, 300_000, "gaffke"),
        "aided, case by case": lambda: time_aided(binary, 200_000, world=CASE_BY_CASE),
        "aided, gate, typed": lambda: time_aided(binary, 20_000, world=TYPED),
        "aided, gate, as text": lambda: time_aided(binary, 3_000, world=TEXT),
    }
    rounds = [[job() for job in jobs.values()] for _ in range(options.rounds)]
    best = [min(runs, key=lambda run: run.wall) for runs in zip(*rounds, strict=True)]
    ours, parallel, *peers = best[:4]
    if any(abs(peer.mean_width - ours.mean_width) > 0.002 for peer in peers):
        raise SystemExit("the mean widths differ, so these are not the same job")
    print(f"{'':22}{'µs a study':>12}{'times aided':>13}{'mean width':>12}{'misses':>10}")
    for name, run in zip(jobs, best, strict=True):
        each = run.cpu / run.studies
        ratio, misses = each / (ours.cpu / ours.studies), run.misses / run.studies
        print(f"{name:22}{1e6 * each:12.2f}{ratio:13.1f}{run.mean_width:12.4f}{misses:10.5f}")
    print(f"{threads} threads finish {ours.wall / parallel.wall:.2f} times as soon as one.")


if __name__ == "__main__":
    main()
