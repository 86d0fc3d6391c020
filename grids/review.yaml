name: review
about: >
  The intervals of a review log, and how often the note `fading_review` errs. The truth of each log
  is what its own team would do on average over that period.
world: review
seed: 1
blocks:
  - name: rates
    about: Both intervals, on teams that are alike or far apart, steady or fading.
    replications: 20000
    sweep:
      items: [60, 600]
      spread: [0, 0.9]
      fade: [1, 0.06]
      error_rates: [[0.02], [0.05, 0.55]]
    intervals:
      - {metric: override_rate, expect: holds}
      - {metric: override_rate, method: exact, expect: holds}
      - {metric: catch_rate, expect: holds}
      - {metric: catch_rate, method: exact, expect: holds}
      - {metric: pre_gate_error_rate, expect: holds}
      - {metric: pre_gate_error_rate, method: exact, expect: holds}
      - {metric: post_gate_error_rate, expect: holds}
      - {metric: post_gate_error_rate, method: exact, expect: holds}
      - {metric: reviewer_agreement, expect: holds}
      - {metric: reviewer_agreement, method: exact, expect: holds}
  - name: unknown
    about: The errors that get through are the very ones whose outcome is never learned.
    replications: 20000
    sweep:
      unknown: [0.2, 1]
      vigilance: [0.3, 0.9]
    intervals:
      - {metric: pre_gate_error_rate, expect: holds}
      - {metric: pre_gate_error_rate, method: exact, expect: holds}
      - {metric: post_gate_error_rate, expect: holds}
      - {metric: post_gate_error_rate, method: exact, expect: holds}
  - name: daily
    about: A log is gated on each of fifty days as it grows. Only the bet keeps its promise.
    replications: 4000
    base: {items: 1000, planted: 0}
    intervals:
      - {metric: override_rate, looks: {from: 20, every: 20}, expect: holds}
      - {metric: override_rate, method: exact, looks: {from: 20, every: 20}, expect: fails}
  - name: kappa
    about: The approximate interval, with every item reviewed twice, down to few items and rare errors.
    replications: 20000
    base: {twice: 1, planted: 0}
    sweep:
      items: [15, 50, 300]
      error_rates: [[0.05], [0.3]]
    intervals:
      - {metric: reviewer_kappa, expect: holds}
  - name: steady
    about: A steady team should get the note at most one time in twenty, even if it gets quicker.
    replications: 10000
    sweep:
      items: [100, 2000]
      haste: [1, 0.3]
      reviewers: [1, 8]
    intervals:
      - {metric: fading_false_alarm, expect: holds}
  - name: fading
    about: >
      How often the note is missed when vigilance and time both fall, held against one time in five.
      A short log cannot show a fall.
    replications: 5000
    base: {haste: 0.3}
    sweep:
      items: [150, 600, 2400]
      fade: [0.5, 0.25, 0.06]
    intervals:
      - {metric: fading_missed}
