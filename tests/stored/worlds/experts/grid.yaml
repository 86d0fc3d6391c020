name: stored-experts
replications: 40
base: {kinds: experts, people: 6}
intervals:
  - {metric: accuracy_difference, method: gaffke}
