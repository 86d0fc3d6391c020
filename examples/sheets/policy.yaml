# Write the policy before the study starts. `aided metrics` lists the metrics.
confidence: 0.95
rules:
  # This claim is about these ten people, on new cases like the ones that they decided.
  - id: output-helps-this-team
    metric: accuracy_difference_for_team
    method: bold
    minimum: 0.0
