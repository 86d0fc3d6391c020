# Each rule holds one metric against one bar. `aided metrics` lists the metrics.
confidence: 0.95
input:
  hourly_cost: 45
  error_cost: 20
rules:
  - id: planted-errors-are-caught
    metric: catch_rate
    minimum: 0.8
# What is at stake in each category of action. The report gives the least supervision for each.
autonomy:
  tag_ticket: {irreversible: false, impact: low, max_error: 0.05}
  change_plan: {irreversible: false, impact: medium, max_error: 0.05}
  send_reply: {irreversible: false, impact: medium, max_error: 0.05}
  refund: {irreversible: true, impact: high, max_error: 0.01}
