"""Accounts whose balance is in the operator's own wallet. This package keeps the records, and calls nobody."""
