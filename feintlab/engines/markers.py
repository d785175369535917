"""The moments and windows of a clip that a game needs to know of."""

from collections.abc import Mapping, Sequence

import numpy as np

from feintlab.animation.arrays import length
from feintlab.feint.body_feints import BodyFeint
from feintlab.feint.chains import Chain
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.retime import visible_frame
from feintlab.feint.strikes.attack import AttackClip, Strike
from feintlab.fighters.game_clips import feint_revealed_by
from feintlab.files.feint_records import Marker
from feintlab.strategy.fight import moves
from feintlab.strategy.record import TICKS_PER_SECOND

_RECOVERED = 0.02  # heights from the last pose, at the worst joint


def recovered_frame(attack: AttackClip, feint: FeintClip) -> int:
    """From here to the feint's end, the body is as good as back in its stance."""
    motion = attack.motion_of(feint.clip.poses)
    away = np.flatnonzero(length(motion - motion[-1]).max(axis=1) > _RECOVERED)
    return max(int(away.max(initial=-1)) + 1, feint.turn, feint.cancel)


def cancel_window(attack: AttackClip, feints: Sequence[FeintClip] = ()) -> tuple[int, int] | None:
    """The frames between which breaking the attack off at run time makes a feint.

    Before them there is nothing to see. After them the limb cannot stop short of its target. They
    include the cut of each recovery among `feints`.
    """
    latest = feint_revealed_by(attack, attack.strike.contact - 1)
    cuts = [feint.cut for feint in feints if feint.method == "recover"]
    last = max([*cuts, latest.reveal if latest else 0])
    return (min(int(np.ceil(visible_frame(attack))), last - 1, *cuts), last) if last else None


def attack_markers(attack: AttackClip, window: tuple[int, int] | None) -> tuple[Marker, ...]:
    fps = attack.clip.fps
    cancel = (_marker("cancel_window", fps, *window),) if window else ()
    return (*cancel, _hit(attack.strike, fps, 0))


def feint_markers(attack: AttackClip, feint: FeintClip) -> tuple[Marker, ...]:
    frames = {"reveal": feint.reveal, "turn": feint.turn, "cancel": feint.cancel}
    frames["recovered"] = recovered_frame(attack, feint)
    return tuple(_marker(name, feint.clip.fps, frame) for name, frame in frames.items())


def body_feint_markers(feint: BodyFeint) -> tuple[Marker, ...]:
    frames = {"turn": feint.turn, "cancel": feint.turn, "recovered": len(feint.clip) - 1}
    return tuple(_marker(name, feint.clip.fps, frame) for name, frame in frames.items())


def chain_markers(chain: Chain, strikes: Mapping[str, Strike]) -> tuple[Marker, ...]:
    """`strikes` has those of the parts that are real attacks."""
    markers = []
    for part, start in zip(chain.parts[1:], chain.starts[1:], strict=True):
        markers.append(_marker("next", chain.clip.fps, start))
        if part in strikes:
            markers.append(_hit(strikes[part], chain.clip.fps, start))
    return tuple(markers)


def move_markers(move: moves.Move) -> tuple[Marker, ...]:
    """For a clip in game time."""
    spans: dict[str, tuple[int, ...]]
    if isinstance(move, moves.Attack):
        hit = (move.startup_ticks, move.startup_ticks + move.active_ticks)
        spans = {"visible": (move.visible_tick,), "hit": hit}
    elif isinstance(move, moves.Feint):
        spans = {"reveal": (move.reveal_tick,), "cancel": (move.cancel_tick,)}
    elif isinstance(move, moves.Defence) and move.held:
        return (_marker("cover", TICKS_PER_SECOND, move.raise_ticks, move.total_ticks),)
    elif isinstance(move, moves.Defence):
        spans = {"cover": (move.raise_ticks, move.raise_ticks + move.cover_ticks)}
    else:
        spans = {}
    spans["recovered"] = (move.total_ticks,)
    return tuple(_marker(name, TICKS_PER_SECOND, *ticks) for name, ticks in spans.items())


def _hit(strike: Strike, fps: float, start: int) -> Marker:
    last = min(max(strike.release, strike.contact + 1), strike.end)
    return _marker("hit", fps, start + strike.contact, start + last)


def _marker(name: str, fps: float, first: int, last: int | None = None) -> Marker:
    frames = 0 if last is None else last - first
    return Marker(name=name, time_s=round(first / fps, 6), duration_s=round(frames / fps, 6))
