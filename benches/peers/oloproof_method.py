"""Oloproof's published interval as an outside method. `agreement.py` runs it."""

import json
import sys

from oloproof_core.stats.mean import bounded_mean_interval

for line in sys.stdin:
    study = json.loads(line)
    found = bounded_mean_interval(
        study["gains"], n_missing=0, value_range=(-1.0, 1.0), confidence_level=study["confidence"]
    )
    print(json.dumps({"lower": found.lower, "upper": found.upper}), flush=True)
