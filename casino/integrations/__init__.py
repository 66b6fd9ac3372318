"""Calls to the operator's own systems: webhooks and remote wallets."""
