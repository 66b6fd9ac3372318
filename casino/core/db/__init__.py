"""The SQLite backend, timeouts, snapshots, and the triggers that keep facts from changing."""
