"""Two regressions, in which no shortfall may count for a strike.

The first chooses among a clip's thrusts and none. A label seldom says when a strike lands, so any
thrust of the right limb will do. The second says which of the others are strikes too.
"""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize

from benchmarks.finder.labelled import Labelled
from benchmarks.finder.made import COMBINED, IN_A_TAKE
from feintlab.animation.arrays import Flags, Floats, Ints
from feintlab.feint.strikes.judging.contest import Judge, attempts_in
from feintlab.feint.strikes.judging.evidence import Scale, Weight
from feintlab.feint.strikes.judging.measures import MEASURES, Attempt
from feintlab.feint.strikes.judging.rivalry import RIVALRY, by_contact, rivals_of

_ENOUGH = 0.55  # share of strikes that fall short of a measure
_POOR = 0.07  # share of plausible thrusts that pay its whole cost
_PLAUSIBLE = -7.0  # in log odds
_RIDGE = 4.0  # on the cost of one standard deviation
_ON_TIME_S = 0.25


@dataclass(frozen=True)
class MeasureChoice:
    """The names of the measures on each scale."""

    arm: tuple[str, ...]
    leg: tuple[str, ...]
    further: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Lesson:
    """A labelled clip, measured. It counts for `share` of a clip."""

    labelled: Labelled
    share: float = 1.0

    @cached_property
    def attempts(self) -> list[Attempt]:
        return attempts_in(self.labelled.track)

    @cached_property
    def values(self) -> Floats:
        """(attempts, measures)."""
        measures = MEASURES.functions.values()
        return np.reshape(
            [[f(attempt) for f in measures] for attempt in self.attempts], (-1, len(measures))
        )

    @cached_property
    def is_arm(self) -> Flags:
        return np.array([attempt.limb.is_arm for attempt in self.attempts], bool)

    @cached_property
    def fits(self) -> Flags:
        """(attempts, strikes): whether the thrust could be that labelled strike."""
        label, fps = self.labelled, self.labelled.track.clip.fps
        fits = np.zeros((len(self.attempts), len(label.limbs)), bool)
        for row, attempt in enumerate(self.attempts):
            fits[row] = [attempt.limb.endswith(limb) for limb in label.limbs]
            if label.contacts_s:
                late_s = attempt.contact / fps - np.array(label.contacts_s)
                fits[row] &= np.abs(late_s) < _ON_TIME_S
        return fits

    def log_odds(self, judge: Judge) -> Floats:
        arm, leg = (_log_odds(self.values, MEASURES.functions, s) for s in (judge.arm, judge.leg))
        return np.where(self.is_arm, arm, leg)

    def surprise(self, judge: Judge) -> float:
        """The log loss of both regressions, with no one error counting for more than 6."""
        odds, right = np.exp(self.log_odds(judge)), self.fits.any(axis=1)
        wanted = odds[right].sum() if right.any() else 1
        losses = [np.log((1 + odds.sum()) / wanted)]
        for values, own, is_strike in self.further(judge):
            whole = own + _log_odds(np.array([values]), RIVALRY.functions, judge.further)[0]
            losses.append(np.logaddexp(0, -whole if is_strike else whole))
        return self.share * float(np.minimum(losses, 6).sum())

    def further(self, judge: Judge) -> Iterator[tuple[list[float], float, bool]]:
        """Of each thrust after the first strike, with those before it judged rightly: its rivalry
        measures, its own log odds, and whether it is a strike.
        """
        log_odds, unfound = self.log_odds(judge), np.ones(len(self.labelled.limbs), bool)
        taken: list[Attempt] = []
        for row in np.argsort(-log_odds):
            attempt, fits = self.attempts[row], self.fits[row] & unfound
            rivals = rivals_of(attempt, taken)
            if log_odds[row] < _PLAUSIBLE or any(pair.are_one_blow for pair in rivals):
                continue
            if rivals and (fits.any() or not self.labelled.or_more):
                yield [f(rivals[0]) for f in RIVALRY.functions.values()], log_odds[row], fits.any()
            if fits.any():
                unfound[fits.argmax()] = False
                insort(taken, attempt, key=by_contact)


