version: 1
label: fraud
score: score
protected: {column: age, at_least: 50}
false_positive_cost: 0.5
base:
  consistency: {mean: 5, sd: 1}
  weights: {mean: 0, sd: 0.1}
groups:
  - {name: analyst, count: 2, false_positive_rate: 0.2, false_negative_rate: {mean: 0.2, sd: 0.02}}
training: {batch_size: 20}
testing:
  - {deferral_rate: 4/5, variation: 0.2}
