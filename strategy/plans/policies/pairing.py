"""Two policies facing each other: the odds of each exchange, and the score that they predict."""

from functools import lru_cache

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.bout import Mix, Moment, Odds
from feintlab.strategy.plans.exchange import draws
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.situations import SolvedMatchup

MAX_CELLS = 2_000_000


class Pairing:
    """Call it with a moment to get the odds of the exchange that starts then.

    The prediction is exact, for the two sides' own reaction times. Where the mixes span more than
    MAX_CELLS pairs of plans, it is that of the plans picked, which has the same mean. Without
    `predicts` it is NaN, which spares playing those pairs out.
    """

    def __init__(self, solved: SolvedMatchup, a: Policy, b: Policy, predicts: bool = True) -> None:
        self.policies, self._seat, self._predicts = (a, b), Seat(solved, 0), predicts
        rules, lead_ticks = solved.matchup.rules, solved.matchup.lead_ticks
        self._draws = {
            situation: draws(rules, lead, (a.reaction, b.reaction))
            for situation, lead in zip(SITUATIONS, (0, lead_ticks, -lead_ticks), strict=True)
        }
        self._predicted = lru_cache(4096)(self._expected_score)
        self._scores = lru_cache(4096)(self._matrix)

    def __call__(self, moment: Moment) -> Odds:
        a, b = (policy.mix(moment) for policy in self.policies)
        plans = a.pick(moment.rng), b.pick(moment.rng)
        probabilities = a.probability(plans[0]), b.probability(plans[1])
        if len(a.plans) * len(b.plans) > MAX_CELLS:
            a, b = (Mix(np.array([plan]), np.ones(1)) for plan in plans)
        predicted = self._predicted(moment.situation, a, b) if self._predicts else np.nan
        return Odds(plans, probabilities, predicted, self._draws[moment.situation])

    def _expected_score(self, situation: Situation, a: Mix, b: Mix) -> float:
        matrix = self._scores(situation, tuple(a.plans.tolist()), tuple(b.plans.tolist()))
        return float(a.probabilities @ matrix @ b.probabilities)

    def _matrix(
        self, situation: Situation, rows: tuple[int, ...], columns: tuple[int, ...]
    ) -> np.ndarray:
        seat, plans = self._seat, (np.array(rows), np.array(columns))
        if all(policy.reaction == seat.reaction for policy in self.policies):
            return seat.scores(situation, *plans)
        a, b = (table[own] for table, own in zip(seat.matchup.plan_tables, plans, strict=True))
        return score_plans(seat.matchup.moves, a, b, self._draws[situation], 1)
