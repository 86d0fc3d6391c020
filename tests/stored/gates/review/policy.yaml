input: {hourly_cost: 45, error_cost: 20}
random_before_triage: true
rules:
  - {id: caught, metric: catch_rate, minimum: 0.3}
  - {id: alike, metric: reviewer_kappa, minimum: 0, allow_approximate: true}
autonomy:
  category-1: {irreversible: false, impact: low, max_error: 0.5}
  category-2: {irreversible: true, impact: high, max_error: 0.01}
