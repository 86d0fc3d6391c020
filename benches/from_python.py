"""Times the Python package against the command, a Python method, and Ctrl-C.

    pip install . && cargo build --release && python benches/from_python.py

Each job is timed in turn, and the best of several rounds counts. The command's whole process is
timed, and so is the whole call from Python with its `to_dict()`. Starting Python is not.
"""

import argparse
import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

import aided

STUDIES = 200_000


def processor_seconds() -> float:
    return sum(os.times()[:4])


def best_times(jobs: list[Callable[[], object]], rounds: int) -> list[tuple[float, float]]:
    """The processor seconds and the seconds by the clock of each job."""
    best = [(float("inf"), float("inf"))] * len(jobs)
    for _ in range(rounds):
        for place, job in enumerate(jobs):
            processor, clock = processor_seconds(), time.perf_counter()
            job()
            processor, clock = processor_seconds() - processor, time.perf_counter() - clock
            best[place] = min(best[place][0], processor), min(best[place][1], clock)
    return best


def grid(methods: list[str], replications: int) -> dict[str, Any]:
    entries = [{"metric": "accuracy_difference", "method": method} for method in methods]
    return {"replications": replications, "intervals": entries}


def against_the_command(binary: str, rounds: int) -> None:
    def command() -> object:
        return json.loads(subprocess.check_output([binary, "audit", "--json"]))

    assert aided.audit().to_dict() == command()
    shell, python = best_times([command, lambda: aided.audit().to_dict()], rounds)
    for place, how in enumerate(["processor time", "the clock"]):
        print(
            f"The headline audit by {how}: {python[place]:.2f} s from Python and "
            f"{shell[place]:.2f} s by the command, a ratio of {python[place] / shell[place]:.2f}"
        )


def a_python_method(rounds: int) -> None:
    def widest(study: aided.Study) -> tuple[float, float]:
        return study.gains[0] - 2, study.gains[0] + 2

    alone, beside = best_times(
        [
            lambda: aided.audit(grid(["t"], STUDIES)),
            lambda: aided.audit(grid(["t", "widest"], STUDIES), methods={"widest": widest}),
        ],
        rounds,
    )
    for place, how in enumerate(["processor time", "the clock"]):
        added = 1e6 * (beside[place] - alone[place]) / STUDIES
        print(f"A Python method adds {added:.1f} µs a study by {how}")


def seconds_to_stop(job: Callable[[], object]) -> float:
    delay, start = 1.0, time.perf_counter()
    threading.Timer(delay, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        job()
    except KeyboardInterrupt:
        return time.perf_counter() - start - delay
    raise AssertionError("the job ended before it was stopped")


def ctrl_c(rounds: int) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    slow = {"slow": lambda study: time.sleep(60)}
    jobs: dict[str, Callable[[], object]] = {
        "the admission grid": lambda: aided.audit("admission"),
        "the escalation grid": lambda: aided.audit("escalation"),
        "a method that takes a minute": lambda: aided.audit(grid(["slow"], 100), methods=slow),
    }
    for name, job in jobs.items():
        longest = max(seconds_to_stop(job) for _ in range(rounds))
        print(f"Ctrl-C stops {name} within {longest:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/aided")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    against_the_command(arguments.binary, arguments.rounds)
    a_python_method(arguments.rounds)
    ctrl_c(arguments.rounds)
