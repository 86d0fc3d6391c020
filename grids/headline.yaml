name: headline
about: >
  Which intervals for the gain can be trusted, and how many people they need. The world is simulated,
  and is our own: four people in five gain 16.8 points from the output, and the fifth loses 17.45.
world: study
seed: 1
confidence: 0.95
base:
  design: crossed
  system_accuracy: 0.7
  kinds: one_in_five
blocks:
  - name: coverage
    about: More cases make the naive interval narrower, and so more often wrong. Follow 40 people.
    replications: 50000
    sweep:
      people: [6, 10, 40]
      cases: [30, 100, 500]
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
      - {metric: accuracy_difference, method: t}
      - {metric: accuracy_difference, method: naive, expect: fails}
  - name: width
    about: A guarantee for any population is paid for in people. Each has 30 cases here.
    replications: 20000
    base:
      cases: 30
    sweep:
      people: [6, 10, 20, 40, 60, 80, 120]
    intervals:
      - {metric: accuracy_difference, method: betting, minimum: 0, expect: holds}
      - {metric: accuracy_difference, method: gaffke, minimum: 0, expect: holds}
