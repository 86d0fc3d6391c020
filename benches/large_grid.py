"""Measures the largest grid, 100,000 cells with five intervals, under a cap of 4 GB.

    cargo build --release && python benches/large_grid.py

It runs the audit, verifies it, runs it again in two shards and merges them, and times the refusal
of grids past the limits. Each cell has few replications, so that the cost is that of the grid's size.
"""

import argparse
import filecmp
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CAP_BYTES = 4 * 10**9
METHODS = ["betting", "gaffke", "naive", "t"]


def write_grid(path: Path, cells: int, intervals: int) -> None:
    entries = [f"method: {method}" for method in METHODS]
    entries += [f"minimum: {step / 100}" for step in range(intervals - len(entries))]
    accuracies = [step / 10_000 for step in range(5_000, 5_000 + cells // 100)]
    path.write_text(
        "replications: 10\n"
        f"sweep:\n  people: {list(range(5, 15))}\n  cases: {list(range(10, 20))}\n"
        f"  system_accuracy: {accuracies}\n"
        "intervals:\n"
        + "".join(f"  - {{metric: accuracy_difference, {entry}}}\n" for entry in entries)
    )


def measure(binary: Path, folder: Path, arguments: str, expected_status: int = 0) -> None:
    start = time.perf_counter()
    with subprocess.Popen(
        [binary, *arguments.split()], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as child:
        assert child.stderr is not None
        remarks = child.stderr.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        sys.exit(f"aided {arguments} failed: {remarks}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{arguments:<42}{wall:>8.2f}{cpu:>8.2f}{peak / 1e6:>9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default="target/release/aided")
    parser.add_argument("--cells", type=int, default=100_000, help="a multiple of 100")
    options = parser.parse_args()
    binary = options.binary.resolve()
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    print(f"{'aided':<42}{'s':>8}{'CPU s':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_grid(folder / "grid.yaml", options.cells, 5)
        for arguments in [
            "audit grid.yaml --out whole",
            "verify whole",
            "verify whole --sample 1",
            "audit grid.yaml --shard 1/2 --out shards",
            "audit grid.yaml --shard 2/2 --out shards",
            "merge shards --out merged",
        ]:
            measure(binary, folder, arguments)
        whole, merged = (folder / name / "results.json" for name in ("whole", "merged"))
        if not filecmp.cmp(whole, merged, shallow=False):
            sys.exit("the merged results differ from those of one run")
        for name, cells, intervals in [("cells", 100_100, 5), ("rows", 100_000, 11)]:
            write_grid(folder / f"too-many-{name}.yaml", cells, intervals)
            measure(binary, folder, f"audit too-many-{name}.yaml", expected_status=2)


if __name__ == "__main__":
    main()
