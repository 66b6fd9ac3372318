"""Players, staff, their tokens and keys, and the record of what they did."""
