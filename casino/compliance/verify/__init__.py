"""Checking an export or a file of proofs, without a database or settings."""
