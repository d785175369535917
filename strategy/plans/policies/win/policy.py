"""The policy `win`: it gambles when behind, and plays safe when ahead.

One table covers the whole bout coarsely. Near the bell a point of health can decide it, so a second
and finer one covers the last seconds.
"""

from functools import lru_cache

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.bout import Mix, Moment, Start
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.policies.win.pool import plan_pool
from feintlab.strategy.plans.policies.win.table import Pools, WinTable
from feintlab.strategy.plans.situations import SolvedMatchup

HEALTH_STEPS, TURN_TICKS, HORIZON_TICKS = 20, 60, 10_800
LATE_HEALTH_STEPS, LATE_TURN_TICKS, LATE_TICKS = 60, 30, 720


class WinModel:
    """Both sides' play for the win, each assuming that the other does the same."""

    def __init__(self, solved: SolvedMatchup) -> None:
        matchup, self.pools = solved.matchup, _pools(solved)
        bout_ticks = min(matchup.rules.rounds * matchup.rules.round_ticks, HORIZON_TICKS)
        self.whole = WinTable(matchup, self.pools, HEALTH_STEPS, TURN_TICKS, bout_ticks)
        self.late = WinTable(matchup, self.pools, LATE_HEALTH_STEPS, LATE_TURN_TICKS, LATE_TICKS)
        self._footwork_ticks = sum(matchup.rules.footwork_ticks) // 2

    def mix(self, side: int, moment: Moment) -> Mix:
        situation, healths, ticks_left = moment.situation, moment.healths, moment.ticks_left
        mixes = self._table(ticks_left).play(situation, healths, ticks_left)[1]
        return Mix(self.pools[situation][side], mixes[side])

    def chance(self, start: Start) -> float:
        """A's chance of winning a bout taken up at `start`, which opens with footwork."""
        ticks_left = max(start.ticks_left - self._footwork_ticks, 1)
        return self._table(ticks_left).play("neutral", start.healths, ticks_left)[0]

    def _table(self, ticks_left: int) -> WinTable:
        return self.late if ticks_left <= LATE_TICKS else self.whole


win_model = lru_cache(1)(WinModel)  # The two sides of a fight share one.


def for_the_win(seat: Seat) -> Policy:
    model = win_model(seat.solved)
    return Policy(lambda moment: model.mix(seat.side, moment), seat.reaction)


def _pools(solved: SolvedMatchup) -> Pools:
    of_a = {situation: plan_pool(Seat(solved, 0), situation) for situation in SITUATIONS}
    mirror: dict[Situation, Situation] = {"a_ahead": "b_ahead", "b_ahead": "a_ahead"}
    if solved.matchup.is_symmetric:
        return {s: (of_a[s], of_a[mirror.get(s, s)]) for s in SITUATIONS}
    return {s: (of_a[s], plan_pool(Seat(solved, 1), s)) for s in SITUATIONS}
