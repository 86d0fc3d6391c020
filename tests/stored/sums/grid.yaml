name: stored-sums
seed: 3
replications: 40
blocks:
  - name: study
    base: {people: 6, cases: 8}
    intervals:
      - {metric: accuracy_difference, method: betting, minimum: 0}
  - name: files
    world: study_file
    base: {people: 6, cases: 8, mistake: rows_timed_out, strength: 0.5}
    intervals:
      - {metric: accuracy_difference, minimum: 0, through: gate}
  - name: team
    world: team
    base: {people: 6, cases: 8}
    intervals:
      - {metric: accuracy_difference, method: betting}
  - name: student
    base: {people: 2, cases: 2}
    intervals:
      - {metric: accuracy_difference, method: t, minimum: 0}