def fit_first(lessons: Sequence[Lesson], choice: MeasureChoice) -> Judge:
    """The scales for the arm and the leg. Which thrusts are the strikes settles as they do."""
    lessons = [each for each in lessons if each.fits.any() or not each.labelled.limbs]
    values = np.concatenate([each.values for each in lessons])
    is_arm = np.concatenate([each.is_arm for each in lessons])
    right = np.concatenate([each.fits.any(axis=1) for each in lessons])
    clip = np.repeat(range(len(lessons)), [len(each.attempts) for each in lessons])
    shares, names = np.array([each.share for each in lessons]), list(MEASURES.functions)

    log_odds = values[:, names.index("speed")] + values[:, names.index("reach")]
    for _ in range(2):
        best = np.full(len(lessons), -np.inf)
        np.maximum.at(best, clip[right], log_odds[right])
        strikes, plausible = right & (log_odds == best[clip]), log_odds > _PLAUSIBLE
        ranges = [
            _ranges(values[strikes & own], values[plausible & own], names, chosen)
            for own, chosen in ((is_arm, choice.arm), (~is_arm, choice.leg))
        ]
        arm, leg = (_shortfalls(values, names, each) for each in ranges)
        design = np.hstack([arm * is_arm[:, None], leg * ~is_arm[:, None]])
        spread = np.r_[_spread(arm[plausible & is_arm]), _spread(leg[plausible & ~is_arm])]
        costs = _regress(design, spread, np.zeros(len(design)), clip, right, shares)
        log_odds = design @ costs
    arm_scale, leg_scale = map(_scale, ranges, np.split(costs, [arm.shape[1]]))
    return Judge(arm_scale, leg_scale, Scale(0, {}))


def _with_further(judge: Judge, lessons: Sequence[Lesson], choice: MeasureChoice) -> Judge:
    rows = [
        (*row, each.share) for each in lessons if each.labelled.limbs for row in each.further(judge)
    ]
    values, own_odds, right, shares = map(np.array, zip(*rows, strict=True))
    names = list(RIVALRY.functions)
    ranges = _ranges(values[right], values, names, choice.further)
    design = _shortfalls(values, names, ranges)
    costs = _regress(design, _spread(design), own_odds, np.arange(len(rows)), right, shares)
    return Judge(judge.arm, judge.leg, _scale(ranges, costs))


def fit(lessons: Sequence[Lesson], choice: MeasureChoice) -> Judge:
    """Combinations that were made by blending teach only the scale for further strikes."""
    real = [each for each in lessons if each.labelled.variation not in (COMBINED, IN_A_TAKE)]
    return _with_further(fit_first(real, choice), lessons, choice)


Ranges = dict[str, tuple[float, float]]


def _ranges(strikes: Floats, others: Floats, names: list[str], chosen: Iterable[str]) -> Ranges:
    """`poor` and `enough`. A measure that is a degree from 0 to 1 keeps that range."""
    ranges = {}
    for name in chosen:
        good, any_ = strikes[:, names.index(name)], others[:, names.index(name)]
        poor, enough = np.quantile(any_, _POOR).round(2), np.quantile(good, _ENOUGH).round(2)
        is_degree = any_.min() == 0 and any_.max() == 1
        ranges[name] = (0.0, 1.0) if is_degree else (min(poor, enough - 0.01), enough)
    return ranges


def _shortfalls(values: Floats, names: Iterable[str], ranges: Ranges) -> Floats:
    """(thrusts, 1 + ranges): a one, then from 0 for enough of each measure to -1 for poor."""
    columns = dict(zip(names, values.T, strict=True))
    short = [np.interp(columns[name], ends, (-1, 0)) for name, ends in ranges.items()]
    return np.column_stack([np.ones(len(values)), *short])


def _spread(design: Floats) -> Floats:
    return np.r_[0, np.maximum(design[:, 1:].std(axis=0), 0.1)]


def _log_odds(values: Floats, names: Iterable[str], scale: Scale) -> Floats:
    ranges = {name: (poor, enough) for name, (poor, enough, _) in scale.weights.items()}
    costs = [weight.cost for weight in scale.weights.values()]
    return _shortfalls(values, names, ranges) @ [scale.best, *costs]


def _scale(ranges: Ranges, costs: Floats) -> Scale:
    best, *rest = costs.round(1).tolist()
    weights = (
        Weight(float(a), float(b), c) for (a, b), c in zip(ranges.values(), rest, strict=True)
    )
    return Scale(best, dict(zip(ranges, weights, strict=True)))


def _regress(
    design: Floats, spread: Floats, offset: Floats, group: Ints, right: Flags, shares: Floats
) -> Floats:
    """The likeliest costs, if each group chooses one of its right rows, or none if it has none."""
    groups = len(shares)
    is_none = np.bincount(group, right, groups) == 0

    def loss(costs: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.clip(design @ costs + offset, -200, 200))
        whole = 1 + np.bincount(group, odds, groups)
        wanted = is_none + np.bincount(group, odds * right, groups)
        slopes = shares[group] * odds * (1 / whole[group] - right / wanted[group])
        pull = _RIDGE * spread**2 * costs
        return shares @ np.log(whole / wanted) + pull @ costs / 2, slopes @ design + pull

    bounds = [(0 if each else None, None) for each in spread]
    return minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", bounds=bounds).x
