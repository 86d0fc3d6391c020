"""Checks that `betting` and Oloproof's interval miss on the same studies and are equally wide.

cargo build --release && python benches/peers/agreement.py
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

COUNTS = ("lower_misses", "upper_misses", "first_miss")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("target/release/aided"))
    parser.add_argument("--replications", type=int, default=2000)
    options = parser.parse_args()
    program = [sys.executable, str(Path(__file__).resolve().with_name("oloproof_method.py"))]
    grid = {
        "replications": options.replications,
        # A low confidence makes misses common enough to compare.
        "blocks": [{"name": str(level), "confidence": level} for level in (0.5, 0.95)],
        "sweep": {"people": [6, 40], "cases": [2, 30]},
        "intervals": [
            {"metric": "accuracy_difference", "method": "betting"},
            {"metric": "accuracy_difference", "method": "oloproof", "command": program},
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.yaml")
        path.write_text(json.dumps(grid))
        command = [str(options.binary), "audit", str(path), "--allow-commands", "--json"]
        rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)[
            "results"
        ]
    pairs = list(zip(rows[::2], rows[1::2], strict=True))
    unlike = sum(any(ours[key] != theirs[key] for key in COUNTS) for ours, theirs in pairs)
    gap = max(abs(ours["mean_width"] - theirs["mean_width"]) for ours, theirs in pairs)
    misses = sum(ours["lower_misses"] + ours["upper_misses"] for ours, _ in pairs)
    print(f"{misses} misses in {len(pairs)} cells; they differ in {unlike} cells.")
    print(f"Mean widths differ by at most {gap:.1e}.")
    sys.exit(1 if unlike or gap > 1e-6 else 0)


if __name__ == "__main__":
    main()
