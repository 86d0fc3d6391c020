intervals: [{metric: accuracy_difference}]
