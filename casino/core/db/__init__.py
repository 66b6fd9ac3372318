"""Database backends, snapshots and the triggers that keep facts from changing."""
