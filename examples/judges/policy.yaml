# May the model `large` stand in for a person? ratings.csv is simulated.
input:
  raters: [ann, bob, cy]
  models: [large]
rules:
  - id: as-good-as-a-person
    metric: model_less_human_agreement
    minimum: -0.05   # at most 5 points worse than a second person
