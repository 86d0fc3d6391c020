# A crossed study in which each person has a skill and a gain of their own on the log odds, as an
# outside world. Needs the jsonlite package.

# The mean chance of being right, over normal effects with this standard deviation.
mean_chance <- function(log_odds, deviation) {
  integrate(function(z) plogis(log_odds + deviation * z) * dnorm(z), -Inf, Inf)$value
}

draw <- function(people, cases, effect, spread) {
  rows <- expand.grid(case = seq_len(cases), person = seq_len(people))
  aided <- as.vector(replicate(people, sample(seq_len(cases) <= cases / 2)))
  skill <- rnorm(people, 0.8, 0.5)[rows$person]
  gain <- rnorm(people, effect, spread)[rows$person]
  rows$condition <- ifelse(aided, "with", "without")
  rows$reference <- rows$case %% 2
  is_right <- runif(nrow(rows)) < plogis(skill + aided * gain)
  rows$decision <- ifelse(is_right, rows$reference, 1 - rows$reference)
  truth <- mean_chance(0.8 + effect, sqrt(0.5^2 + spread^2)) - mean_chance(0.8, 0.5)
  list(rows = rows, truths = list(accuracy_difference = truth))
}

input <- file("stdin", open = "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  set.seed(request$seed)
  study <- do.call(draw, request$parameters)
  cat(jsonlite::toJSON(study, dataframe = "columns", auto_unbox = TRUE, digits = NA), "\n", sep = "")
  flush(stdout())
}
