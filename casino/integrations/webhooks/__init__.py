"""Webhooks in the Standard Webhooks form, with the journal as their outbox. docs/webhooks.md describes them."""
