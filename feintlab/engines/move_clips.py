"""A clip for each of a fighter's moves, timed as its frame data says, on the user's own rig."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_positions
from feintlab.engines.carrier import Carrier
from feintlab.engines.clip_export import Item
from feintlab.engines.clip_names import free_names
from feintlab.engines.markers import move_markers
from feintlab.engines.options import ExportOptions
from feintlab.fighters.loading import LoadedFighter
from feintlab.fighters.roster import Roster
from feintlab.fighters.sheet import BORROWED
from feintlab.files.feint_records import ClipKind
from feintlab.strategy.fight import moves
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.performer import Performer, PoseClip
from feintlab.viewing.casting import STEPS, performer, pose_clip

_FASTEST_RETURN = 2.0
_QUICKEST_RISE_TICKS = 5
_HELD_CLIP = {"cover_ticks": 8, "recovery_ticks": 0}  # however long the guard may stay up
_ARRIVED = 0.97  # of the ground that a step covers


def move_items(fighter: LoadedFighter, options: ExportOptions, taken: Iterable[str]) -> list[Item]:
    """One for each move, in order, and then the idle and the reactions."""
    cast, carrier = performer(fighter), Carrier(fighter.roster.host, options.root_motion)
    listed: list[tuple[str, ClipKind, Clip, moves.Move | None]] = []
    for move in fighter.moves.moves:
        if isinstance(move, moves.Defence):
            brief = move.model_copy(update=_HELD_CLIP if move.held else {})
            listed.append((move.name, "defence", _fitted(cast.defences[move.name], brief), brief))
        elif isinstance(move, moves.Footstep):
            listed.append((move.name, "step", _stepping(cast, fighter.roster, move), move))
        else:
            kind: ClipKind = "feint" if isinstance(move, moves.Feint) else "attack"
            listed.append((move.name, kind, _lasting(cast.strikes[move.name].clip, move), move))
    listed.append(("idle", "idle", cast.idle, None))
    reactions = {name: pose for name, pose in cast.extras.items() if name not in STEPS}
    listed += [(name, "reaction", pose.clip, None) for name, pose in reactions.items()]
    names = free_names([f"npc_{name}" for name, *_ in listed], taken, for_engine=True)
    return [
        Item(
            carrier.rig,
            replace(carrier.clip(clip.resampled(options.rate or clip.fps)), name=name),
            kind,
            move_markers(shown) if shown else (),
        )
        for name, (_, kind, clip, shown) in zip(names, listed, strict=True)
    ]


def _lasting(clip: Clip, move: moves.Move) -> Clip:
    """Holding its last pose, if need be, until the move is over."""
    frames = max(len(clip), move.total_ticks + 1)
    return replace(clip, poses=clip.at(np.arange(frames) / clip.fps))


def _fitted(pose: PoseClip, move: moves.Defence) -> Clip:
    """At its fullest from early in its cover to the end of it. Its tail may outlast the move."""
    if move.held:  # It ends at its fullest, for the game to hold.
        rise = (0, max(move.raise_ticks, _QUICKEST_RISE_TICKS)), (0, pose.peak_s)
        times_s = np.interp(range(move.total_ticks + 1), *rise)
        return Clip(move.name, TICKS_PER_SECOND, pose.clip.at(times_s))
    covered = move.raise_ticks + move.cover_ticks
    tail_ticks = (pose.clip.duration_s - pose.peak_s) * TICKS_PER_SECOND / _FASTEST_RETURN
    last = max(move.total_ticks, covered + int(tail_ticks) + 1)
    ticks = (0, move.raise_ticks + move.cover_ticks / 3, covered, last)
    times_s = np.interp(np.arange(last + 1), ticks, (0, *[pose.peak_s] * 2, pose.clip.duration_s))
    return Clip(move.name, TICKS_PER_SECOND, pose.clip.at(times_s))


def _stepping(cast: Performer, roster: Roster, move: moves.Footstep) -> Clip:
    """The fighter's own step, or the boxer's. It arrives as the move ends, and then settles."""
    name = STEPS[move.advance_m < 0]
    pose = cast.extras.get(name) or pose_clip(roster, roster.clip(roster.entry(BORROWED + name)))
    clip = pose.clip
    hips = world_positions(cast.body.skeleton, clip.poses)[:, cast.body.roles["hips"]]
    gone = np.linalg.norm(hips - hips[0], axis=1)
    arrived_s = float(np.argmax(gone >= _ARRIVED * gone.max())) / clip.fps or clip.duration_s
    last = move.total_ticks + int((clip.duration_s - arrived_s) * TICKS_PER_SECOND) + 1
    knots = (0, move.total_ticks, last), (0, arrived_s, clip.duration_s)
    return Clip(move.name, TICKS_PER_SECOND, clip.at(np.interp(range(last + 1), *knots)))
