"""What one fighter plays and when, read from the replay."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from feintlab.animation.limb import FEET
from feintlab.animation.motion.montage import Montage
from feintlab.strategy.bouts.replay import Contact, MoveSpan, Replay, Shift, Span, Stun
from feintlab.strategy.fight.moves import Defence, Footstep
from feintlab.viewer.performer import PoseClip
from feintlab.viewer.staging.acting.repertoire import Blow, MontageRepertoire
from feintlab.viewer.staging.ring import TICK_S

_DEFENCE_TICKS = 11  # the least in which a defence looks human; it starts early if it has to
RAISE_TICKS = 7  # and the least in which it can be shown at all
_FLINCH_TICKS = 13
_TAIL_TICKS = 20  # how long a strike may go on once its fighter is free
_FALL_SHARE, _RISE_SHARE = 0.42, 0.52  # of a knockdown
VICTORY_DELAY_TICKS = 45
_LEAST_STEP_M = 0.1


@dataclass(frozen=True, eq=False)
class Cue:
    tick: int
    montage: Montage
    rate: float = 1.0
    stop_tick: int | None = None  # when to blend out what is left of it


def cues(replay: Replay, side: int, own: MontageRepertoire, other: MontageRepertoire) -> list[Cue]:
    """In order of time."""
    found = [*_steps(replay, side, own), *_moves(replay, side, own)]
    hits = {c.tick: c for c in replay.contacts if c.attacker != side and c.outcome == "hit"}
    for stun in replay.stuns:
        if stun.side == side:
            found += stun_cues(stun, hits.get(stun.start_tick), own, other)
    found += _gestures(replay, side, own)
    return sorted(found, key=lambda cue: cue.tick)


def stun_cues(
    stun: Stun, hit: Contact | None, own: MontageRepertoire, other: MontageRepertoire
) -> list[Cue]:
    if stun.kind in ("down", "out"):
        return _knockdown(stun, own)
    if stun.kind == "block":
        return []
    source = _reaction(own, hit, other.blow(hit.move)) if hit else own.performer.extras["hit_head"]
    back_ticks = max(stun.end_tick - stun.start_tick - _FLINCH_TICKS, 0) + 14
    return [Cue(stun.start_tick, own.pose(source, _FLINCH_TICKS, 2, back_ticks, 9))]


def busy_spans(replay: Replay, side: int) -> list[Span]:
    spans: list[MoveSpan | Stun | Shift] = [*replay.moves, *replay.stuns, *replay.shifts]
    return [span for span in spans if span.side == side]


def held_guards(replay: Replay, side: int) -> list[MoveSpan]:
    held = {move.name for move in replay.fighters[side].defences if move.held}
    return [span for span in replay.moves if span.side == side and span.move in held]


def step_cue(step: Shift, own: MontageRepertoire) -> Cue | None:
    """A step that gets nowhere, against the ropes or the opponent, is not shown."""
    ahead_m = step.by_m * (1 - 2 * step.side)
    montage = own.step(ahead_m > 0, step.end_tick - step.start_tick)
    return Cue(step.start_tick, montage) if montage and abs(ahead_m) > _LEAST_STEP_M else None


def _steps(replay: Replay, side: int, own: MontageRepertoire) -> Iterator[Cue]:
    """In place, since the replay's positions do the travelling."""
    for shift in replay.shifts:
        if (shift.side, shift.cause) == (side, "step") and (cue := step_cue(shift, own)):
            yield replace(cue, montage=replace(cue.montage, root_motion=None))


