"""Calling the operator's own wallet. `wallet.remote` keeps the records."""
