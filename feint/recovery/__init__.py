"""The way from any moment of a move back to a guard: the body, the feet and the hands."""
