"""The bodies and clips that show a replay's two fighters."""

import logging
import math
from dataclasses import replace
from pathlib import Path

from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.limb import Limb
from feintlab.clips.arms import AS_FOUND, Arms
from feintlab.errors import InputError, as_input_error
from feintlab.feint.strikes.attack import AttackClip, cut_attack
from feintlab.feint.strikes.kinds import peak_frame, stirring_frame
from feintlab.feint.strikes.track import Track
from feintlab.fighters.game_clips import feint_in_game_time, in_game_time
from feintlab.fighters.loading import LoadedFighter
from feintlab.fighters.roster import Roster, library_of
from feintlab.fighters.sheet import BORROWED, AttackTable, Sheet
from feintlab.fighters.source_files import changed_files, moved_strikes
from feintlab.fighters.working_out.choose import best_clip
from feintlab.fighters.working_out.from_numbers import nearest_style
from feintlab.files.documents import checked
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.fight import moves
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.performer import Performer, PoseClip, StrikeClip, with_feet_on_legs

_STAND_INS = {
    "head": ("jab", "cross", "lead_hook", "rear_hook", "uppercut"),
    "body": ("body_shot", "front_kick"),
    "legs": ("roundhouse_kick",),
}
_THROW = AttackTable(
    clip=BORROWED + "walking_shove", limb=Limb.LEFT_HAND, contact_s=0.52, release_s=1.11
)
_BREAK = BORROWED + "throw_break"
_FASTEST_WINDUP = 1.5  # times the speed of its clip
_LEAST_TELL_TICKS = 5  # An attack that had to show any sooner would start with a jump.
STEPS = ("step_in", "step_back")
_POSE_STAND_INS = {
    "idle": "guard_idle",
    "hit_head": "hit_head",
    "hit_body": "hit_body",
    "knockdown": "knockdown",
}

log = logging.getLogger(__name__)


def performers(
    replay: Replay,
    *,
    character: Path | None = None,
    arms: Arms = AS_FOUND,
    may_stand_in: bool = True,
) -> tuple[Performer, Performer]:
    """Reads the clips that the replay names. A move that has no clip is shown by the boxer's.

    If `may_stand_in`, so is a fighter whose clips are not where the replay says.
    """
    origins = replay.cast.get("fighters")
    if not isinstance(origins, list) or len(origins) != 2:
        origins = [{"name": fighter.name} for fighter in replay.fighters]
    sheets = [checked(Sheet, origin, "the replay's cast") for origin in origins]
    sheets = [sheet.model_copy(update=sheet.arms.at_hand().keys | arms.keys) for sheet in sheets]
    sheets = [_with_clips_at_hand(sheet, may_stand_in) for sheet in sheets]
    digests = replay.cast.get("digests")
    if isinstance(digests, list) and len(digests) == 2:
        sheets = list(map(_with_todays_strikes, sheets, digests))
    if character:
        sheets = [sheet.model_copy(update={"character": str(character)}) for sheet in sheets]
    first = LoadedFighter(replay.fighters[0], sheets[0], ())
    second = LoadedFighter(replay.fighters[1], sheets[1], ())
    return performers_of(first, second)


def performers_of(first: LoadedFighter, second: LoadedFighter) -> tuple[Performer, Performer]:
    shown = with_feet_on_legs(performer(first))
    if first.sheet != second.sheet:
        return shown, with_feet_on_legs(performer(second))
    if first.moves == second.moves:
        return shown, shown
    return shown, with_feet_on_legs(performer(replace(second, clips=first.roster.library)))


def performer(loaded: LoadedFighter) -> Performer:
    sheet, fighter = loaded.sheet, loaded.moves
    with as_input_error(f"the clips of {fighter.name}", AnimationError, InputError):
        roster = loaded.roster
        named = {k: BORROWED + v for k, v in _POSE_STAND_INS.items()} | sheet.poses.model_dump(
            exclude_none=True
        )
        extras = {}
        for purpose, reference in named.items():
            entry = roster.entry(reference)
            if roster.needs_mirror(entry) and purpose.endswith(("_left", "_right")):
                purpose = "hit_head_left" if purpose.endswith("right") else "hit_head_right"
            extras[purpose] = pose_clip(roster, roster.clip(entry))
        del extras["idle"]
        for purpose in STEPS if fighter.steps else ():
            if purpose not in extras and (step := best_clip(roster, purpose)):
                extras[purpose] = pose_clip(roster, roster.clip(step))
        defences = {
            move.name: pose_clip(roster, roster.clip(roster.entry(_defence_clip(sheet, move))))
            for move in fighter.defences
        }
        idle = roster.clip(roster.entry(named["idle"]))
        strikes = _strike_clips(roster, sheet, fighter)
    return Performer(
        fighter.name, roster.body, roster.host.character.meshes, idle, strikes, defences, extras
    )


