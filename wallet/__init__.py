"""A double-entry ledger in minor units, with holds and limits. It knows nothing of cards. Internal."""
