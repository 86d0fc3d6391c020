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
  - {metric: accuracy_difference, method: bold, expect: holds}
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
      - {metric: accuracy_difference, method: bold, expect: holds}
      - {metric: accuracy_over_system, method: betting, expect: holds}
      - {metric: accuracy_over_system, method: gaffke, expect: holds}
      - {metric: accuracy_over_system, method: bold, expect: holds}
      - {metric: gain_when_output_right, method: betting, expect: holds}
      - {metric: gain_when_output_right, method: gaffke, expect: holds}
      - {metric: gain_when_output_right, method: bold, expect: holds}
      - {metric: gain_when_output_wrong, method: betting, expect: holds}
      - {metric: gain_when_output_wrong, method: gaffke, expect: holds}
      - {metric: gain_when_output_wrong, method: bold, expect: holds}
      - {metric: excess_over_reliance, method: betting, expect: holds}
      - {metric: excess_over_reliance, method: gaffke, expect: holds}
      - {metric: excess_over_reliance, method: bold, expect: holds}
      - {metric: accuracy_with_per_person, method: betting, expect: holds}
      - {metric: accuracy_with_per_person, method: gaffke, expect: holds}
      - {metric: accuracy_with_per_person, method: bold, expect: holds}
      - {metric: accuracy_without_per_person, method: betting, expect: holds}
      - {metric: accuracy_without_per_person, method: gaffke, expect: holds}
      - {metric: accuracy_without_per_person, method: bold, expect: holds}
      - {metric: agreement_per_person, method: betting, expect: holds}
      - {metric: agreement_per_person, method: gaffke, expect: holds}
      - {metric: agreement_per_person, method: bold, expect: holds}
      - {metric: over_reliance_per_person, method: betting, expect: holds}
      - {metric: over_reliance_per_person, method: gaffke, expect: holds}
      - {metric: over_reliance_per_person, method: bold, expect: holds}
      - {metric: under_reliance_per_person, method: betting, expect: holds}
      - {metric: under_reliance_per_person, method: gaffke, expect: holds}
      - {metric: under_reliance_per_person, method: bold, expect: holds}
      - {metric: switch_to_right_per_person, method: betting, expect: holds}
      - {metric: switch_to_right_per_person, method: gaffke, expect: holds}
      - {metric: switch_to_right_per_person, method: bold, expect: holds}
      - {metric: switch_to_wrong_per_person, method: betting, expect: holds}
      - {metric: switch_to_wrong_per_person, method: gaffke, expect: holds}
      - {metric: switch_to_wrong_per_person, method: bold, expect: holds}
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
      - {metric: accuracy_difference_between, method: bold, expect: holds}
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
  - name: outcomes
    about: Sensitivity, specificity, skewed and capped scores, and AUC, where people and cases are drawn afresh.
    world: readers
    replications: 1000
    base: {cases: 50, gain: 0.6, score_ratio: 0.7, harmed: 0.2}
    sweep:
      kinds: default
      design: [crossover, crossed]
      people: [3, 30]
      missing: [0, 0.03]
    intervals:
      - {metric: sensitivity_difference, method: betting, expect: holds}
      - {metric: sensitivity_difference, method: gaffke, expect: holds}
      - {metric: sensitivity_difference, method: bold, expect: holds}
      - {metric: sensitivity_with_per_person, method: betting, expect: holds}
      - {metric: sensitivity_with_per_person, method: gaffke, expect: holds}
      - {metric: sensitivity_with_per_person, method: bold, expect: holds}
      - {metric: sensitivity_without_per_person, method: betting, expect: holds}
      - {metric: sensitivity_without_per_person, method: gaffke, expect: holds}
      - {metric: sensitivity_without_per_person, method: bold, expect: holds}
      - {metric: specificity_difference, method: betting, expect: holds}
      - {metric: specificity_difference, method: gaffke, expect: holds}
      - {metric: specificity_difference, method: bold, expect: holds}
      - {metric: specificity_with_per_person, method: betting, expect: holds}
      - {metric: specificity_with_per_person, method: gaffke, expect: holds}
      - {metric: specificity_with_per_person, method: bold, expect: holds}
      - {metric: specificity_without_per_person, method: betting, expect: holds}
      - {metric: specificity_without_per_person, method: gaffke, expect: holds}
      - {metric: specificity_without_per_person, method: bold, expect: holds}
      - {metric: score_difference, method: betting, expect: holds}
      - {metric: score_difference, method: gaffke, expect: holds}
      - {metric: score_difference, method: bold, expect: holds}
      - {metric: score_with_per_person, method: betting, expect: holds}
      - {metric: score_with_per_person, method: gaffke, expect: holds}
      - {metric: score_with_per_person, method: bold, expect: holds}
      - {metric: score_without_per_person, method: betting, expect: holds}
      - {metric: score_without_per_person, method: gaffke, expect: holds}
      - {metric: score_without_per_person, method: bold, expect: holds}
      - {metric: auc_difference, method: betting, expect: holds}
      - {metric: auc_difference, method: gaffke, expect: holds}
      - {metric: auc_difference, method: bold, expect: holds}
      - {metric: auc_with_per_person, method: betting, expect: holds}
      - {metric: auc_with_per_person, method: gaffke, expect: holds}
      - {metric: auc_with_per_person, method: bold, expect: holds}
      - {metric: auc_without_per_person, method: betting, expect: holds}
      - {metric: auc_without_per_person, method: gaffke, expect: holds}
      - {metric: auc_without_per_person, method: bold, expect: holds}
      - {metric: sensitivity_difference_in_study, method: serfling, expect: holds}
      - {metric: specificity_difference_in_study, method: serfling, expect: holds}
      - {metric: score_difference_in_study, method: serfling, expect: holds}
      - {metric: accuracy_difference_for_team, method: betting, expect: holds}
      - {metric: accuracy_difference_for_team, method: bold, expect: holds}
      - {metric: sensitivity_difference_for_team, method: betting, expect: holds}
      - {metric: sensitivity_difference_for_team, method: bold, expect: holds}
      - {metric: specificity_difference_for_team, method: betting, expect: holds}
      - {metric: specificity_difference_for_team, method: bold, expect: holds}
      - {metric: score_difference_for_team, method: betting, expect: holds}
      - {metric: score_difference_for_team, method: bold, expect: holds}
  - name: outcomes-in-arms
    about: The same, where a third arm takes some of each person's cases.
    world: readers
    replications: 1000
    base: {cases: 90, gain: 0.6, harmed: 0.05, arms: 3, skew: 2}
    sweep: {kinds: default, design: [crossed], people: [10]}
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference_for_team, method: betting, expect: holds}
      - {metric: sensitivity_difference, method: betting, expect: holds}
      - {metric: sensitivity_difference_for_team, method: betting, expect: holds}
      - {metric: specificity_difference, method: betting, expect: holds}
      - {metric: specificity_difference_for_team, method: betting, expect: holds}
      - {metric: score_difference, method: betting, expect: holds}
      - {metric: score_difference_for_team, method: betting, expect: holds}
      - {metric: auc_difference, method: betting, expect: holds}
  - name: outcomes-between
    about: Separate groups, of which the third is left aside.
    world: readers
    replications: 1000
    base: {design: between_people, cases: 30, gain: 0.6, score_ratio: 0.7, arms: 3}
    sweep: {kinds: default, people: [9, 120], harmed: [0.03, 0.3]}
    intervals:
      - {metric: accuracy_difference_between, method: joint, expect: holds}
      - {metric: sensitivity_difference_between, method: betting, expect: holds}
      - {metric: sensitivity_difference_between, method: gaffke, expect: holds}
      - {metric: sensitivity_difference_between, method: bold, expect: holds}
      - {metric: sensitivity_difference_between, method: joint, expect: holds}
      - {metric: specificity_difference_between, method: betting, expect: holds}
      - {metric: specificity_difference_between, method: gaffke, expect: holds}
      - {metric: specificity_difference_between, method: bold, expect: holds}
      - {metric: specificity_difference_between, method: joint, expect: holds}
      - {metric: score_difference_between, method: betting, expect: holds}
      - {metric: score_difference_between, method: gaffke, expect: holds}
      - {metric: score_difference_between, method: bold, expect: holds}
      - {metric: score_difference_between, method: joint, expect: holds}
      - {metric: auc_difference_between, method: betting, expect: holds}
      - {metric: auc_difference_between, method: gaffke, expect: holds}
      - {metric: auc_difference_between, method: bold, expect: holds}
      - {metric: auc_difference_between, method: joint, expect: holds}
  - name: two-way
    about: New people on new cases, with rare and common harm, and with scores that are mostly 0 or the cap.
    world: readers
    replications: 500
    base: {cases: 30, gain: 1.5, score_ratio: 0.4, skew: 3}
    sweep:
      kinds: default
      design: [crossover, crossed]
      people: [5, 40]
      harmed: [0.03, 0.3]
    intervals:
      - {metric: accuracy_difference_in_general, method: two_way, expect: holds}
      - {metric: sensitivity_difference_in_general, method: two_way, expect: holds}
      - {metric: specificity_difference_in_general, method: two_way, expect: holds}
      - {metric: score_difference_in_general, method: two_way, expect: holds}
  - name: roe-metz
    about: Obuchowski-Rockette is near its level where people are alike. It has no guarantee, so nothing is expected.
    world: readers
    replications: 2000
    sweep:
      kinds: default
      design: [crossover]
      structure: [HH, HL, LH, LL]
      people: [5, 10]
    intervals:
      - {metric: accuracy_difference_in_general, method: obuchowski_rockette}
      - {metric: sensitivity_difference_in_general, method: obuchowski_rockette}
      - {metric: specificity_difference_in_general, method: obuchowski_rockette}
      - {metric: score_difference_in_general, method: obuchowski_rockette}
      - {metric: auc_difference_in_general, method: obuchowski_rockette}
  - name: roe-metz-many-cases
    about: With many cases and people who are alike, Obuchowski-Rockette holds.
    world: readers
    replications: 4000
    base: {cases: 200, separation: 0.75, structure: HL}
    sweep: {kinds: default, design: [crossover], people: [5]}
    intervals:
      - {metric: auc_difference_in_general, method: obuchowski_rockette, expect: holds}
  - name: harmed-readers
    about: The output drops one person in five to chance, and the approximate methods fail.
    world: readers
    replications: 2000
    base: {harmed: 0.2, gain: 0.3}
    sweep: {kinds: default, design: [crossover], people: [5, 10, 20, 60]}
    intervals:
      - {metric: auc_difference_in_general, method: obuchowski_rockette, expect: fails}
      - {metric: auc_difference, method: t, expect: fails}
      - {metric: score_difference, method: t, expect: fails}
  - name: keep-or-adopt
    about: People can only keep their answer or adopt the output, so each gain has half the usual range.
    world: team
    replications: 3000
    base: {keep_or_adopt: true, cases: 12, prevalence: 0.4}
    sweep:
      design: [before_after]
      kinds: [one_in_five, rare_harm, rubber_stamp]
      people: [3, 30]
      system_accuracy: [0.5, 0.9]
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
      - {metric: accuracy_difference, method: bold, expect: holds}
      - {metric: sensitivity_difference, method: betting, expect: holds}
      - {metric: sensitivity_difference, method: gaffke, expect: holds}
      - {metric: sensitivity_difference, method: bold, expect: holds}
      - {metric: specificity_difference, method: betting, expect: holds}
      - {metric: specificity_difference, method: gaffke, expect: holds}
      - {metric: specificity_difference, method: bold, expect: holds}
  - name: one-team
    about: One person or a team of ten decides cases that are drawn afresh for each study.
    world: team
    replications: 3000
    base: {suite: resampled, recruiting: in_proportion, cases: 100}
    sweep:
      design: [before_after, crossed]
      kinds: [one_in_five, rubber_stamp]
      people: [1, 10]
    intervals:
      - {metric: accuracy_difference_for_team, method: betting, minimum: 0, expect: holds}
      - {metric: accuracy_difference_for_team, method: bold, minimum: 0, expect: holds}
  - name: pairs
    about: Cases are dealt in pairs, as `assign` and `serve` deal them, and an odd one is left over.
    world: team
    replications: 3000
    base: {design: crossed, plan: pairs, suite: resampled, difficulty: 2}
    sweep:
      kinds: [one_in_five, rare_harm]
      people: [2, 12]
      cases: [3, 60]
    intervals:
      - {metric: accuracy_difference_in_study, method: tuned, expect: holds}
      - {metric: accuracy_difference_for_team, method: tuned, expect: holds}
  - name: pairs-by-class
    about: The same for one class of cases, of which a pair may have none, one or two.
    world: team
    replications: 3000
    base: {design: crossed, plan: pairs, suite: resampled, kinds: one_in_five, prevalence: 0.3}
    sweep: {people: [2, 12], cases: [40]}
    intervals:
      - {metric: sensitivity_difference_in_study, method: tuned, expect: holds}
      - {metric: sensitivity_difference_for_team, method: tuned, expect: holds}
      - {metric: specificity_difference_in_study, method: tuned, expect: holds}
      - {metric: specificity_difference_for_team, method: tuned, expect: holds}
  - name: pairs-scored
    about: The same for scores, whose stakes are tuned to smaller variances too.
    world: team
    replications: 3000
    base: {design: crossed, plan: pairs, suite: resampled, records: scores, kinds: one_in_five}
    sweep: {people: [8], cases: [10, 60], noise: [0.02, 0.3]}
    intervals:
      - {metric: score_difference_in_study, method: tuned, expect: holds}
      - {metric: score_difference_for_team, method: tuned, expect: holds}
  - name: search-pairs
    about: The worlds between those cells.
    world: team
    base: {design: crossed, plan: pairs, suite: resampled, kinds: one_in_five}
    search:
      people: {from: 2, to: 40}
      cases: {from: 2, to: 60}
      system_accuracy: {from: 0, to: 1}
      kinds.1.skill: {from: 0, to: 1}
      kinds.1.follow_right: {from: 0, to: 1}
      kinds.2.share: {from: 0.001, to: 0.9}
      difficulty: {from: 0, to: 4}
    budget: 20000
    intervals:
      - {metric: accuracy_difference_in_study, method: tuned, expect: holds}
      - {metric: accuracy_difference_for_team, method: tuned, expect: holds}
  - name: search
    about: The worlds between the cells above. A search that finds nothing proves nothing.
    sweep: {design: [crossed, before_after, between_people]}
    base: {kinds: one_in_five}
    search:
      people: {from: 2, to: 300}
      cases: {from: 2, to: 100}
      system_accuracy: {from: 0, to: 1}
      kinds.1.skill: {from: 0, to: 1}
      kinds.1.follow_right: {from: 0, to: 1}
      kinds.2.share: {from: 0.001, to: 0.9}
      kinds.2.skill: {from: 0.2, to: 1}
      kinds.2.follow_right: {from: 0, to: 1}
      kinds.2.follow_wrong: {from: 0, to: 1}
    budget: 100000
    intervals:
      - {metric: accuracy_difference, method: betting, expect: holds}
      - {metric: accuracy_difference, method: gaffke, expect: holds}
      - {metric: accuracy_difference, method: bold, expect: holds}
      - {metric: accuracy_difference_in_study, method: serfling, expect: holds}
      - {metric: accuracy_difference_between, method: joint, budget: 20000, expect: holds}
      - {metric: over_reliance_per_person, method: gaffke, expect: holds}
      - {metric: accuracy_difference, method: t, expect: fails}
  - name: search-new-cases
    about: The same, for the claims whose units are cases.
    world: team
    sweep: {design: [crossed, before_after]}
    base: {kinds: one_in_five, suite: resampled}
    search:
      people: {from: 2, to: 20}
      cases: {from: 4, to: 60}
      system_accuracy: {from: 0, to: 1}
      kinds.1.skill: {from: 0, to: 1}
      kinds.2.share: {from: 0.001, to: 0.9}
      difficulty: {from: 0, to: 4}
    budget: 20000
    intervals:
      - {metric: accuracy_difference_for_team, method: betting, expect: holds}
      - {metric: accuracy_difference_for_team, method: bold, expect: holds}
      - {metric: accuracy_difference_in_general, method: two_way, budget: 5000, expect: holds}
