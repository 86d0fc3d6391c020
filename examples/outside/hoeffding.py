"""Hoeffding's interval for a mean of gains in [-1, 1], as an outside method."""

import json
import math
import sys


def interval(gains: list[float], confidence: float) -> dict[str, float | None]:
    if not gains:
        return {"lower": None, "upper": None}
    mean = sum(gains) / len(gains)
    half_width = math.sqrt(2 * math.log(2 / (1 - confidence)) / len(gains))
    return {"lower": mean - half_width, "upper": mean + half_width}


for line in sys.stdin:
    study = json.loads(line)
    print(json.dumps(interval(study["gains"], study["confidence"])), flush=True)
