"""Times two builds as they verify the `admission` results of the first release, commit 54d0cc4.

    git worktree add ../first 54d0cc4 && cargo build --release --manifest-path ../first/Cargo.toml
    cargo build --release && python benches/verify_release.py ../first

Both run at once, each on one thread, so that they meet the same load. Both must find every stored figure again.
"""

import argparse
import os
import subprocess
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=Path, help="a checkout of the first release")
    parser.add_argument("--first-binary", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/aided"))
    options = parser.parse_args()
    arguments = ["verify", str(options.first / "results/admission"), "--threads", "1"]
    binaries = [options.first_binary or options.first / "target/release/aided", options.binary]
    runs = [subprocess.Popen([str(binary), *arguments]) for binary in binaries]
    ends = [os.wait4(run.pid, 0) for run in runs]
    if any(status != 0 for _, status, _ in ends):
        raise SystemExit("the stored results were not found again")
    first, now = (usage.ru_utime + usage.ru_stime for _, _, usage in ends)
    print(f"The first release took {first:.0f} s of processor time, and this build {now:.0f} s.")
    print(f"That is {now / first:.2f} of the time.")


if __name__ == "__main__":
    main()
