"""Server-Sent Events: the open streams of live tables."""
