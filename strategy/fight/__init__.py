"""The game alone: moves, rules and the step."""
