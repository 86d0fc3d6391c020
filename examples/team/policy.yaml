# Write the policy before the study starts. `aided serve` seals it with the plan.
input:
  # The score is the time that a decision takes. Anything above three minutes counts as three.
  map: {score: seconds}
  score_range: [0, 180]
  clip: true
rules:
  # Both claims are about these eight people, on these tickets.
  - id: more-accurate
    metric: accuracy_difference_in_study
    minimum: 0
  - id: faster
    metric: score_difference_in_study
    maximum: 0
