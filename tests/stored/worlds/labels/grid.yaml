name: stored-labels
world: labels
replications: 40
base: {items: 40}
intervals:
  - {metric: model_f1, minimum: 0.5}
  - {metric: krippendorff_alpha}
