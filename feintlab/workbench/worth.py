"""What a feint is worth in the fight model: whom it draws a defence from, and what then lands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import Thread

import numpy as np

from feintlab.animation.arrays import length
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feints.chaining import MAX_TABLE_ATTACKS, follow_table
from feintlab.fighters.game_clips import in_game_time
from feintlab.fighters.working_out.derive import clip_timing, measured_strike
from feintlab.strategy.fight.defaults import NEEDED_DEFENCES, default_defence, quickest
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import default_attacks
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.workbench.editor import Worth
from feintlab.workbench.blanks import Blank

REACTION_TICKS = range(6, 28, 2)
_FEINT = "\0feint"  # No attack has this name.


@dataclass(frozen=True)
class Question:
    """`feint` is cut from the first of `blanks`, which may all follow it."""

    feint: FeintClip
    blanks: tuple[Blank, ...]
    game_time: bool


class Appraiser:
    """Works beside the window, since the fight model may first have to be compiled."""

    def __init__(self) -> None:
        self._thread: Thread | None = None
        self._answer: tuple[Question | None, Worth | str] = None, ""
        self.has_news = False

    def ask(self, question: Question) -> Worth | str:
        """Until it is worked out, the last answer about the same attack stands in."""
        asked, answer = self._answer
        if asked != question and not (self._thread and self._thread.is_alive()):
            self._thread = Thread(target=self._work, args=(question,), daemon=True)
            self._thread.start()
        return answer if asked and asked.blanks == question.blanks else "Working it out…"

    def _work(self, question: Question) -> None:
        answer: Worth | str
        try:
            answer = worth(question)
        except ValueError:  # pydantic's, for an attack that is too long or too short for a move
            answer = "The fight model cannot time these attacks."
        self._answer, self.has_news = (question, answer), True


def worth(question: Question) -> Worth:
    """Against a copy of the fighter who watches, and whose counter is the quickest attack."""
    from feintlab.strategy.plans.dual_action import DualAction  # It is slow to import.

    blanks, rules = question.blanks[:MAX_TABLE_ATTACKS], Rules()
    attacks, bridges = _moves(blanks, question.game_time)
    defences = tuple(default_defence(f"\0{style}", style, rules) for style in NEEDED_DEFENCES)
    opponent = Fighter(name="fighter", attacks=attacks, defences=defences)
    waits = tuple((_FEINT, name, ticks) for name, ticks in bridges.items())
    fighter = opponent.model_copy(update={"bridge_ticks": waits})
    feint = _feint_move(blanks[0].attack, attacks[0], question.feint, question.game_time)
    actions = [DualAction(fighter, feint, opponent, rules, ticks) for ticks in REACTION_TICKS]
    bitten = [action.play(attacks[0], None).bitten for action in actions]

    def landing(counter: Attack | None) -> dict[str, list[bool]]:
        return {
            attack.name: [
                bit and action.play(attack, counter).fate == "landed"
                for action, bit in zip(actions, bitten, strict=True)
            ]
            for attack in attacks
            if attack.name in bridges
        }

    reactions_s = [ticks / TICKS_PER_SECOND for ticks in REACTION_TICKS]
    return Worth(reactions_s, bitten, landing(None), landing(quickest(attacks, rules)[0]))


@lru_cache(maxsize=4)
def _moves(blanks: Sequence[Blank], game_time: bool) -> tuple[tuple[Attack, ...], dict[str, int]]:
    """The attacks' numbers, and the wait before each one that may follow a feint of the first."""
    clips, sources = [blank.attack for blank in blanks], [blank.source for blank in blanks]
    attacks = default_attacks([measured_strike(c, c.strike.level) for c in clips], Rules())
    if not game_time:
        attacks = tuple(
            Attack.model_validate(attack.model_dump() | clip_timing(clip, attack))
            for attack, clip in zip(attacks, clips, strict=True)
        )
    follows = follow_table(sources, [blank.guard for blank in blanks])
    return attacks, {
        link.then: round(link.bridge_s * TICKS_PER_SECOND)
        for link in follows
        if (link.first, link.after, link.allowed) == (sources[0].name, "feint", True)
    }


def _feint_move(clip: AttackClip, attack: Attack, feint: FeintClip, game_time: bool) -> Feint:
    """In game time it is revealed at the same pose of the attack, and goes back at its own pace."""
    per_frame = TICKS_PER_SECOND / feint.clip.fps
    reveal = round(feint.reveal * per_frame)
    if game_time:
        timed = in_game_time(clip, attack).motion[: attack.startup_ticks]
        pose = clip.motion[min(feint.reveal, clip.strike.contact)]
        reveal = int(np.argmin(length(timed - pose).sum(axis=1)))
    reveal = min(reveal, attack.startup_ticks - 1)
    cancel, total = (
        reveal + max(round((frame - feint.reveal) * per_frame), 1)
        for frame in (feint.cancel, len(feint.clip) - 1)
    )
    return Feint(
        name=_FEINT, attack=attack.name, reveal_tick=reveal, cancel_tick=cancel, total_ticks=total
    )
