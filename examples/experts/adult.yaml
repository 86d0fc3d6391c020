# The benchmark on the UCI Adult census table (Becker and Kohavi), with `income` as 0 or 1.
version: 1
label: income
false_positive_cost: 0.057
fitting_rows: 20000
training_rows: 20000
test_rows: 4457
base: {count: 100}
training: {batch_size: 5000}
benchmark: {teams: 10, team_size: 10, seeds: 1}
