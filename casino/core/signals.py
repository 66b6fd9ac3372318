"""Signals between packages that may not import each other."""

from django.dispatch import Signal

# Sent with `export`, in the transaction that marks it as done.
export_ready = Signal()
