# Each rule holds one metric against one bar. `aided metrics` lists the metrics.
confidence: 0.95
input:
  # Chance chose each person's order, and which of their cases showed the output.
  planned: [order, condition]
rules:
  # This claim is about these eight people, on these cases.
  - id: output-helps
    metric: accuracy_difference_in_study
    minimum: 0.0