def _with_clips_at_hand(sheet: Sheet, may_stand_in: bool) -> Sheet:
    if not sheet.has_own_clips or Path(str(sheet.source)).exists():
        return sheet
    if not may_stand_in:
        raise InputError(
            f"the clips of {sheet.name} are not at {sheet.source}; put them there, or correct "
            "`source` in the replay's `cast`"
        )
    log.warning(
        "%s is not on this machine, so the boxer stands in for %s", sheet.source, sheet.name
    )
    return Sheet(name=sheet.name, stance=sheet.stance)


def _with_todays_strikes(sheet: Sheet, digests: object) -> Sheet:
    """An attack whose clip was replaced after the bout takes the new clip's limb and times."""
    if not (sheet.has_own_clips and isinstance(digests, dict)):
        return sheet
    with as_input_error(sheet.name, InputError):
        if not (changed := changed_files(sheet, digests)):
            return sheet
        log.warning("%s has changed since the bout", ", ".join(path.name for path in changed))
        moved = moved_strikes(sheet, library_of(sheet), digests)
    attacks = {
        name: sheet.attacks[name].model_copy(update=strike) for name, strike in moved.items()
    }
    return sheet.model_copy(update={"attacks": sheet.attacks | attacks})


def _strike_clips(roster: Roster, sheet: Sheet, fighter: moves.Fighter) -> dict[str, StrikeClip]:
    attacks = {
        move.name: _timed(
            roster.attack(move.name, _attack_table(roster, sheet, fighter, move)), move
        )
        for move in fighter.attacks
    }
    clips = {
        name: _strike_clip(a, a.clip, a.strike.contact / a.clip.fps) for name, a in attacks.items()
    }
    for throw in (move.name for move in fighter.attacks if move.sort == "throw"):
        clips[throw] = replace(clips[throw], is_throw=True)
    for move in fighter.feints:
        attack = attacks[move.attack]
        clips[move.name] = _strike_clip(attack, feint_in_game_time(attack, move), None)
    return clips


def _timed(attack: AttackClip, move: moves.Attack) -> AttackClip:
    """A wind-up that is far too long for its ticks loses its beginning, which a blend replaces."""
    strike, own_speed = attack.strike, attack.clip.fps / TICKS_PER_SECOND
    if (start := strike.contact - math.ceil(_FASTEST_WINDUP * move.startup_ticks * own_speed)) > 0:
        attack = cut_attack(attack.body, attack.clip, replace(strike, start=start), move.name)
    visible_tick = max(move.visible_tick, _LEAST_TELL_TICKS) if start <= 0 else 0
    return in_game_time(attack, move.model_copy(update={"visible_tick": visible_tick}))


def _strike_clip(attack: AttackClip, clip: Clip, contact_s: float | None) -> StrikeClip:
    strike = attack.strike
    ticks, times_s = (0.0, len(clip) - 1.0), (0.0, clip.duration_s)
    return StrikeClip(clip, ticks, times_s, strike.limb, strike.node, strike.heading_rad, contact_s)


def _attack_table(
    roster: Roster, sheet: Sheet, fighter: moves.Fighter, move: moves.Attack
) -> AttackTable:
    """The sheet's own, or the boxer's attack of the same level and rank in speed."""
    table = sheet.attacks.get(move.name)
    if table and table.clip:
        return table
    if move.sort == "throw":
        return _THROW
    peers = [a for a in fighter.attacks if a.level == move.level and a.sort != "throw"]
    peers.sort(key=lambda a: a.startup_ticks)
    options = _STAND_INS[move.level]
    reference = BORROWED + options[peers.index(move) % len(options)]
    entry = roster.entry(reference)
    strike = entry.strikes[0]
    times = {
        "contact_s": strike.contact / entry.clip.fps,
        "release_s": strike.release / entry.clip.fps,
    }
    return AttackTable.model_validate({"clip": reference, "limb": strike.limb, **times})


def _defence_clip(sheet: Sheet, move: moves.Defence) -> str:
    table = sheet.defences.get(move.name)
    if move.kind == "break" and not (table and table.clip):
        return _BREAK
    return (table and table.clip) or BORROWED + (table.style if table else nearest_style(move))


def pose_clip(roster: Roster, clip: Clip) -> PoseClip:
    track = Track(roster.body, clip)
    first = stirring_frame(track)
    return PoseClip(
        clip.trimmed(first, len(clip) - 1), max(peak_frame(track) - first, 1) / clip.fps
    )
