"""The shapes of answers, and the functions that fill them."""
