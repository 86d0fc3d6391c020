name: admission
about: >
  Every interval that a study's report prints, in worlds that keep the terms. It spans both designs,
  2 to 1,000 people, confidence from 0.8 to 0.99 and every named mix.
seed: 1
replications: 30000
sweep:
  design: [crossed, before_after]
  kinds: [one_in_five, no_effect, all_alike, rare_harm, rubber_stamp]
  people: [2, 3, 6, 10, 20, 40, 100, 1000]
intervals:
  - {metric: accuracy_difference, method: betting, expect: holds}
  - {metric: accuracy_difference, method: gaffke, expect: holds}
  - {metric: accuracy_difference_in_study, method: serfling, expect: holds}
blocks:
  - {name: gain-80, confidence: 0.8, replications: 60000}
  - {name: gain-95, confidence: 0.95}
  - {name: gain-99, confidence: 0.99, replications: 100000}
  - name: few-and-many-cases
    about: With two cases a gain is -1, 0 or 1, which is the hardest sort of value to bound.
    confidence: 0.9
    replications: 50000
    sweep:
      people: [5, 30, 200]
      cases: [2, 500]
  - name: every-mean
    sweep:
      people: [2, 10, 150]
    intervals: &every-mean
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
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
      - {metric: accuracy_difference_in_study, method: serfling, expect: holds}
  - name: every-mean-80
    confidence: 0.8
    replications: 60000
    base: {kinds: one_in_five, people: 1000, cases: 8}
    intervals: *every-mean
  - name: every-mean-99
    confidence: 0.99
    replications: 100000
    base: {kinds: one_in_five, people: 25, cases: 8}
    intervals: *every-mean
  - name: people-and-cases-differ
    base: {kinds: one_in_five}
    sweep:
      people: [4, 60]
      spread: [0, 1]
      difficulty: [0, 3]
      workload: [1, 6]
  - name: missing
    about: Decisions go missing at random, because they are wrong, or because harmed people leave.
    base: {kinds: one_in_five}
    sweep:
      people: [10, 150]
      missing: [0.01, 0.3]
      missing_when: [random, wrong, harmed]
  - name: every-mean-untidy
    base: {kinds: one_in_five, people: 60, spread: 1, difficulty: 2, workload: 4, missing: 0.02}
    sweep:
      missing_when: [random, wrong]
    intervals: *every-mean
  - name: practice
    about: Practice is harmless while the order is random.
    base: {design: crossed, kinds: no_effect, practice: 0.25}
    sweep:
      people: [10, 100]
  - name: between-people
    base: {design: between_people}
    sweep:
      people: [2, 10, 40, 200]
      cases: [1, 20]
    intervals: &between
      - {metric: accuracy_difference_between, method: betting, expect: holds}
      - {metric: accuracy_difference_between, method: gaffke, expect: holds}
  - name: between-people-80
    confidence: 0.8
    replications: 60000
    base: {design: between_people, people: 1000, cases: 1}
    intervals: *between
  - name: pooled-rates
    about: Each decision has a person and a case of its own, so the pooled rates may decide.
    base: {cases: 10, seconds: 20, time_ratio: 0.8}
    sweep:
      design: [independent, independent_pairs]
      people: [2, 100]
    intervals: &pooled
      - {metric: accuracy_with, method: exact, expect: holds}
      - {metric: accuracy_without, method: exact, expect: holds}
      - {metric: agreement, method: exact, expect: holds}
      - {metric: over_reliance, method: exact, expect: holds}
      - {metric: under_reliance, method: exact, expect: holds}
      - {metric: system_accuracy, method: exact, expect: holds}
      - {metric: switch_to_right, method: exact, expect: holds}
      - {metric: switch_to_wrong, method: exact, expect: holds}
      - {metric: seconds_with, method: order_statistic, expect: holds}
      - {metric: seconds_without, method: order_statistic, expect: holds}
  - name: pooled-rates-80
    confidence: 0.8
    replications: 60000
    base: {design: independent_pairs, kinds: one_in_five, people: 30, cases: 10, seconds: 20}
    sweep:
      missing: [0, 0.05]
    intervals: *pooled
  - name: pooled-rates-99
    confidence: 0.99
    replications: 100000
    base: {design: independent_pairs, kinds: one_in_five, people: 30, cases: 10, seconds: 20}
    intervals: *pooled
  - name: comparators
    about: The usual intervals, which no gate may use, each fail somewhere.
    base: {design: crossed}
    sweep:
      people: [6, 20]
      cases: [30, 500]
    intervals:
      - {metric: accuracy_difference, method: naive, expect: fails}
      - {metric: accuracy_difference, method: t, expect: fails}
      - {metric: accuracy_difference, method: bootstrap, expect: fails}
  - name: small-studies
    about: The sizes that teams really run, with a poor system and with a good one.
    sweep:
      people: [4, 8, 15]
      cases: [5, 12, 60]
      system_accuracy: [0.4, 0.8, 0.95]
