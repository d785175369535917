"""The attack or its feint at random, for a person who defends when they believe it."""

import random
from dataclasses import dataclass, field
from statistics import median

from feintlab.viewer.inspection import ClipShow
from feintlab.viewer.workbench.editor import FeintSheet

TRIALS = 10
WAIT_S = (0.7, 1.9)
VERDICT_S = 0.9


@dataclass
class Trial:
    """`pressed_s` counts from the start of the move."""

    is_feint: bool
    wait_s: float
    pressed_s: float | None = None


@dataclass
class BlindTest:
    """Half of the trials are feints. A press before the move begins starts the wait again."""

    sheet: FeintSheet
    rng: random.Random = field(default_factory=random.Random)

    def __post_init__(self) -> None:
        self._waiting = [Trial(n % 2 == 0, self.rng.uniform(*WAIT_S)) for n in range(TRIALS)]
        self.rng.shuffle(self._waiting)
        self.finished: list[Trial] = []
        self.time_s = -self._waiting[0].wait_s - VERDICT_S
        self._too_early = False

    @property
    def over(self) -> bool:
        return not self._waiting

    @property
    def show(self) -> ClipShow:
        """Until the move begins it is the attack, since some feints start from another pose."""
        is_feint = not self.over and self._waiting[0].is_feint and self.time_s >= 0
        return self.sheet.show if is_feint else self.sheet.attack

    def advance(self, elapsed_s: float) -> None:
        self.time_s += 0 if self.over else elapsed_s
        if self.time_s > self.sheet.show.duration_s:
            self.finished.append(self._waiting.pop(0))
            self._too_early = False
            self.time_s = 0 if self.over else -self._waiting[0].wait_s - VERDICT_S

    def defend(self) -> None:
        if self.over or self._waiting[0].pressed_s is not None:
            return
        if self.time_s >= 0:
            self._waiting[0].pressed_s = self.time_s
        else:
            self._too_early = True
            self._waiting[0].wait_s = self.rng.uniform(*WAIT_S)
            self.time_s = -self._waiting[0].wait_s - VERDICT_S

    def verdict(self) -> tuple[str, bool] | None:
        """On the trial just played, and whether the person did well. It is gone before the next."""
        if not self.over and self.time_s > -self._waiting[0].wait_s:
            return None
        if self._too_early:
            return "TOO EARLY", False
        if not self.finished:
            return "SPACE TO DEFEND", True
        trial = self.finished[-1]
        if trial.is_feint:
            return ("YOU READ IT", True) if trial.pressed_s is None else ("YOU BIT", False)
        return ("BLOCKED", True) if self._blocked(trial) else ("HIT", False)

    def results(self) -> list[str]:
        feints = [trial for trial in self.finished if trial.is_feint]
        attacks = [trial for trial in self.finished if not trial.is_feint]
        bites = sum(trial.pressed_s is not None for trial in feints)
        lines = [
            f"You bit on {bites} of {len(feints)} feints",
            f"You blocked {sum(map(self._blocked, attacks))} of {len(attacks)} attacks",
        ]
        if presses_s := [t.pressed_s for t in self.finished if t.pressed_s is not None]:
            lines.append(f"You usually pressed {1000 * median(presses_s):.0f} ms into the move")
        return lines

    def _blocked(self, trial: Trial) -> bool:
        return trial.pressed_s is not None and trial.pressed_s <= self.sheet.contact_s
