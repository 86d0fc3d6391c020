name: reliance
about: >
  Why reliance is decided person by person. When people differ, their pooled decisions are not
  independent and the pooled interval is too narrow.
seed: 1
replications: 30000
blocks:
  - name: people-differ
    base: {kinds: one_in_five, people: 40}
    sweep:
      cases: [30, 100, 500]
    intervals:
      - {metric: over_reliance, method: exact, expect: fails}
      - {metric: over_reliance_per_person, method: betting, expect: holds}
      - {metric: over_reliance_per_person, method: gaffke, expect: holds}
  - name: independent
    about: With a fresh person and case for each decision, the pooled interval holds.
    base: {design: independent, kinds: one_in_five, people: 40, cases: 30}
    intervals:
      - {metric: over_reliance, method: exact, expect: holds}
