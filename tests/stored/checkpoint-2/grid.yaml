name: stored-checkpoint
blocks:
  - name: team
    world: team
    replications: 50
    base: {people: 6, cases: 8}
    intervals:
      - {metric: accuracy_difference, method: betting}
  - name: study
    replications: 2000000
    base: {people: 6, cases: 4}
    intervals:
      - {metric: accuracy_difference, method: betting}
