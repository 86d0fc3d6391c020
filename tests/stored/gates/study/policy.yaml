confidence: 0.9
input:
  kind: study
  map: {person: reader, condition: mode, output: score}
  with: 1
  without: 0
  cut: {output: "0.5:no:yes"}
  by: site
  fold_labels: true
  reference_per_row: true
  dates: day-first
  decimal: point
rules:
  - {id: no-great-harm, metric: accuracy_difference, minimum: -0.6, method: gaffke}
  - {id: helps-in-the-north, metric: accuracy_difference_in_study, minimum: 0, where: [site!=south]}
  - {id: resisted, metric: over_reliance, maximum: 0.5}
  - {id: always-right, metric: accuracy_with_per_person, minimum: 0.999, where: {site: north}}
  - {id: groups, metric: accuracy_difference_between, minimum: 0, cases_assigned_at_random: true}
