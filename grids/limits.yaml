name: limits
about: >
  Each term of the guarantee, broken on purpose and seen to fail. In the first three blocks the output
  has no effect at all, and the pass rate is that of a wrong verdict.
seed: 1
replications: 4000
base: {kinds: no_effect, cases: 30}
sweep:
  people: [20, 100, 300]
intervals:
  - {metric: accuracy_difference, method: betting, minimum: 0, expect: fails}
  - {metric: accuracy_difference, method: gaffke, minimum: 0, expect: fails}
blocks:
  - name: split-by-difficulty
    about: The easier cases show the output. `check` finds this as split_not_random.
    base: {split: by_difficulty, difficulty: 1}
  - name: split-by-person
    about: People ask for the output where they would be wrong. No file shows this.
    base: {split: by_person}
    intervals:
      - {metric: accuracy_difference, method: betting, maximum: -0.05, expect: fails}
      - {metric: accuracy_difference, method: gaffke, maximum: -0.05, expect: fails}
  - name: blocked-order
    about: The aided cases come last, and people improve. `check` finds this as blocked_order.
    base: {order: blocked, practice: 0.2}
  - name: resampled-suite
    about: The truth is over all cases, and not these. No number of people makes up for few cases.
    base: {kinds: rubber_stamp, suite: resampled}
  - name: period-effect
    about: In a crossover, half of a team improves in its second period. `check` finds this as periods.
    world: readers
    replications: 1000
    base: {design: crossover, mistake: some_improve, cases: 400}
    sweep: {kinds: default, people: [4]}
    intervals:
      - {metric: accuracy_difference_for_team, method: betting, minimum: 0, expect: fails}
  - name: workflow-not-enforced
    about: >
      `keep_or_adopt` is declared, though one person in twenty contradicts the output. Where none of
      them is drawn, no file shows this.
    world: team
    replications: 4000
    base:
      keep_or_adopt: true
      contrary: 0.05
      system_accuracy: 1
      kinds: [{share: 1, skill: 0.9, follow_right: 0.1, follow_wrong: 0.1}]
    sweep: {people: [10]}
    intervals:
      - {metric: accuracy_difference, method: betting, minimum: 0, expect: fails}
