name: stored
seed: 7
replications: 300
base: {people: 8, cases: 10, missing: 0.05, seconds: 20}
sweep:
  design: [crossed, before_after]
  difficulty: [0, 1]
intervals:
  - {metric: accuracy_difference, method: betting, minimum: 0, expect: holds}
  - {metric: over_reliance_per_person, method: gaffke}
  - {metric: seconds_with}
