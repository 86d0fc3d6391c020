# aided audit examples/outside/world.yaml --allow-commands
name: world-in-r
world: random_effects
command: [Rscript, world.R]
replications: 2000
baseline: t
base: {people: 8, cases: 40, effect: 0.5}
sweep:
  spread: [0, 1.5]
intervals:
  - {metric: accuracy_difference, method: t}
  - {metric: accuracy_difference, method: betting, expect: holds}
  - {metric: accuracy_difference, method: naive, expect: fails}
  - {metric: accuracy_difference, method: normal, command: [Rscript, normal.R], expect: fails}
