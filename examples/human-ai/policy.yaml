# Each rule holds one metric against one bar. `aided metrics` lists the metrics.
confidence: 0.95
rules:
  - id: output-helps
    metric: accuracy_difference
    minimum: 0.0
  - id: wrong-outputs-are-resisted
    metric: over_reliance
    maximum: 0.5