def _moves(replay: Replay, side: int, own: MontageRepertoire) -> Iterator[Cue]:
    moves = {move.name: move for move in replay.fighters[side].moves}
    stoppers = {move.name: move for move in replay.fighters[1 - side].defences}
    made = {c.tick: c for c in replay.contacts if c.attacker == side}
    met = {c.tick for c in replay.contacts if c.attacker != side}
    missed = {miss.tick for miss in replay.misses if miss.attacker == side}
    busy_until = 0
    for span in replay.moves:
        if span.side != side or span.end_tick == span.start_tick:  # It was hit as it began.
            continue
        move, ticks = moves[span.move], range(span.start_tick, span.end_tick + 1)
        if isinstance(move, Defence):
            earliest = max(
                [busy_until, *(t + 4 for t in range(ticks[0] - 16, ticks[0]) if t in met)]
            )
            yield _defence(span, move, own, next((t for t in ticks if t in met), None), earliest)
        elif not isinstance(move, Footstep):
            contact = next((made[t] for t in ticks if t in made), None)
            stopper = stoppers.get(contact.defence or "") if contact else None
            late_ticks = stopper.attacker_delay_ticks if stopper else 0
            if replay.rules.distance and not missed.isdisjoint(ticks):
                late_ticks = replay.rules.distance.miss_ticks
            blocked = contact is not None and contact.outcome == "blocked"
            montage = own.strike(move, late_ticks, span.skipped_ticks, blocked)
            yield Cue(span.start_tick, montage, stop_tick=span.end_tick + _TAIL_TICKS)
        busy_until = max(span.start_tick + 1, span.end_tick - 6)


def _defence(
    span: MoveSpan,
    move: Defence,
    own: MontageRepertoire,
    contact_tick: int | None,
    earliest_tick: int,
) -> Cue:
    """It is at its fullest when the attack arrives, and stays so for as long as it covers."""
    covered_until = span.start_tick + move.raise_ticks + move.cover_ticks
    peak = span.start_tick + _DEFENCE_TICKS
    if contact_tick is not None:
        peak = min(peak, contact_tick) if move.kind == "block" else contact_tick
        covered_until = contact_tick + 5
    start = min(span.start_tick, max(peak - _DEFENCE_TICKS, earliest_tick))
    return defence_cue(move, own, start, peak, span.end_tick if move.held else covered_until)


def defence_cue(move: Defence, own: MontageRepertoire, start: int, peak: int, until: int) -> Cue:
    """It is at its fullest from `peak`, or as soon after as it can be, and lowered on `until`."""
    source, reach_ticks = own.performer.defences[move.name], max(peak - start, RAISE_TICKS)
    hold_ticks = until - start - reach_ticks
    if move.held:
        return Cue(start, own.guard(source, reach_ticks, hold_ticks))
    return Cue(start, own.pose(source, reach_ticks, hold_ticks, max(move.recovery_ticks, 14), 2))


def _reaction(own: MontageRepertoire, hit: Contact, blow: Blow) -> PoseClip:
    """A blow that travels to the attacker's right lands on the victim's right."""
    across = blow.direction[0]
    sided = "hit_head_right" if across < -0.3 else "hit_head_left" if across > 0.3 else "hit_head"
    drives_back = blow.limb in FEET or blow.is_throw
    names = {
        "head": (sided, "hit_head"),
        "body": ("hit_centre" if drives_back else "hit_body", "hit_body"),
        "legs": ("hit_body",),
    }[hit.level]
    return next(own.performer.extras[name] for name in names if name in own.performer.extras)


def _knockdown(stun: Stun, own: MontageRepertoire) -> list[Cue]:
    ticks = stun.end_tick - stun.start_tick
    if stun.kind == "out":
        return [Cue(stun.start_tick, own.fall(min(max(ticks, 45), 80), knockout=True))]
    rise, rise_ticks = own.rise(), max(round(_RISE_SHARE * ticks), 1)
    return [
        Cue(stun.start_tick, own.fall(round(_FALL_SHARE * ticks), knockout=False)),
        Cue(stun.end_tick - rise_ticks, rise, rise.duration_s / (rise_ticks * TICK_S)),
    ]


def _gestures(replay: Replay, side: int, own: MontageRepertoire) -> Iterator[Cue]:
    extras = own.performer.extras
    first_tick = min((press.tick for press in replay.inputs), default=replay.total_ticks)
    if "prepare" in extras and extras["prepare"].clip.duration_s <= first_tick * TICK_S:
        yield Cue(0, own.gesture("prepare"))
    if replay.result.winner == side:
        spans = busy_spans(replay, side)
        tick = max([replay.result.tick + VICTORY_DELAY_TICKS, *(s.end_tick for s in spans)])
        yield from victory_cues(own, tick)


def victory_cues(own: MontageRepertoire, tick: int) -> list[Cue]:
    has_one = "victory" in own.performer.extras
    return [Cue(tick, own.gesture("victory", holds=True))] if has_one else []
