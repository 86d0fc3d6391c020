name: ci
about: >
  A quick check that no interval has lost its coverage. Its cells are those in which the methods come
  nearest to their limits, so that a small fault shows. The last blocks send files through the gate.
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
  - name: rows-timed-out
    world: study_file
    replications: 300
    base: {mistake: rows_timed_out, people: 100, kinds: no_effect, strength: 0.5}
    intervals: &helps
      - {metric: accuracy_difference, minimum: 0.001, through: gate, expect: holds}
  - name: warm-up
    world: study_file
    replications: 300
    base: {mistake: warm_up, people: 100, kinds: no_effect, practice: 0.3}
    intervals: *helps
  - name: y-and-yes
    world: study_file
    replications: 300
    base: {mistake: y_and_yes, people: 60, kinds: no_effect, strength: 0.5}
    intervals: *helps
  - name: easy-split-small
    world: study_file
    replications: 4000
    base: {mistake: easy_split, people: 6, kinds: [{share: 1, skill: 0.6, follow_right: 0, follow_wrong: 0}], difficulty: 1.4, strength: 0.8}
    intervals:
      - {metric: accuracy_difference_in_study, minimum: 0.001, through: gate, expect: holds}
  - name: honest-designs
    world: study_file
    replications: 3000
    base: {kinds: all_alike, spread: 0.3, difficulty: 1, practice: 0.15, people: 9, cases: 32}
    sweep:
      plan: [halves, forms_by_coin, latin_square_by_coin, blocks_by_coin]
    intervals:
      - {metric: accuracy_difference, minimum: 0, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: filter-and-blanks
    world: label_file
    replications: 1500
    base: {items: 31, labels: 4, accuracy: 0.7, model_accuracy: 0.5, lost.chance: 0.72, lost.among: people, lost.outcome: wrong, lost.leaves: blank, selected.chance: 1, selected.among: people, selected.by: column}
    intervals:
      - {metric: human_agreement, minimum: 0.62, through: gate, expect: holds}
  - name: pairs
    about: The gate with `tuned`, as on the path of the README, when some wrong aided answers never come.
    world: study_file
    base: {kinds: [{share: 1, skill: 0.6, follow_right: 0, follow_wrong: 0}], suite: resampled, plan: pairs, lost.among: with, lost.outcome: wrong}
    search:
      people: {from: 4, to: 20}
      cases: {from: 10, to: 120}
      difficulty: {from: 0, to: 3}
      practice: {from: 0, to: 0.5}
      lost.chance: [0, 0.05, 0.5]
      lost.leaves: [gap, blank]
    budget: 4000
    intervals:
      - {metric: accuracy_difference_in_study, method: tuned, minimum: 0.001, through: gate, expect: holds}
