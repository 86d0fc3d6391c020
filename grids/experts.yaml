name: experts
about: >
  The intervals on errors that depend on the case. People are drawn with replacement from a fixed pool of
  50 synthetic experts, who lean on a model's score when it is shown. The cases are generated fraud alerts.
world: study
seed: 1
confidence: 0.95
replications: 20000
base:
  kinds: experts
blocks:
  - name: crossed
    about: Each expert sees the score on a random half of the cases.
    sweep:
      people: [6, 10, 40]
      cases: [30, 100, 500]
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
      - {metric: accuracy_difference, method: t}
      - {metric: accuracy_difference, method: naive, expect: fails}
  - name: between people
    about: Half of the experts always see the score, and the rest never do.
    base:
      design: between_people
    sweep:
      people: [12, 40]
      cases: [30, 100]
    intervals:
      - {metric: accuracy_difference_between, method: betting, expect: holds}
      - {metric: accuracy_difference_between, method: gaffke, expect: holds}
