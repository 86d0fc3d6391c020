# Each rule holds one metric against one bar. `aided metrics` lists the metrics.
confidence: 0.95
input:
  gates: [legal]   # the labels that keep a ticket with a person
  max_raters: 2    # known beforehand, which gives human_f1 a guaranteed interval
rules:
  - id: people-agree
    metric: human_f1
    minimum: 0.7
  - id: model-matches-the-key
    metric: model_f1
    minimum: 0.6
  - id: few-gates-are-missed
    metric: missed_gate_rate
    maximum: 0.1
