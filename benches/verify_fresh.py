"""Times `aided verify --fresh` on published results, beside drawing their own studies again.

    cargo build --release && python benches/verify_fresh.py results/*

Drawing everything again takes far longer, so add --only-fresh to leave that out.
"""

import argparse
import math
import resource
import subprocess
from pathlib import Path


def processor_seconds(command: list[str]) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run(command, check=True, capture_output=True)
    return spent() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--binary", type=Path, default=Path("target/release/aided"))
    parser.add_argument("--seed", default="2026")
    parser.add_argument("--only-fresh", action="store_true")
    options = parser.parse_args()
    print(f"{'processor seconds':<20}{'fresh':>9}{'own seed':>10}{'times':>8}")
    for folder in options.folders:
        verify = [str(options.binary), "verify", str(folder)]
        fresh = processor_seconds([*verify, "--fresh", "--seed", options.seed])
        again = math.nan if options.only_fresh else processor_seconds(verify)
        print(f"{folder.name:<20}{fresh:9.2f}{again:10.1f}{again / fresh:8.1f}", flush=True)


if __name__ == "__main__":
    main()
