"""Choosing which cuts of an attack become feints: a short list, or what the user asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.pose import Pose
from feintlab.feint.cuts.measures import CONVINCING_TRAVEL
from feintlab.feint.cuts.merit import DEEP, MIN_REVEAL_S, back_s, convinces, depth, flaws, merit
from feintlab.feint.cuts.palindrome import stage_frames
from feintlab.feint.cuts.result import METHODS, FeintClip, Method, Refusal
from feintlab.feint.cuts.single import feint_at, quickest
from feintlab.feint.cuts.style import Amount, Style
from feintlab.feint.strikes.attack import AttackClip

_CUTS_TRIED = 16
_PALINDROME_CUTS_TRIED = 4  # of each, for a place on the short list
_PUNCH_BACK_S, _KICK_BACK_S = 0.45, 0.7  # from the reveal to the guard, as a fighter would be
_COST_OF_LATENESS = 1.5  # per second beyond that, against a depth
_DISTINCT_DEPTH = 0.08
_ALL_BUT_LANDS = 0.9  # a depth beyond which a feint is a last resort

Item = TypeVar("Item")
Outcome = tuple[list[FeintClip], list[Refusal]]


@dataclass(frozen=True)
class Order:
    """What is wanted of an attack: one feint with this `cut` or total `length` or both, or
    `lengths` different cuts by each method, or with none of them the short list.

    Without a `method`, any will do. `name` is for an order of one feint.
    """

    method: Method | None = None
    cut: Amount | None = None
    length: Amount | None = None
    lengths: int | None = None
    style: Style = Style()  # noqa: RUF009 (frozen)
    name: str | None = None


def cut_feints(attack: AttackClip, order: Order, guard: Pose | None = None) -> Outcome:
    """The feints, the best first, and a refusal for whatever was wanted and cannot be had."""
    cutter = _Cutter(attack, order, guard)
    if order.cut is not None:
        feints, refusals = cutter.at_cut(order.cut)
    elif order.length is not None:
        feints, refusals = cutter.of_length(
            order.length.frames(attack.clip.fps, len(attack.clip) - 1)
        )
    elif order.lengths is not None:
        outcomes = [cutter.lengths(method, order.lengths) for method in cutter.methods]
        feints = [feint for made, _ in outcomes for feint in made]
        refusals = [refusal for _, refused in outcomes for refusal in refused]
    else:
        feints, refusals = cutter.short_list()
    if order.name:
        feints = [replace(feint, clip=replace(feint.clip, name=order.name)) for feint in feints]
    return ranked(attack, feints), refusals


def ranked(attack: AttackClip, feints: Sequence[FeintClip]) -> list[FeintClip]:
    return sorted(feints, key=lambda f: (len(flaws(attack, f)), -merit(attack, f)))


@dataclass(frozen=True, eq=False)
class _Cutter:
    attack: AttackClip
    order: Order
    guard: Pose | None

    @property
    def methods(self) -> Sequence[Method]:
        if self.order.method:
            return [self.order.method]
        return METHODS if self.order.style.pattern == "single" else ("windup", "retract")

    def short_list(self) -> Outcome:
        """A twitch, a half and a deep feint, and one by another method where it looks right."""
        attack, (first, *others) = self.attack, self.methods
        tried = self._tried(first)
        # Someone who names a method or a style gets it with its flaws, if there is nothing better.
        lenient = self.order.method or not self.order.style.is_usual
        passing = [f for f in _made(tried) if convinces(f)]
        keepers = [feint for feint in passing if not flaws(attack, feint)]
        if not (lenient or any(back_s(feint) <= self._goal_s for feint in keepers)):
            keepers = list({f.cut: f for f in keepers + self._hurried(passing)}.values())
        spares = [
            feint
            for method in others
            for feint in _made(
                self._tried(method, _PALINDROME_CUTS_TRIED if keepers else _CUTS_TRIED)
            )
            if convinces(feint)
        ]
        right = [feint for feint in spares if not flaws(attack, feint)]
        if keepers and not (self.order.method and len(keepers) < 3):
            brisk = [feint for feint in right if back_s(feint) <= _KICK_BACK_S]
            best = sorted(brisk, key=lambda feint: -merit(attack, feint))[:1]
            return self._three_depths(keepers) + best, []
        if pool := right or ((passing or spares) if lenient else []):
            return self._three_depths(pool), []
        refusal = self._most_telling(first, tried)
        for style in self._plainer_styles():
            if any(map(convinces, _made(self._tried(first, style=style)))):
                return [], [_with_advice(refusal, self._options(style))]
        return [], [refusal]

    def lengths(self, method: Method, count: int) -> Outcome:
        tried = self._tried(method, max(24, 2 * count))
        chosen = _spread([feint for feint in _made(tried) if convinces(feint)], count)
        if len(chosen) == count:
            return chosen, []
        if not chosen:
            return [], [self._most_telling(method, tried)]
        reason = (
            f"only {len(chosen)} of {count} lengths exist: the stage has "
            f"{stage_frames(self.attack, method)} frames at {self.attack.clip.fps:g} fps, and a "
            "cut must go far enough to convince and leave room to turn within the limits"
        )
        return chosen, [Refusal(method, reason)]

    def at_cut(self, amount: Amount) -> Outcome:
        """By the first method that can. `retract` counts from the end, so it must be named."""
        attack, style, fps = self.attack, self.order.style, self.attack.clip.fps
        methods = [m for m in self.methods if m != "retract"] or self.methods
        stage = stage_frames(attack, methods[0])
        cut = amount.frames(fps, stage)
        total = self.order.length
        frames = total.frames(fps, len(attack.clip) - 1) if total else None

        def attempts(cut: int, style: Style, frames: int | None) -> Iterator[FeintClip | Refusal]:
            return (feint_at(attack, m, cut, style, self.guard, frames) for m in methods)

        def works(cut: int, style: Style, frames: int | None) -> FeintClip | None:
            return next((f for f in attempts(cut, style, frames) if isinstance(f, FeintClip)), None)

        if feint := works(cut, style, frames):
            return [feint], []
        refusal = next(no for no in attempts(cut, style, frames) if isinstance(no, Refusal))
        nearby = _spread(list(range(1, stage)), 3 * _CUTS_TRIED)
        nearby.sort(key=lambda other: abs(other - cut))
        styles = [style, *self._plainer_styles()]
        for other, plainer in (
            *((cut, each) for each in styles),
            *((other, each) for each in (style, styles[-1]) for other in nearby),
        ):
            if feint := works(other, plainer, None):
                options = [f"--cut {other}f", *self._options(plainer)]
                if frames is not None:
                    least = len(quickest(attack, feint, self.guard, frames).clip) - 1
                    options += [
                        f"--length {n}f" for n in (frames, least) if works(other, plainer, n)
                    ][:1]
                return [], [_with_advice(refusal, options)]
        return [], [refusal]

    def of_length(self, frames: int) -> Outcome:
        """The deepest convincing feint that can be made to last this long, at best unhurried."""
        attack, style = self.attack, self.order.style
        shortest: list[FeintClip] = []
        refusals = []
        for method in self.methods:
            tried = self._tried(method)
            passing = [feint for feint in _made(tried) if convinces(feint)]
            fitting = [feint for feint in reversed(passing) if len(feint.clip) - 1 <= frames]
            briefest = sorted(passing, key=lambda feint: len(feint.clip))[:3]
            hurried = [
                quickest(attack, f, self.guard, frames) for f in briefest if f not in fitting
            ]
            for feint in fitting + [f for f in hurried if len(f.clip) - 1 <= frames]:
                fitted = feint_at(attack, method, feint.cut, style, self.guard, frames)
                if isinstance(fitted, FeintClip) and convinces(fitted):
                    return [fitted], []
            shortest += filter(convinces, hurried + fitting)
            refusals += [] if passing else [self._most_telling(method, tried)]
        if not shortest:
            return [], refusals[:1]
        nearest = min(shortest, key=lambda feint: abs(len(feint.clip) - 1 - frames))
        reason = f"no feint of {frames / attack.clip.fps:.3f} s both convinces and keeps the limits"
        options = [f"--length {len(nearest.clip) - 1}f", *self._options(style)]
        return [], [_with_advice(Refusal(nearest.method, reason), options)]

    def _tried(
        self, method: Method, most: int = _CUTS_TRIED, style: Style | None = None
    ) -> dict[int, FeintClip | Refusal]:
        """By cut. Cuts are spread over both the time and the limb's path, whose end is quick."""
        attack, stage = self.attack, stage_frames(self.attack, method)
        gone = np.maximum.accumulate(self._gone(method)[:stage])
        soonest = np.searchsorted(gone, CONVINCING_TRAVEL / 4) - round(0.05 * attack.clip.fps)
        cuts = np.arange(
            min(max(soonest, np.ceil(MIN_REVEAL_S * attack.clip.fps)), stage - 1), stage
        )
        cuts = np.maximum(cuts, 1).astype(int) if len(cuts) else np.array([1])
        if len(cuts) > most:
            limb = attack.motion[:: -1 if method == "retract" else 1, attack.striker][cuts]
            path = np.append(0, np.cumsum(length(np.diff(limb, axis=0))))
            spread = np.linspace(0, 1, len(cuts)) + path / max(path[-1], 1e-9)
            marks = (np.arange(most) + 0.5) / most * spread[-1]
            cuts = cuts[np.unique(np.abs(spread[:, None] - marks).argmin(axis=0))]
        style = style or self.order.style
        return {cut: feint_at(attack, method, cut, style, self.guard) for cut in cuts.tolist()}

    def _gone(self, method: Method) -> np.ndarray:
        limb = self.attack.motion[:: -1 if method == "retract" else 1, self.attack.striker]
        return length(limb - limb[0])

    @property
    def _goal_s(self) -> float:
        return _PUNCH_BACK_S if self.attack.strike.limb.is_arm else _KICK_BACK_S

    def _hurried(self, feints: list[FeintClip]) -> list[FeintClip]:
        """Those that are keepers once their return is as near to the goal as the limits allow."""
        attack, goal = self.attack, int(self._goal_s * self.attack.clip.fps)
        hurried = (
            quickest(attack, feint, self.guard, min(feint.reveal + goal, len(attack.clip) - 2))
            for feint in sorted(feints, key=back_s)[:4]
        )
        return [feint for feint in hurried if convinces(feint) and not flaws(attack, feint)]

    def _three_depths(self, feints: list[FeintClip]) -> list[FeintClip]:
        attack = self.attack
        depths = np.array([depth(attack, feint) for feint in feints])
        cost = _COST_OF_LATENESS * np.maximum([back_s(feint) - self._goal_s for feint in feints], 0)
        cost += 4 * np.maximum(depths - _ALL_BUT_LANDS, 0)
        twitch, deep = int((depths + 2 * cost).argmin()), int((abs(depths - DEEP) + cost).argmin())
        chosen = [twitch] + [deep] * bool(depths[deep] - depths[twitch] > _DISTINCT_DEPTH)
        apart = np.abs(depths[:, None] - depths[chosen]).min(axis=1)
        between = (depths > depths[twitch]) & (depths < depths[deep]) & (apart > _DISTINCT_DEPTH)
        if between.any():
            chosen.insert(1, int(np.where(between, apart - cost, -np.inf).argmax()))
        return [feints[index] for index in chosen]

    def _plainer_styles(self) -> list[Style]:
        """Styles ever further from the one asked for, and nearer to the default."""
        style = self.order.style
        speeds = {round(float(s), 1) for s in np.linspace(style.return_speed, 1, 5)[1:]}
        styles = [
            replace(style, return_speed=speed)
            for speed in sorted(speeds - {style.return_speed}, key=lambda s: -abs(s - 1))
        ]
        return styles + [replace(style, return_speed=1, hold=Style.hold)] * bool(style.hold.value)

    def _options(self, style: Style) -> list[str]:
        """The user's own options for timing, with the values of this style."""
        asked, hold = (
            self.order.style,
            style.hold.frames(self.attack.clip.fps, self.attack.strike.contact),
        )
        speed = [f"--return-speed {style.return_speed:g}"] * (asked.return_speed != 1)
        return speed + [f"--hold {hold}f"] * bool(asked.hold.value)

    def _most_telling(self, method: Method, tried: dict[int, FeintClip | Refusal]) -> Refusal:
        """Why the first cut that would have gone far enough to convince is of no use."""
        gone = self._gone(method)
        far = [cut for cut in tried if cut < len(gone) and gone[cut] >= CONVINCING_TRAVEL]
        cut = far[0] if far else max(tried)
        outcome = tried[cut]
        if isinstance(outcome, Refusal):
            return outcome
        return Refusal(method, f"cut at frame {cut}, {' and '.join(flaws(self.attack, outcome))}")


def _made(tried: dict[int, FeintClip | Refusal]) -> list[FeintClip]:
    return [feint for feint in tried.values() if isinstance(feint, FeintClip)]


def _spread(items: list[Item], count: int) -> list[Item]:
    """Up to `count` items, evenly spaced, always with the last."""
    if len(items) <= count:
        return items
    return [items[i] for i in np.linspace(len(items) - 1, 0, count).round().astype(int)[::-1]]


def _with_advice(refusal: Refusal, options: list[str]) -> Refusal:
    nearest = " ".join(options)
    return replace(refusal, reason=f"{refusal.reason}; the nearest that works is {nearest}")
