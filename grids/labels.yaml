name: labels
about: >
  The intervals of a label sheet. Those with a guarantee must hold everywhere. The approximate ones
  (`wilson`) are measured, down to few items and rare labels.
world: labels
seed: 1
blocks:
  - name: single
    about: One label an item, with a long tail, and three people.
    replications: 6000
    base: {people: 3, labels: 8}
    sweep:
      items: [20, 150]
    intervals: &guaranteed
      - {metric: human_f1, method: betting, expect: holds}
      - {metric: human_f1, method: gaffke, expect: holds}
      - {metric: human_agreement, method: betting, expect: holds}
      - {metric: human_agreement, method: gaffke, expect: holds}
      - {metric: model_f1, method: betting, expect: holds}
      - {metric: model_f1, method: gaffke, expect: holds}
      - {metric: run_stability, method: betting, expect: holds}
      - {metric: run_stability, method: gaffke, expect: holds}
      - {metric: key_disputed, method: betting, expect: holds}
      - {metric: key_disputed, method: gaffke, expect: holds}
      - {metric: missed_gate_rate, method: betting, expect: holds}
      - {metric: missed_gate_rate, method: gaffke, expect: holds}
      - {metric: false_gate_rate, method: betting, expect: holds}
      - {metric: false_gate_rate, method: gaffke, expect: holds}
      - {metric: verdict_disagreement, method: betting, expect: holds}
      - {metric: verdict_disagreement, method: gaffke, expect: holds}
      - {metric: model_human_agreement, method: betting, expect: holds}
      - {metric: model_human_agreement, method: gaffke, expect: holds}
      - {metric: model_less_human_agreement, method: betting, expect: holds}
      - {metric: model_less_human_agreement, method: gaffke, expect: holds}
      - {metric: human_f1, method: bold, expect: holds}
      - {metric: human_agreement, method: bold, expect: holds}
      - {metric: model_f1, method: bold, expect: holds}
      - {metric: run_stability, method: bold, expect: holds}
      - {metric: key_disputed, method: bold, expect: holds}
      - {metric: missed_gate_rate, method: bold, expect: holds}
      - {metric: false_gate_rate, method: bold, expect: holds}
      - {metric: verdict_disagreement, method: bold, expect: holds}
      - {metric: model_human_agreement, method: bold, expect: holds}
      - {metric: model_less_human_agreement, method: bold, expect: holds}
  - name: sets
    about: Several labels an item, and people who skip items, so that items differ in weight.
    replications: 6000
    base: {multi_label: true, people: 3, items: 100}
    sweep:
      skip: [0, 0.2]
    intervals: *guaranteed
  - name: groups
    about: Items come in groups of five, and one group in twelve is too hard for anybody.
    replications: 6000
    base: {group_size: 5, hard: 0.08, accuracy: 0.97, model_accuracy: 0.97}
    sweep:
      items: [60, 250]
    intervals: *guaranteed
  - name: overlap
    about: Sets of labels scored item by item, for a model that is worse or better than the people.
    replications: 6000
    base: {multi_label: true, people: 3, skip: 0.2, items: 60}
    sweep:
      model_accuracy: [0.5, 0.98]
    intervals:
      - {metric: human_item_f1, method: betting, expect: holds}
      - {metric: human_item_f1, method: gaffke, expect: holds}
      - {metric: model_human_item_f1, method: betting, expect: holds}
      - {metric: model_human_item_f1, method: gaffke, expect: holds}
      - {metric: model_less_human_item_f1, method: betting, expect: holds}
      - {metric: model_less_human_item_f1, method: gaffke, expect: holds}
      - {metric: human_item_f1, method: bold, expect: holds}
      - {metric: model_human_item_f1, method: bold, expect: holds}
      - {metric: model_less_human_item_f1, method: bold, expect: holds}
  - name: ordered
    about: A scale of five labels, on which two agree when they are at most one step apart.
    replications: 6000
    base: {labels: 5, within: 1, people: 4, skip: 0.3, accuracy: 0.7, items: 120}
    sweep:
      model_accuracy: [0.4, 0.95]
    intervals:
      - {metric: human_agreement, method: betting, expect: holds}
      - {metric: human_agreement, method: gaffke, expect: holds}
      - {metric: model_human_agreement, method: betting, expect: holds}
      - {metric: model_human_agreement, method: gaffke, expect: holds}
      - {metric: model_less_human_agreement, method: betting, expect: holds}
      - {metric: model_less_human_agreement, method: gaffke, expect: holds}
      - {metric: human_agreement, method: bold, expect: holds}
      - {metric: model_human_agreement, method: bold, expect: holds}
      - {metric: model_less_human_agreement, method: bold, expect: holds}
  - name: coefficients
    about: Two people and two labels; at a tail of 4 the rarer label has a prevalence of 6%.
    replications: 20000
    base: {labels: 2}
    sweep:
      items: [10, 30, 200]
      tail: [0, 4]
      accuracy: [0.6, 0.9]
    intervals:
      - {metric: cohen_kappa}
      - {metric: fleiss_kappa}
      - {metric: krippendorff_alpha}
      - {metric: gwet_ac1}
  - name: long
    about: With many items and no rare label, the approximation must hold.
    replications: 10000
    base: {items: 500}
    intervals:
      - {metric: cohen_kappa, expect: holds}
      - {metric: fleiss_kappa, expect: holds}
      - {metric: krippendorff_alpha, expect: holds}
      - {metric: gwet_ac1, expect: holds}
  - name: many-raters
    about: Six people who each skip a third of the items, and twelve labels with a long tail.
    replications: 10000
    base: {people: 6, skip: 0.33, labels: 12, tail: 2}
    sweep:
      items: [10, 30, 200]
    intervals:
      - {metric: fleiss_kappa}
      - {metric: krippendorff_alpha}
      - {metric: gwet_ac1}
  - name: undeclared
    about: What stands in when the largest unit is not declared, with and without rare hard groups.
    replications: 10000
    base: {multi_label: true, group_size: 10, accuracy: 0.95, model_accuracy: 0.95}
    sweep:
      items: [100, 400]
      hard: [0, 0.08]
    intervals:
      - {metric: human_f1, method: wilson}
      - {metric: human_agreement, method: wilson}
      - {metric: model_f1, method: wilson}
      - {metric: run_stability, method: wilson}
      - {metric: key_disputed, method: wilson}
      - {metric: missed_gate_rate, method: wilson}
      - {metric: false_gate_rate, method: wilson}
      - {metric: verdict_disagreement, method: wilson}
      - {metric: model_human_agreement, method: wilson}
      - {metric: model_less_human_agreement, method: wilson}
      - {metric: human_item_f1, method: wilson}
      - {metric: model_human_item_f1, method: wilson}
      - {metric: model_less_human_item_f1, method: wilson}
