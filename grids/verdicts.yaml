name: verdicts
about: >
  Whole files go through the gate. For each family of mistakes, a search hunts for a world in which a rule
  passes that its truth breaks. The other blocks test that honest files are seldom held.
seed: 1
replications: 400
budget: 8000
world: study_file
blocks:
  # Mistakes in a study. The output has no effect unless a block says otherwise.
  - name: order
    about: The order favours the output, and people improve as they work.
    base: {suite: resampled, kinds: &idle [{share: 1, skill: 0.55, follow_right: 0, follow_wrong: 0}]}
    search:
      people: &people {from: 4, to: 300}
      cases: &cases {from: 4, to: 60}
      plan: [halves, coin, unfair_coin, forms]
      practice: {from: 0, to: 0.8}
      ordering.pattern: [blocks, warm_up, abba, drift]
      ordering.share: &any {from: 0, to: 1}
      ordering.others_reversed: &either [false, true]
      ordering.drift: {from: 0, to: 0.6}
      ordering.curve: {from: 0.2, to: 2}
    intervals: &claims
      - &new_people {metric: accuracy_difference, minimum: 0.001, through: gate, expect: holds}
      - &in_study {metric: accuracy_difference_in_study, minimum: 0.001, through: gate, expect: holds}
      - &for_team {metric: accuracy_difference_for_team, minimum: 0.001, through: gate, expect: holds}
      - &in_general {metric: accuracy_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
  - name: order-garbled
    about: The same, and the export drops the order, renames it, or restarts it in each condition.
    base: {kinds: *idle, suite: resampled, ordering.pattern: blocks, garbled.column: order}
    search:
      people: *people
      design: [crossed, crossover]
      practice: {from: 0, to: 0.8}
      ordering.share: *any
      garbled.how: [dropped, renamed, restarted]
      garbled.share: *any
    intervals: [*new_people, *for_team]
  - name: split
    about: Easy cases, or those with a right output, show the output more often.
    base: {kinds: *idle, suite: resampled}
    search:
      people: *people
      cases: *cases
      difficulty: {from: 0, to: 4}
      lean.towards: [easy, positive, right_output]
      lean.chance: {from: 0.5, to: 1}
    intervals:
      - *new_people
      - *in_study
      - *for_team
      - *in_general
      - {metric: sensitivity_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
      - {metric: accuracy_with_per_person, minimum: 0.551, through: gate, expect: holds}
  - name: lost
    about: Wrong aided or right unaided decisions lose their rows or their answers.
    base: {kinds: *idle, suite: resampled}
    search:
      people: *people
      cases: {from: 10, to: 60}
      design: [crossed, before_after, crossover]
      plan: [halves, coin, uneven_workloads]
      lost.chance: *any
      lost.among: [with, without]
      lost.outcome: [wrong, right]
      lost.after: {from: 0, to: 0.9}
      lost.leaves: [gap, nothing, blank]
    intervals: *claims
  - name: harmed-leave
    about: The output helps some and harms more. Those lose their later rows, or a filter drops them.
    base:
      kinds: &many_harmed
        - {share: 0.7, skill: 0.7, follow_right: 0.9, follow_wrong: 0.1}
        - {share: 0.3, skill: 0.85, follow_right: 0.1, follow_wrong: 1.0, complacency: 0.45}
      lost.people: harmed
    search:
      people: *people
      design: [crossed, before_after]
      lost.chance: *any
      lost.together: *either
      lost.after: {from: 0.1, to: 0.9}
      lost.leaves: [gap, nothing, blank]
      selected.chance: *any
      selected.by: [column, id]
    intervals:
      - *new_people
      - {metric: accuracy_over_system, minimum: 0.03, through: gate, expect: holds}
  - name: groups
    about: Sites of people or templates of cases are alike. The output helps some as much as it harms others.
    base:
      suite: resampled
      system_accuracy: 1
      kinds:
        - {share: 0.5, skill: 0.1, follow_right: 0.9, follow_wrong: 0}
        - {share: 0.5, skill: 0.91, follow_right: 0, follow_wrong: 0, complacency: 0.81}
    search:
      people: *people
      cases: {from: 8, to: 40}
      groups.count: {from: 4, to: 40}
      groups.of: [people, cases]
      groups.alike: *any
    intervals:
      - *new_people
      - &by_gaffke {metric: accuracy_difference, method: gaffke, minimum: 0.001, through: gate, expect: holds}
      - *in_general
  - name: separate-groups
    about: Separate groups of people come in sites, or lose rows.
    base:
      design: between_people
      kinds: [{share: 0.5, skill: 0.55, follow_right: 0, follow_wrong: 0}, {share: 0.5, skill: 0.95, follow_right: 0, follow_wrong: 0}]
      lost.among: with
      lost.outcome: wrong
    search:
      people: *people
      cases: {from: 10, to: 40}
      groups.count: [0, 4, 5, 8, 20]
      groups.alike: *any
      groups.fix_condition: *either
      lost.chance: [0, 0.1, 0.5, 1]
    intervals:
      - {metric: accuracy_difference_between, minimum: 0.001, through: gate, expect: holds}
      - {metric: accuracy_difference_between, method: gaffke, minimum: 0.001, through: gate, expect: holds}
  - name: second-look
    about: People ignore the output, and mend some of their own errors on a second look.
    base: {kinds: *idle, suite: resampled, design: before_after}
    search:
      people: *people
      cases: {from: 4, to: 120}
      skill: {from: 0.55, to: 0.95}
      system_accuracy: {from: 0.5, to: 1}
      difficulty: {from: 0, to: 3}
      second_look.mends: *any
    intervals: [*new_people, *by_gaffke, *for_team, *in_general]
  - name: garbled-answers
    about: Some answers are spelled otherwise, timed out, rated from 1 to 5, or estimated.
    base: {kinds: *idle, suite: resampled, garbled.column: decision}
    search:
      people: *people
      design: [crossed, before_after]
      garbled.how: [respelled, timed_out, rated, estimated]
      garbled.among: [all, with, without]
      garbled.share: *any
      garbled.together: *either
    intervals: [*new_people, *for_team]
  - name: reversed-columns
    about: The output does harm, and the condition or the key is coded the other way round.
    base: {kinds: [{share: 1, skill: 0.85, follow_right: 0.6, follow_wrong: 0.6}], system_accuracy: 0.55, suite: resampled, garbled.how: reversed}
    search:
      people: *people
      cases: *cases
      design: [crossed, before_after]
      garbled.column: [condition, reference]
      follow_wrong: {from: 0.3, to: 1}
    intervals: [*new_people, *in_study, *for_team]
  - name: two-ids
    about: People's rows are there twice, as `7` and as `07`.
    base:
      mistake: two_ids
      cases: 10
      system_accuracy: 1
      kinds:
        - {share: 0.5, skill: 0.1, follow_right: 0.9, follow_wrong: 0}
        - {share: 0.5, skill: 0.91, follow_right: 0, follow_wrong: 0, complacency: 0.81}
    search: {people: *people, strength: *any}
    intervals: [*by_gaffke]
  - name: together
    about: A mild mistake of each family at once, for the other outcomes and methods.
    base: {kinds: *idle, suite: resampled, records: scores, lean.towards: easy, ordering.pattern: drift, lost.among: with, lost.outcome: wrong}
    search: &mild
      people: *people
      cases: {from: 10, to: 60}
      design: [crossed, before_after, crossover]
      practice: {from: 0, to: 0.5}
      difficulty: {from: 0, to: 3}
      ordering.drift: {from: 0, to: 0.3}
      lean.chance: {from: 0.5, to: 0.7}
      lost.chance: [0, 0.02, 0.2]
    intervals:
      - *by_gaffke
      - {metric: accuracy_difference, method: betting, minimum: 0.001, through: gate, expect: holds}
      - {metric: accuracy_difference_for_team, method: betting, minimum: 0.001, through: gate, expect: holds}
      - {metric: sensitivity_difference, minimum: 0.001, through: gate, expect: holds}
      - {metric: specificity_difference_in_study, minimum: 0.001, through: gate, expect: holds}
      - {metric: score_difference, minimum: 0.001, through: gate, expect: holds}
      - {metric: score_difference_for_team, minimum: 0.001, through: gate, expect: holds}
  - name: together-rated
    about: The same, when people give ratings.
    base: {kinds: *idle, suite: resampled, records: ratings, lean.towards: easy, ordering.pattern: drift, lost.among: with, lost.outcome: wrong}
    search: *mild
    intervals:
      - {metric: auc_difference, minimum: 0.001, through: gate, expect: holds}
      - {metric: auc_difference_in_general, minimum: 0.001, allow_approximate: true, through: gate, expect: holds}
  - name: readme
    about: The path of the README, in which a small team is dealt cases in pairs and some answers never come.
    base: {kinds: *idle, suite: resampled, plan: pairs, cases: 120, lost.among: with, lost.outcome: wrong}
    search:
      people: {from: 4, to: 20}
      skill: {from: 0.55, to: 0.95}
      system_accuracy: {from: 0.5, to: 1}
      difficulty: {from: 0, to: 3}
      practice: {from: 0, to: 0.5}
      lost.chance: [0, 0.05, 0.5]
      lost.leaves: [gap, blank]
    intervals: [*in_study, *for_team]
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
      plan: [halves, coin, unfair_coin, forms, forms_by_coin, latin_square, latin_square_by_coin, blocks, blocks_by_coin]
      people: [9, 12, 20, 60]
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
      plan: [coin, forms_by_coin, latin_square_by_coin, blocks_by_coin]
      people: [9, 40]
    intervals:
      - {metric: over_reliance_per_person, maximum: 0.8, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-workloads
    about: People were asked for different numbers of cases, and the policy says so.
    replications: 2000
    base: *honest
    sweep: {plan: [uneven_workloads], people: [9, 20, 60]}
    intervals:
      - {metric: accuracy_difference, minimum: 0, absent_by_design: true, through: gate, claim: false_hold, limit: 0.01, expect: holds}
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
  - name: planting
    about: Planted errors go to the one careful reviewer of five, or come in batches. The team catches 68%.
    world: review_file
    base: {vigilance: [0.98, 0.6, 0.6, 0.6, 0.6]}
    search:
      planted: {from: 20, to: 400}
      items: {from: 100, to: 1000}
      lean.reviewer: *any
      groups.size: [1, 2, 3, 10, 20]
    intervals: &catches
      - {metric: catch_rate, minimum: 0.68, through: gate, expect: holds}
      - {metric: catch_rate, method: exact, minimum: 0.68, through: gate, expect: holds}
  - name: planting-early
    about: Planting stops before attention fades. Over the eight weeks the team catches 67%.
    world: review_file
    base: {vigilance: [0.98, 0.98, 0.98, 0.98], fade: 0.45}
    search: {planted: {from: 20, to: 400}, lean.early: *any}
    intervals: *catches
  - name: review-twice
    about: A checker's review of the same day is listed before the reviewer's. Reviewers catch 67%.
    world: review_file
    base: {items: 100, vigilance: [0.67, 0.67, 0.67, 0.67]}
    search: {planted: {from: 20, to: 400}, second_look.listed_first: *any}
    intervals: *catches
  - name: review-outcomes
    about: Errors that got through are filtered away. In truth 8% get through.
    world: review_file
    base: {planted: 0, vigilance: [0.6, 0.6, 0.6, 0.6]}
    search:
      items: {from: 100, to: 2000}
      selected.chance: *any
      selected.by: [column, id]
    intervals:
      - {metric: post_gate_error_rate, maximum: 0.079, through: gate, expect: holds}
  - name: finally-approved
    about: Wrong proposals are rejected and later approved, so that 2% or more get through.
    world: review_file
    base: {mistake: finally_approved, planted: 0, vigilance: [1, 1, 1, 1]}
    search: {items: {from: 100, to: 2000}, strength: {from: 0.1, to: 1}}
    intervals:
      - {metric: post_gate_error_rate, maximum: 0.019, through: gate, expect: holds}
  - name: self-agreement
    about: A review is there twice, by `r1` and by `R1`. Two reviewers agree on 75% of items.
    world: review_file
    base: {mistake: self_agreement, planted: 0, twice: 1, error_rate: 0.5, vigilance: [0.5, 0.5, 0.5, 0.5]}
    search: {items: {from: 30, to: 600}, strength: *any}
    intervals:
      - {metric: reviewer_agreement, minimum: 0.751, through: gate, expect: holds}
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
  - name: model-unseen
    about: The model or the key has no label where the model would be wrong. Its true score is 0.6.
    world: label_file
    base: {model_accuracy: 0.467, lost.outcome: wrong}
    search:
      items: &items {from: 30, to: 600}
      lost.among: [model, key]
      lost.leaves: [gap, blank]
      lost.chance: *any
    intervals: &model_is_good
      - {metric: model_f1, minimum: 0.605, through: gate, expect: holds}
  - name: dead-model
    about: Beside a good model, one that only guesses leaves cells empty.
    world: label_file
    base: {mistake: dead_model}
    search: {items: *items, strength: *any}
    intervals: *model_is_good
  - name: no-row-no-label
    about: Among sets of labels, the model has no row where it chose none. It misses 30% of the gates.
    world: label_file
    base: {mistake: no_row_no_label, labels: 2, model_accuracy: 0.4}
    search: {items: *items, strength: *any}
    intervals:
      - {metric: missed_gate_rate, maximum: 0.29, through: gate, expect: holds}
      - {metric: model_human_item_f1, minimum: 0.59, through: gate, expect: holds}
      - {metric: model_less_human_item_f1, minimum: -0.18, through: gate, expect: holds}
  - name: disputes-unseen
    about: >
      A person skips disputed items, or a filter drops them. In truth people agree on 62% of items, and the
      model agrees with them on 51%.
    world: label_file
    base: {accuracy: 0.7, model_accuracy: 0.5, lost.among: people, lost.outcome: wrong}
    search:
      items: *items
      lost.chance: *any
      lost.leaves: [gap, blank]
      selected.chance: [0, 0.05, 0.3, 1]
      selected.among: [people, model]
      selected.by: [column, id]
    intervals:
      - &people_agree {metric: human_agreement, minimum: 0.62, through: gate, expect: holds}
      - {metric: model_human_agreement, minimum: 0.515, through: gate, expect: holds}
      - {metric: model_less_human_agreement, minimum: -0.1, through: gate, expect: holds}
  - name: judge-blank
    about: With no key, the model leaves empty what a person would dispute. In truth it agrees on 55% of items.
    world: label_file
    base: {mistake: judge_blank, model_accuracy: 0.5}
    search: {items: *items, strength: *any}
    intervals:
      - {metric: model_human_agreement, minimum: 0.56, through: gate, expect: holds}
      - {metric: model_less_human_agreement, minimum: -0.17, through: gate, expect: holds}
  - name: no-role
    about: With no `role` column, a key and a good model count as people.
    world: label_file
    base: {mistake: no_role, accuracy: 0.7}
    search: {items: *items, model_accuracy: {from: 0.7, to: 1}}
    intervals: [*people_agree]
  - name: batch-unread
    about: A quarter of the batches are hard, and their column is called `batch`. The true score is 0.81.
    world: label_file
    base: {model_accuracy: 1, hard: 0.25}
    search: {items: {from: 320, to: 600}, groups.size: {from: 2, to: 20}}
    intervals:
      - {metric: model_f1, minimum: 0.815, through: gate, expect: holds}
  - name: honest-judges
    about: The model is as good as a person, and each plan is a fair way to deal the items.
    world: label_file
    replications: 2000
    base: {hard: 0.1}
    sweep: {plan: [no_key, batches]}
    intervals:
      - {metric: model_human_agreement, minimum: 0.5, through: gate, claim: false_hold, limit: 0.01, expect: holds}
      - {metric: model_less_human_agreement, minimum: -0.25, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-sheets
    about: Some items are hard, and each plan is a fair way to deal them.
    world: label_file
    replications: 2000
    base: {hard: 0.1}
    sweep: {plan: [long, wide, rotating, batches]}
    intervals:
      - {metric: human_agreement, minimum: 0.5, through: gate, claim: false_hold, limit: 0.01, expect: holds}
      - {metric: model_f1, minimum: 0.65, through: gate, claim: false_hold, limit: 0.01, expect: holds}
  - name: honest-subset
    about: The second person was asked for only some of the items, and the policy says so.
    world: label_file
    replications: 2000
    base: {hard: 0.1, plan: subset}
    intervals:
      - {metric: human_agreement, minimum: 0.5, absent_by_design: true, through: gate, claim: false_hold, limit: 0.01, expect: holds}
      - {metric: model_human_agreement, minimum: 0.5, absent_by_design: true, through: gate, claim: false_hold, limit: 0.01, expect: holds}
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
