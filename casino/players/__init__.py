"""The migrations of `casino.accounts`, whose app label is `players`."""
