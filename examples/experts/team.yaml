# Twelve synthetic analysts for alerts.csv, which is generated.
version: 1
label: fraud
score: model_score           # shown to the analysts
protected: {column: customer_age, at_least: 50}
false_positive_cost: 0.057   # a missed fraud costs 1

base:                        # every group inherits these
  consistency: {mean: 15, sd: 3.5}
  cost: {mean: 0.035, sd: 0.005, min: 0.02, max: 0.046}
  score_weight: {mean: 0.7, sd: 0.3}
  protected_weight: {mean: 0.07, sd: 0.02}
  strong_features: {count: 6, sd: 0.1}
  weights: {mean: 0, sd: 0.05}
groups:
  - {name: standard, count: 6}
  - name: independent        # they ignore the score, and each has ideas of their own
    count: 4
    score_weight: 0
    weights: {mean: 0, sd: 0.3}
  - name: unfair             # they flag older customers more often
    count: 2
    protected_weight: 0.4

training: {batch_size: 2000}
testing:
  - {deferral_rate: 0.8}
  - {deferral_rate: 0.8, variation: 0.2, absent: 1}
benchmark:
  teams: 2
  team_size: 6
  seeds: 5
  expert_model: {trees: 40, depth: 2}   # small models, for a small table
  team_model: {trees: 60, depth: 4}
