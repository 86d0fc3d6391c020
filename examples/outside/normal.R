# The mean gain plus or minus z standard errors, as an outside method. Needs the jsonlite package.
input <- file("stdin", open = "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  study <- jsonlite::fromJSON(line)
  gains <- as.numeric(study$gains)
  se <- sd(gains) / sqrt(length(gains))
  half_width <- qnorm((1 + study$confidence) / 2) * se
  bounds <- list(lower = mean(gains) - half_width, upper = mean(gains) + half_width, se = se)
  cat(jsonlite::toJSON(bounds, auto_unbox = TRUE, digits = NA, na = "null"), "\n", sep = "")
  flush(stdout())
}
