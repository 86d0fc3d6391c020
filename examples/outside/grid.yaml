# aided audit examples/outside/grid.yaml --allow-commands
name: outside
replications: 2000
sweep:
  people: [6, 40]
intervals:
  - {metric: accuracy_difference, method: betting, expect: holds}
  - {metric: accuracy_difference, method: hoeffding, command: [python3, hoeffding.py], expect: holds}
  - {metric: accuracy_difference, method: normal, command: [Rscript, normal.R], expect: fails}
