"""What every layer of `casino` uses: errors, logs, metrics, keys and database helpers."""
