"""One gapless, hash-chained order over every fact."""
