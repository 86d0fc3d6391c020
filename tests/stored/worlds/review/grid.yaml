name: stored-review
world: review
replications: 40
base: {items: 120, twice: 0.2}
intervals:
  - {metric: catch_rate, minimum: 0.5}
  - {metric: reviewer_kappa}
  - {metric: fading_false_alarm}
