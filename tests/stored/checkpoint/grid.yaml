name: stored-checkpoint
replications: 300000
base: {people: 6, cases: 4}
sweep: {missing: [0, 0.1]}
intervals:
  - {metric: accuracy_difference, method: betting, minimum: 0, expect: holds}
