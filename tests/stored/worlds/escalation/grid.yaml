name: stored-escalation
world: escalation
replications: 10
base: {cases: 200}
intervals:
  - {metric: risk, method: se}
  - {metric: late_risk, method: renewed_se}
