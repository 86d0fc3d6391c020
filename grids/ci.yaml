name: ci
about: >
  A quick check that no interval has lost its coverage. Its cells are those in which the methods come
  nearest to their limits, so that a small fault shows.
seed: 1
replications: 30000
blocks:
  - name: gain
    sweep:
      design: [crossed, before_after]
      people: [6, 40, 320]
      cases: [2, 30]
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
      - {metric: accuracy_difference_in_study, method: serfling, expect: holds}
      - {metric: accuracy_difference, method: naive, expect: fails}
  - name: every-mean
    base: {people: 30, cases: 6}
    sweep:
      design: [crossed, before_after]
    intervals:
      - {metric: accuracy_over_system, method: betting, expect: holds}
      - {metric: accuracy_over_system, method: gaffke, expect: holds}
      - {metric: gain_when_output_right, method: betting, expect: holds}
      - {metric: gain_when_output_right, method: gaffke, expect: holds}
      - {metric: gain_when_output_wrong, method: betting, expect: holds}
      - {metric: gain_when_output_wrong, method: gaffke, expect: holds}
      - {metric: excess_over_reliance, method: betting, expect: holds}
      - {metric: excess_over_reliance, method: gaffke, expect: holds}
      - {metric: accuracy_with_per_person, method: betting, expect: holds}
      - {metric: accuracy_with_per_person, method: gaffke, expect: holds}
      - {metric: accuracy_without_per_person, method: betting, expect: holds}
      - {metric: accuracy_without_per_person, method: gaffke, expect: holds}
      - {metric: agreement_per_person, method: betting, expect: holds}
      - {metric: agreement_per_person, method: gaffke, expect: holds}
      - {metric: over_reliance_per_person, method: betting, expect: holds}
      - {metric: over_reliance_per_person, method: gaffke, expect: holds}
      - {metric: under_reliance_per_person, method: betting, expect: holds}
      - {metric: under_reliance_per_person, method: gaffke, expect: holds}
      - {metric: switch_to_right_per_person, method: betting, expect: holds}
      - {metric: switch_to_right_per_person, method: gaffke, expect: holds}
      - {metric: switch_to_wrong_per_person, method: betting, expect: holds}
      - {metric: switch_to_wrong_per_person, method: gaffke, expect: holds}
  - name: missing
    base: {people: 60, cases: 10, missing: 0.3, missing_when: wrong}
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
      - {metric: accuracy_difference, method: t, expect: fails}
  - name: between-people
    base: {design: between_people, people: 60, cases: 1}
    intervals:
      - {metric: accuracy_difference_between, method: betting, expect: holds}
      - {metric: accuracy_difference_between, method: gaffke, expect: holds}
  - name: pooled-rates
    base: {design: independent_pairs, people: 20, cases: 10}
    intervals:
      - {metric: accuracy_with, method: exact, expect: holds}
      - {metric: accuracy_without, method: exact, expect: holds}
      - {metric: agreement, method: exact, expect: holds}
      - {metric: over_reliance, method: exact, expect: holds}
      - {metric: under_reliance, method: exact, expect: holds}
      - {metric: system_accuracy, method: exact, expect: holds}
      - {metric: switch_to_right, method: exact, expect: holds}
      - {metric: switch_to_wrong, method: exact, expect: holds}
