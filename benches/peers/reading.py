"""Times `aided report` against pandas reading the same file and grouping it.

    cargo build --release && python benches/peers/reading.py

Needs numpy and pandas. pandas only reads the file and takes each person's accuracy in each
condition, and its import is not timed; aided also checks every row, hashes the file and works out
every interval. The two must agree on the gain.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CASES = 100
SHAPES = {
    "plain": "rows by person; order counts from 1; seconds to a tenth",
    "timestamps": "order is a timestamp, different in every row; seconds to a thousandth",
    "shuffled": "as plain, with the rows in random order",
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_bytes: int
    gain: float


def write_study(path: Path, rows: int, shape: str) -> None:
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(1)
    people = rows // CASES
    person = np.repeat(np.arange(people), CASES)
    case = rng.permuted(np.tile(np.arange(CASES), (people, 1)), axis=1).ravel()
    shown = rng.permuted(np.tile(np.arange(CASES) % 2, (people, 1)), axis=1).ravel()
    reference = case % 2
    right = rng.random(person.size) < 0.7 + 0.1 * shown

    def labels(codes: np.ndarray, names: list[str]) -> pd.Categorical:
        return pd.Categorical.from_codes(codes, pd.Index(names))

    answers = ["approve", "deny"]
    frame = pd.DataFrame(
        {
            "person": labels(person, [f"p{number}" for number in range(people)]),
            "case": labels(case, [f"claim-{number}" for number in range(CASES)]),
            "condition": labels(shown, ["without", "with"]),
            "decision": labels(np.where(right, reference, 1 - reference), answers),
            "reference": labels(reference, answers),
            "output": labels(np.where(case % 7 == 0, 1 - reference, reference), answers),
            "order": np.tile(np.arange(1, CASES + 1), people),
            "seconds": rng.lognormal(3, 0.6, person.size).round(3 if shape == "timestamps" else 1),
        }
    )
    if shape == "timestamps":
        times = np.datetime64("2025-01-01T00:00:00") + np.arange(person.size)
        frame["order"] = np.datetime_as_string(times, timezone="UTC")
    if shape == "shuffled":
        frame = frame.sample(frac=1, random_state=1)
    frame.to_csv(path, index=False)


def group_with_pandas(path: Path) -> None:
    import pandas as pd

    wall, cpu = time.perf_counter(), time.process_time()
    frame = pd.read_csv(path)
    frame["right"] = frame["decision"] == frame["reference"]
    accuracy = frame.groupby(["person", "condition"])["right"].mean().unstack()
    gain = (accuracy["with"] - accuracy["without"]).mean()
    print(json.dumps([time.perf_counter() - wall, time.process_time() - cpu, gain]))


def measure(command: list[str]) -> tuple[str, Cost]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return output, Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, 0.0)


def run_aided(binary: str, path: Path) -> Cost:
    output, cost = measure([binary, "report", str(path), "--json"])
    return cost._replace(gain=json.loads(output)["metrics"]["accuracy_difference"]["estimate"])


def run_pandas(path: Path) -> Cost:
    output, cost = measure([sys.executable, __file__, "--group", str(path)])
    wall, cpu, gain = json.loads(output)
    return Cost(wall, cpu, cost.peak_bytes, gain)


def compare(binary: str, path: Path, rows: int, shape: str, runs: int) -> None:
    # Written by another process, since a child's peak memory starts from its parent's.
    if not path.exists():
        measure([sys.executable, __file__, f"--write={path}", f"--rows={rows}", f"--shape={shape}"])
    pairs = [(run_aided(binary, path), run_pandas(path)) for _ in range(runs)]
    ours, theirs = (min(side) for side in zip(*pairs, strict=True))
    if abs(ours.gain - theirs.gain) > 1e-9:
        sys.exit(f"the gains differ: {ours.gain} and {theirs.gain}")
    print(
        f"{shape:<11}{rows:>11,}{ours.wall:>9.2f}{ours.cpu:>7.2f}{ours.peak_bytes / rows:>7.0f}"
        f"{theirs.wall:>10.2f}{theirs.cpu:>7.2f}{theirs.peak_bytes / rows:>7.0f}"
        f"{theirs.wall / ours.wall:>9.1f}{theirs.cpu / ours.cpu:>7.1f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/aided")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    parser.add_argument("--shape", choices=SHAPES, action="append", help=str(SHAPES))
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the files")
    parser.add_argument("--group", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.group:
        return group_with_pandas(options.group)
    if options.write:
        return write_study(options.write, options.rows, options.shape[0])
    print("shape             rows  aided s  CPU s  B/row  pandas s  CPU s  B/row  x, wall  x, CPU")
    with tempfile.TemporaryDirectory() as scratch:
        for shape in options.shape or SHAPES:
            for rows in (options.rows // 10, options.rows):
                path = (options.keep or Path(scratch)) / f"{shape}-{rows}.csv"
                compare(options.binary, path, rows, shape, options.runs)


if __name__ == "__main__":
    main()
