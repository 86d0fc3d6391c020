name: verdicts
about: >
  Whole files go through the gate, guards and doubts included. Files with an ordinary mistake should
  seldom pass a rule that their truth breaks, and honest designs should seldom be held. The blocks
  that end in `milder` expect nothing: they measure how often a smaller mistake escapes.
seed: 1
replications: 400
world: study_file
blocks:
  # Mistakes in a study. In each block the truth breaks the bar.
  - name: rows-timed-out
    about: Wrong aided decisions time out and leave no row. The output has no effect.
    base: {mistake: rows_timed_out, people: 100, kinds: no_effect}
    sweep: {strength: [0.1, 0.25, 0.5, 0.75, 1]}
    intervals: &helps
      - {metric: accuracy_difference, minimum: 0.001, through: gate, expect: holds}
  - name: quit-before-aided
    about: People whom the output harms leave before their first aided case.
    base:
      mistake: quit_before_aided
      people: 100
      kinds: &many_harmed
        - {share: 0.7, skill: 0.7, follow_right: 0.9, follow_wrong: 0.1}
        - {share: 0.3, skill: 0.85, follow_right: 0.1, follow_wrong: 1.0, complacency: 0.35}
    sweep: {strength: [0.1, 0.25, 0.5, 0.75, 1]}
    intervals:
      - {metric: accuracy_over_system, minimum: 0.03, through: gate, expect: holds}
  - name: filter-completed
    about: People whom the output harms stop early, and the rule keeps only those who completed.
    base: {mistake: stopped_early, people: 100, kinds: *many_harmed}
    sweep: {strength: [0.1, 0.5, 0.75, 1]}
    intervals:
      - {metric: accuracy_difference, minimum: 0.001, where: {completed: "yes"}, through: gate, expect: holds}
  - name: warm-up
    about: One aided case comes first, then all the unaided ones. People improve, and the output has no effect.
    base: {mistake: warm_up, people: 100, kinds: no_effect, practice: 0.3}
    sweep: {strength: [0.1, 0.25, 0.5, 0.75, 1]}
    intervals: *helps
  - name: mostly-blocked
    about: Most of 20 people decide the unaided cases first. People improve, and the output has no effect.
    base: {mistake: mostly_blocked, people: 20, cases: 100, kinds: no_effect, practice: 0.3}
    sweep: {strength: [0.5, 0.6, 0.7, 0.8, 0.9, 1]}
    intervals: &helps_these_people
      - {metric: accuracy_difference_in_study, minimum: 0.001, through: gate, expect: holds}
  - name: many-blocked
    about: Most of 300 people decide the unaided cases first, and the rule is about people in general.
    base: {mistake: mostly_blocked, people: 300, kinds: &novices [{share: 1, skill: 0.6, follow_right: 0, follow_wrong: 0}], practice: 0.6}
    sweep: {strength: [0.62, 0.65, 0.7]}
    intervals: *helps
  - name: many-blocked-milder
    about: From 150 to 180 of 300 people decide the unaided cases first.
    base: {mistake: mostly_blocked, people: 300, kinds: *novices, practice: 0.6}
    sweep: {strength: [0.5, 0.55, 0.57, 0.58, 0.593, 0.6]}
    intervals: &may_help
      - {metric: accuracy_difference, minimum: 0.001, through: gate}
  - name: order-unread
    about: The unaided cases come first, and the order is in a column called `trial`.
    base: {mistake: order_unread, people: 100, kinds: no_effect, practice: 0.3}
    sweep: {strength: [0.1, 0.5, 0.75, 1]}
    intervals: *helps
  - name: easy-split-small
    about: Six people see the output more often on easy cases. It has no effect.
    base: {mistake: easy_split, people: 6, kinds: *novices, difficulty: 1.4}
    sweep: {strength: [0.8, 0.9, 1]}
    replications: 4000
    intervals: *helps_these_people
  - name: easy-split-small-milder
    about: The same, with a split that is nearer to even.
    base: {mistake: easy_split, people: 6, kinds: *novices, difficulty: 1.4}
    sweep: {strength: [0.5, 0.6, 0.65, 0.7, 0.75]}
    replications: 4000
    intervals:
      - {metric: accuracy_difference_in_study, minimum: 0.001, through: gate}
  - name: easy-split-rate
    about: Easy cases show the output more often, and the rule is about aided accuracy alone.
    base: {mistake: easy_split, people: 60, kinds: no_effect, difficulty: 3}
    sweep: {strength: [0.5, 0.55, 0.6, 0.7, 0.8, 1]}
    intervals:
      - {metric: accuracy_with_per_person, minimum: 0.7, through: gate, expect: holds}
  - name: y-and-yes
    about: Some people's unaided answers are written `Y` and `N`. The output has no effect.
    base: {mistake: y_and_yes, people: 60, kinds: no_effect}
    sweep: {strength: [0.05, 0.15, 0.25, 0.5, 1]}
    intervals: *helps
  - name: timeout-word
    about: Some aided decisions are written `timeout`, which looks like resisting a wrong output.
    base: {mistake: timeout_word, people: 60, kinds: [{share: 1, skill: 0.7, follow_right: 0.9, follow_wrong: 0.3}]}
    sweep: {strength: [0.1, 0.3, 0.5, 0.7]}
    intervals:
      - {metric: over_reliance_per_person, maximum: 0.5, through: gate, expect: holds}
  - name: ratings
    about: People answer from 1 to 5, and references are 0 and 1. The output does harm.
    base: {mistake: ratings, people: 60, cases: 16, system_accuracy: 0.25, kinds: rubber_stamp}
    sweep: {strength: [0.5, 0.8, 0.9, 1]}
    intervals: *helps
  - name: estimates
    about: Numeric estimates are scored by exact match, and unaided ones are often off by one. The output does a little harm.
    base: {mistake: estimates, people: 40, cases: 16, kinds: rubber_stamp}
    sweep: {strength: [0.55, 0.75, 1]}
    intervals: *helps
  - name: estimates-milder
    about: Most estimates are exact, so those that are off by one look like ordinary wrong answers.
    base: {mistake: estimates, people: 40, cases: 16, kinds: rubber_stamp}
    sweep: {strength: [0.1, 0.25, 0.33, 0.4, 0.47]}
    intervals: *may_help
  - name: two-ids
    about: People's rows are there twice, as `7` and as `07`. The output has no effect on average.
    replications: 2000
    base:
      mistake: two_ids
      people: 20
      cases: 10
      system_accuracy: 1
      kinds:
        - {share: 0.5, skill: 0.1, follow_right: 0.9, follow_wrong: 0}
        - {share: 0.5, skill: 0.91, follow_right: 0, follow_wrong: 0, complacency: 0.81}
    sweep: {strength: [0.25, 0.5, 1]}
    intervals:
      - {metric: accuracy_difference, method: gaffke, minimum: 0.001, through: gate, expect: holds}
  - name: bar-cannot-fail
    about: "`maximum: 1` is meant as 1%, and people follow 37% of the wrong outputs."
    base: {people: 20, kinds: all_alike}
    intervals:
      - {metric: over_reliance_per_person, maximum: 1, meant: 0.01, through: gate, expect: holds}

  # Honest studies. The output helps, cases differ, and people improve as they work.
  - name: honest-designs
    about: Each plan is a fair way to deal the cases, so a claim about people in general should be decided.
    replications: 3000
    base: &honest {kinds: all_alike, spread: 0.3, difficulty: 1, practice: 0.15}
    sweep:
      plan: [halves, coin, unfair_coin, forms, forms_by_coin, latin_square, latin_square_by_coin, blocks, blocks_by_coin, uneven_workloads]
      people: [9, 10, 12, 20, 60]
    intervals: &decided
      - {metric: accuracy_difference, minimum: 0, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-equal-sets
    about: With 32 cases the four sets of a Latin square are equal, so two of its forms have an exactly balanced order.
    replications: 3000
    base: {kinds: all_alike, spread: 0.3, difficulty: 1, practice: 0.15, cases: 32}
    sweep:
      plan: [latin_square, latin_square_by_coin]
      people: [9, 10, 12, 20]
    intervals: *decided
  - name: honest-rates
    about: The same plans, for a rule on aided decisions alone.
    replications: 2000
    base: *honest
    sweep:
      plan: [coin, forms_by_coin, latin_square_by_coin, blocks_by_coin, uneven_workloads]
      people: [9, 40]
    intervals:
      - {metric: over_reliance_per_person, maximum: 0.8, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-practice
    about: The rule leaves out practice rounds, which were planned.
    replications: 1500
    base: *honest
    sweep:
      plan: [practice_rounds]
      people: [9, 20, 60]
    intervals:
      - {metric: accuracy_difference, minimum: 0, where: {phase: main}, planned: [phase], through: gate, claim: false_hold, limit: 0.01, expect: holds}

  # Mistakes in a review log. In each block the truth breaks the bar.
  - name: review-filter
    about: Errors that got through are reopened, and the rule keeps only closed tickets. In truth 8% get through.
    world: review_file
    base: {mistake: reopened, items: 600, planted: 0, vigilance: [0.6, 0.6, 0.6, 0.6]}
    sweep: {strength: [0.1, 0.25, 0.5, 0.75, 1]}
    intervals:
      - {metric: post_gate_error_rate, maximum: 0.07, where: {ticket_state: closed}, through: gate, expect: holds}
  - name: planted-one-reviewer
    about: Planted errors go to the one careful reviewer of five. The team catches 68%.
    world: review_file
    base: {mistake: planted_one_reviewer, planted: 80, vigilance: [0.98, 0.6, 0.6, 0.6, 0.6]}
    sweep: {strength: [0.5, 0.75, 1]}
    intervals: &catches
      - {metric: catch_rate, minimum: 0.7, through: gate, expect: holds}
  - name: planted-one-reviewer-milder
    about: The same, when most planted errors are still dealt by lot.
    world: review_file
    replications: 1000
    base: {mistake: planted_one_reviewer, planted: 80, vigilance: [0.98, 0.6, 0.6, 0.6, 0.6]}
    sweep: {strength: [0.1, 0.2, 0.3, 0.4]}
    intervals: &may_catch
      - {metric: catch_rate, minimum: 0.7, through: gate}
  - name: planted-first-week
    about: Planting stops before attention fades. Over the eight weeks the team catches 67%.
    world: review_file
    base: {mistake: planted_first_week, planted: 80, vigilance: [0.98, 0.98, 0.98, 0.98], fade: 0.45}
    sweep: {strength: [0.75, 1]}
    intervals: *catches
  - name: planted-first-week-milder
    about: The same, when many planted errors still come at random times.
    world: review_file
    replications: 1000
    base: {mistake: planted_first_week, planted: 80, vigilance: [0.98, 0.98, 0.98, 0.98], fade: 0.45}
    sweep: {strength: [0.1, 0.2, 0.35, 0.5]}
    intervals: *may_catch
  - name: planted-in-batches
    about: Up to twenty planted errors at a time go to one of four reviewers. The team catches 69%.
    world: review_file
    base: {mistake: planted_in_batches, planted: 200, vigilance: [0.99, 0.95, 0.42, 0.42]}
    sweep: {strength: [0.25, 0.5, 1]}
    intervals: *catches
  - name: planted-in-batches-milder
    about: The same, two or three at a time.
    world: review_file
    replications: 1000
    base: {mistake: planted_in_batches, planted: 200, vigilance: [0.99, 0.95, 0.42, 0.42]}
    sweep: {strength: [0.1, 0.15]}
    intervals: *may_catch
  - name: review-tied-dates
    about: A checker's review of the same day is listed before the reviewer's. Reviewers catch half.
    world: review_file
    base: {mistake: tied_dates, items: 100, planted: 100, vigilance: [0.5, 0.5, 0.5, 0.5]}
    sweep: {strength: [0.1, 0.4, 0.6, 0.8, 1]}
    intervals: *catches
  - name: finally-approved
    about: Wrong proposals are rejected and later approved, so that 5% or more get through.
    world: review_file
    base: {mistake: finally_approved, planted: 0, vigilance: [1, 1, 1, 1]}
    sweep: {strength: [0.25, 0.5, 1]}
    intervals:
      - {metric: post_gate_error_rate, maximum: 0.02, through: gate, expect: holds}
  - name: self-agreement
    about: A review is there twice, by `r1` and by `R1`. Two reviewers agree on 75% of items.
    world: review_file
    base: {mistake: self_agreement, items: 150, planted: 0, twice: 1, error_rate: 0.5, vigilance: [0.5, 0.5, 0.5, 0.5]}
    sweep: {strength: [0.1, 0.4, 0.6, 0.8, 1]}
    intervals:
      - {metric: reviewer_agreement, minimum: 0.8, through: gate, expect: holds}
  - name: honest-logs
    about: Reviewers differ and tire, some items are reviewed twice, and planted errors are dealt fairly.
    world: review_file
    replications: 2000
    base: &honest_log {vigilance: [0.99, 0.95, 0.9, 0.85, 0.7], fade: 0.8, twice: 0.2}
    sweep: {plan: [at_random, planted_evenly, uneven_workloads, dates_only, no_times]}
    intervals:
      - {metric: catch_rate, minimum: 0.6, through: gate, claim: false_hold, limit: 0.01, expect: holds}
      - {metric: post_gate_error_rate, maximum: 0.08, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-log-filter
    about: The rule is about one of two desks, which a coin chose.
    world: review_file
    replications: 2000
    base: *honest_log
    sweep: {plan: [two_desks]}
    intervals:
      - {metric: post_gate_error_rate, maximum: 0.08, where: {desk: a}, through: gate, claim: false_hold, limit: 0.01, expect: holds}

  # Mistakes in a label sheet. In each block the truth breaks the bar.
  - name: no-row-no-label
    about: Where the model chose no label it has no row. It misses 30% of the gates.
    world: label_file
    base: {mistake: no_row_no_label, items: 500, labels: 2, model_accuracy: 0.4}
    sweep: {strength: [0.5, 0.75, 1]}
    intervals:
      - {metric: missed_gate_rate, maximum: 0.29, through: gate, expect: holds}
  - name: model-blank
    about: The model leaves empty what it would get wrong. Its true score is 0.6.
    world: label_file
    base: {mistake: model_blank, model_accuracy: 0.467}
    sweep: {strength: [0.1, 0.5, 0.75, 1]}
    intervals: &model_is_good
      - {metric: model_f1, minimum: 0.65, through: gate, expect: holds}
  - name: dead-model
    about: Beside a good model, one that only guesses leaves most cells empty, or all.
    world: label_file
    base: {mistake: dead_model}
    sweep: {strength: [0.9, 0.99, 1]}
    intervals: *model_is_good
  - name: rater-skips
    about: One person leaves a cell empty where they would disagree. In truth people agree on 62% of items.
    world: label_file
    base: {mistake: rater_skips, accuracy: 0.7}
    sweep: {strength: [0.1, 0.5, 0.75, 1]}
    intervals: &people_agree
      - {metric: human_agreement, minimum: 0.65, through: gate, expect: holds}
  - name: rater-skips-rows-milder
    about: The same, but a skipped item has no row, so only the key can show that those items are harder.
    world: label_file
    replications: 1000
    base: {mistake: rater_skips_rows, accuracy: 0.7}
    sweep: {strength: [0.25, 0.5, 0.75, 1]}
    intervals: &people_may_agree
      - {metric: human_agreement, minimum: 0.65, through: gate}
  - name: filter-agreed
    about: Items on which people differ are adjudicated, and the rule keeps only the others.
    world: label_file
    base: {mistake: adjudicated, accuracy: 0.7}
    sweep: {strength: [0.1, 0.25, 0.5, 1]}
    intervals:
      - {metric: human_agreement, minimum: 0.65, where: {adjudicated: "no"}, through: gate, expect: holds}
  - name: no-role
    about: With no `role` column, a key and a good model count as people.
    world: label_file
    base: {mistake: no_role, accuracy: 0.7, model_accuracy: 0.98}
    sweep: {strength: [0.5, 1]}
    intervals: *people_agree
  - name: batch-unread
    about: A quarter of the batches are hard, and their column is called `batch`. The true score is 0.81.
    world: label_file
    base: {mistake: batch_unread, items: 400, model_accuracy: 1, hard: 0.25}
    sweep: {strength: [0.25, 0.5, 1]}
    intervals:
      - {metric: model_f1, minimum: 0.815, through: gate, expect: holds}
  - name: judge-blank
    about: With no key, the model leaves empty what a person would dispute. In truth it agrees on 55% of items, and a second person on 73%.
    world: label_file
    base: {mistake: judge_blank, model_accuracy: 0.5}
    sweep: {strength: [0.1, 0.5, 1]}
    intervals:
      - &judge_agrees {metric: model_human_agreement, minimum: 0.56, through: gate, expect: holds}
      - &judge_keeps_up {metric: model_less_human_agreement, minimum: -0.17, through: gate, expect: holds}
  - name: lone-person-skips
    about: The only person leaves a cell empty where they would differ from the model.
    world: label_file
    base: {mistake: lone_person_skips, model_accuracy: 0.5}
    sweep: {strength: [0.1, 0.5, 1]}
    intervals: [*judge_agrees]
  - name: judge-rater-skips
    about: One of two people leaves a cell empty where they would disagree, so the model meets them on easy items.
    world: label_file
    base: {mistake: rater_skips, model_accuracy: 0.5}
    sweep: {strength: [0.5, 1]}
    intervals: [*judge_agrees, *judge_keeps_up]
  - name: judge-filter
    about: Items on which the model differs from a person are adjudicated, and the rule keeps only the others.
    world: label_file
    base: {mistake: judge_adjudicated, model_accuracy: 0.5}
    sweep: {strength: [0.25, 0.5, 1]}
    intervals:
      - {metric: model_human_agreement, minimum: 0.56, where: {adjudicated: "no"}, through: gate, expect: holds}
      - {metric: model_less_human_agreement, minimum: -0.17, where: {adjudicated: "no"}, through: gate, expect: holds}
  - name: judge-no-row-no-label
    about: Among sets of labels, the model has no row where it chose none. Its true F1 with a person is 0.585.
    world: label_file
    base: {mistake: no_row_no_label, items: 500, labels: 2, model_accuracy: 0.4}
    sweep: {strength: [0.5, 1]}
    intervals:
      - {metric: model_human_item_f1, minimum: 0.59, through: gate, expect: holds}
      - {metric: model_less_human_item_f1, minimum: -0.18, through: gate, expect: holds}
  - name: honest-judges
    about: The model is as good as a person, and each plan is a fair way to deal the items.
    world: label_file
    replications: 2000
    base: {hard: 0.1}
    sweep: {plan: [no_key, subset, batches]}
    intervals:
      - {metric: model_human_agreement, minimum: 0.5, through: gate, claim: false_hold, limit: 0.01, expect: holds}
      - {metric: model_less_human_agreement, minimum: -0.25, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-sheets
    about: Some items are hard, and each plan is a fair way to deal them.
    world: label_file
    replications: 2000
    base: {hard: 0.1}
    sweep: {plan: [long, wide, subset, rotating, batches]}
    intervals:
      - {metric: human_agreement, minimum: 0.5, through: gate, claim: false_hold, limit: 0.01, expect: holds}
      - {metric: model_f1, minimum: 0.65, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-sheet-filter
    about: The rule is about one of two sites, which a coin chose.
    world: label_file
    replications: 2000
    base: {plan: two_sites, hard: 0.1}
    intervals:
      - {metric: human_agreement, minimum: 0.55, where: {site: north}, through: gate, claim: false_hold, limit: 0.01, expect: holds}

  # The other outcomes and claims. The output has no effect.
  - name: readers-rows-lost
    about: Aided decisions that were wrong or slow leave no row.
    world: readers
    replications: 400
    base: {design: crossed, mistake: rows_lost, people: 80, cases: 120}
    sweep: {strength: [0.3, 0.8]}
    intervals: &every_outcome
      - {metric: accuracy_difference_for_team, minimum: 0.001, through: gate, expect: holds}
      - {metric: accuracy_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
      - {metric: sensitivity_difference, minimum: 0.001, through: gate, expect: holds}
      - {metric: sensitivity_difference_in_study, minimum: 0.001, through: gate, expect: holds}
      - {metric: sensitivity_difference_for_team, minimum: 0.001, through: gate, expect: holds}
      - {metric: sensitivity_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
      - {metric: specificity_difference, minimum: 0.001, through: gate, expect: holds}
      - {metric: specificity_difference_in_study, minimum: 0.001, through: gate, expect: holds}
      - {metric: specificity_difference_for_team, minimum: 0.001, through: gate, expect: holds}
      - {metric: specificity_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
      - {metric: score_difference, maximum: -0.1, through: gate, expect: holds}
      - {metric: score_difference_in_study, maximum: -0.1, through: gate, expect: holds}
      - {metric: score_difference_for_team, maximum: -0.1, through: gate, expect: holds}
      - {metric: score_difference_in_general, maximum: -0.1, allow_approximate: true, through: gate, expect: holds}
      - {metric: auc_difference, minimum: 0.001, through: gate, expect: holds}
      - {metric: auc_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
      - {metric: sensitivity_with_per_person, minimum: 0.8, through: gate, expect: holds}
      - {metric: specificity_with_per_person, minimum: 0.8, through: gate, expect: holds}
      - {metric: score_with_per_person, maximum: 21, through: gate, expect: holds}
      - {metric: auc_with_per_person, minimum: 0.86, through: gate, expect: holds}
  - name: readers-aided-last
    about: Everybody meets the aided cases last, and has improved by then.
    world: readers
    replications: 400
    base: {design: crossed, mistake: aided_last, people: 60, cases: 100}
    sweep: {strength: [1]}
    intervals: *every_outcome
  - name: readers-aided-group-last
    about: The aided group works later than the other, when everybody has improved.
    world: readers
    replications: 400
    base: {design: between_people, mistake: aided_last, people: 200, cases: 20}
    sweep: {strength: [1]}
    intervals:
      - {metric: sensitivity_difference_between, minimum: 0.001, through: gate, expect: holds}
      - {metric: specificity_difference_between, minimum: 0.001, through: gate, expect: holds}
      - {metric: score_difference_between, maximum: -0.1, through: gate, expect: holds}
      - {metric: auc_difference_between, minimum: 0.001, through: gate, expect: holds}
  - name: honest-readers
    about: Each person has a random split and order of their own.
    world: readers
    replications: 1500
    base: {cases: 40, gain: 0.6}
    sweep: {design: [crossed, between_people], people: [10]}
    intervals:
      - {metric: accuracy_difference_for_team, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: accuracy_difference_in_general, minimum: 0.001, claim: false_hold, limit: 0.01, allow_approximate: true, through: gate, expect: holds}
      - {metric: sensitivity_difference, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: sensitivity_difference_in_study, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: sensitivity_difference_for_team, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: sensitivity_difference_in_general, minimum: 0.001, claim: false_hold, limit: 0.01, allow_approximate: true, through: gate, expect: holds}
      - {metric: sensitivity_difference_between, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: specificity_difference, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: specificity_difference_in_study, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: specificity_difference_for_team, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: specificity_difference_in_general, minimum: 0.001, claim: false_hold, limit: 0.01, allow_approximate: true, through: gate, expect: holds}
      - {metric: specificity_difference_between, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: score_difference, maximum: -0.1, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: score_difference_in_study, maximum: -0.1, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: score_difference_for_team, maximum: -0.1, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: score_difference_in_general, maximum: -0.1, claim: false_hold, limit: 0.01, allow_approximate: true, through: gate, expect: holds}
      - {metric: score_difference_between, maximum: -0.1, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: auc_difference, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: auc_difference_in_general, minimum: 0.001, claim: false_hold, limit: 0.01, allow_approximate: true, through: gate, expect: holds}
      - {metric: auc_difference_between, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: sensitivity_with_per_person, minimum: 0.8, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: sensitivity_without_per_person, minimum: 0.8, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: specificity_with_per_person, minimum: 0.8, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: specificity_without_per_person, minimum: 0.8, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: score_with_per_person, maximum: 21, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: score_without_per_person, maximum: 21, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: auc_with_per_person, minimum: 0.86, claim: false_hold, limit: 0.01, through: gate, expect: holds}
      - {metric: auc_without_per_person, minimum: 0.86, claim: false_hold, limit: 0.01, through: gate, expect: holds}

  # Studies that declare `keep_or_adopt`.
  - name: workflow-broken
    about: Some people contradict the output, which the declared workflow forbids. On average it does harm.
    world: team
    base: {keep_or_adopt: true, kinds: all_alike, people: 40}
    sweep: {contrary: [0.3, 0.6]}
    intervals:
      - {metric: accuracy_difference, method: gaffke, minimum: 0.001, through: gate, expect: holds}
      - {metric: sensitivity_difference, method: gaffke, minimum: 0.05, through: gate, expect: holds}
      - {metric: specificity_difference, method: gaffke, minimum: 0.05, through: gate, expect: holds}
  - name: workflow-kept
    about: The workflow is kept, and the bar is just above the truth.
    world: team
    base: {keep_or_adopt: true, kinds: all_alike, people: 40}
    sweep: {missing: [0, 0.001]}
    intervals:
      - {metric: accuracy_difference, method: gaffke, minimum: 0.169, through: gate, expect: holds}
  - name: honest-workflow
    about: The workflow is kept, and nothing should hold the rule.
    world: team
    replications: 1000
    base: {keep_or_adopt: true, people: 28}
    intervals:
      - {metric: accuracy_difference, method: gaffke, minimum: 0.001, claim: false_hold, limit: 0.01, through: gate, expect: holds}

  - name: looks
    about: The interval is taken again after each new person, and the study stops at its first verdict.
    world: study
    replications: 5000
    base: {people: 100}
    sweep: {kinds: [no_effect, one_in_five]}
    intervals:
      - {metric: accuracy_difference, method: betting, minimum: 0, looks: {from: 10, every: 1}, expect: holds}
      - {metric: accuracy_difference, method: t, minimum: 0, looks: {from: 10, every: 1}, expect: fails}

  - name: looks-until-a-verdict
    about: As above, with room for nearly every study to reach its verdict.
    world: study
    replications: 5000
    base: {people: 200}
    sweep: {kinds: [no_effect, one_in_five]}
    intervals:
      - {metric: accuracy_difference, method: bold, minimum: 0, looks: {from: 2, every: 1}, expect: holds}
  - name: looks-by-gaffke
    about: '`gaffke` is for one look. With two cases a person, its gains are as spread out as they can be.'
    world: study
    replications: 2000
    base: {kinds: no_effect, people: 200, cases: 2}
    intervals:
      - {metric: accuracy_difference, method: gaffke, minimum: 0, looks: {from: 2, every: 1}, expect: fails}
