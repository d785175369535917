"""The bare step, with no rounds and no agents."""

from feintlab.strategy.bouts.recording import record
from feintlab.strategy.fight.state import NO_MOVE, fresh_sides, move_table
from feintlab.strategy.fight.step import step


class Fight:
    def __init__(self, fighters, rules):
        self.moves, self.sides, self.tick = (
            move_table(fighters, rules),
            fresh_sides(fighters, rules),
            0,
        )

    def step(self, input_a=NO_MOVE, input_b=NO_MOVE):
        step(self.moves, self.sides, self.tick, input_a, input_b)
        self.tick += 1


def timeline(fighters, rules, inputs, ticks):
    """The moves, contacts and stuns that raw inputs lead to."""
    return record(fighters, rules, inputs, ticks).spans(ticks)
