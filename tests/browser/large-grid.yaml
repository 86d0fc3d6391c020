name: large
about: More than 500 cells in several blocks, with too few replications to settle them all.
world: study
seed: 1
replications: 100
base: {people: 10, cases: 20}
intervals:
  - {metric: accuracy_difference, method: betting, minimum: 0, expect: holds}
  - {metric: accuracy_difference, method: t}
  - {metric: accuracy_difference, method: naive, expect: fails}
blocks:
  - name: everything
    sweep:
      kinds: [one_in_five, no_effect, all_alike, rare_harm, rubber_stamp]
      design: [crossed, before_after]
      people: [2, 4, 6, 10, 20, 40]
      cases: [10, 30, 200]
      system_accuracy: [0.5, 0.7, 0.95]
  - name: <b>x</b>
    about: "Names stay text: <script>console.log(1)</script> =1+1 \e[31m"
    sweep:
      missing: [0, 0.01, 0.1]
  - name: several metrics
    sweep:
      people: [6, 40]
    intervals:
      - {metric: over_reliance_per_person, expect: holds}
      - {metric: gain_when_output_wrong, method: gaffke, expect: holds}
  - name: one cell
