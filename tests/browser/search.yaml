base: {kinds: one_in_five}
search:
  people: {from: 6, to: 200}
  kinds.2.share: {from: 0, to: 0.5}
  design: [crossed, before_after]
budget: 20000
intervals:
  - {metric: accuracy_difference, method: t, expect: fails}
  - {metric: accuracy_difference, method: bold, expect: holds}
