input:
  gates: [label-2]
  scale: label-1,label-2,label-3
  level: quadratic
  exclusive: [[label-1, label-2]]
  max_raters: 2
rules:
  - {id: people-agree, metric: human_f1, minimum: 0.2}
  - {id: model-matches, metric: model_f1, minimum: 0.3, method: gaffke}
