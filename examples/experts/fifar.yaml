# FiFAR's settings, for the generated table of fraud alerts. The table is not FiFAR's data.
version: 1
label: fraud
score: model_score
protected: {column: customer_age, at_least: 50}
false_positive_cost: 0.057   # a missed fraud costs 1
test_rows: 4457

base:
  consistency: {mean: 15, sd: 3.5}
  cost: {mean: 0.035, sd: 0.005, min: 0.02, max: 0.046}
  score_weight: {mean: 0.7, sd: 0.3}
  protected_weight: {mean: 0.07, sd: 0.02}
  strong_features: {count: 6, sd: 0.1}
  weights: {mean: 0, sd: 0.05}
groups:
  - {name: analyst, count: 50}

training: {batch_size: 5000, deferral_rate: 1}
testing:
  - {deferral_rate: 10/11}
  - {deferral_rate: 10/11, variation: 0.2, draws: 4}
benchmark: {teams: 5, team_size: 10, seeds: 5}
