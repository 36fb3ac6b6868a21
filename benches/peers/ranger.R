# Times ranger's probability forest. Usage: Rscript ranger.R FILE ROWS THREADS
# FILE holds the labels and then each feature, as little-endian 32-bit floats.
if (!requireNamespace("ranger", quietly = TRUE)) quit(status = 77)

arguments <- commandArgs(trailingOnly = TRUE)
path <- arguments[1]
values <- readBin(path, "numeric", n = file.size(path) / 4, size = 4, endian = "little")
table <- matrix(values, nrow = as.integer(arguments[2]))
labels <- factor(table[, 1])
features <- table[, -1]
colnames(features) <- paste0("f", seq_len(ncol(features)))

seconds <- system.time(
  forest <- ranger::ranger(
    x = features, y = labels, probability = TRUE, num.trees = 500, min.node.size = 10,
    num.threads = as.integer(arguments[3]), seed = 1, verbose = FALSE
  )
)[["elapsed"]]
calls <- colnames(forest$predictions)[max.col(forest$predictions, ties.method = "first")]
cat(sprintf('{"seconds": %f, "error": %f}\n', seconds, mean(calls != labels)))
