"""The error that the fight model raises."""


class FightError(ValueError):
    """Fighters, rules, a matrix or a game that cannot be used. The message gives the cause."""
