"""Which of a library's clips a fighter uses, before the user has a say."""

import math
from typing import Any, get_args

from feintlab.animation.arrays import length
from feintlab.clips.idles import nearest_idle
from feintlab.clips.library import Entry
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feint.strikes.likeness import is_same_motion, stance_gap
from feintlab.feint.strikes.name_clues import name_clues
from feintlab.feint.strikes.track import Track
from feintlab.feint.strikes.vocabulary import WEAPONS
from feintlab.fighters.roster import Roster, boxer_library
from feintlab.fighters.sheet import BORROWED, AttackTable, Poses
from feintlab.strategy.fight.defaults import NEEDED_DEFENCES
from feintlab.strategy.fight.rules import DefenceStyle

_ENOUGH_ATTACKS = 4
_ENOUGH_SWINGS = 3
_BARE_HANDED = ("unarmed", "punch", "punching", "jab", "cross", "hook", "uppercut", "boxing")
_MOST_ATTACKS = 24
_NEEDED_POSES = ("idle", "hit_head", "hit_body", "knockdown")


def found_attacks(roster: Roster) -> dict[str, dict[str, Any]]:
    """A table for each strike, those that need no mirroring first."""
    tables = {}
    for entry in sorted(
        roster.library.entries,
        key=lambda e: bool(e.strikes) and roster.needs_mirror(e, e.strikes[0]),
    ):
        for attack, strike in zip(entry.attacks(), entry.strikes, strict=True):
            stages = ("start", "contact", "release", "end")
            times = {f"{s}_s": round(getattr(strike, s) / entry.clip.fps, 3) for s in stages}
            tables[attack.clip.name] = {"clip": entry.name, "limb": strike.limb, **times}
    return tables


def strike_meant(clip: str, table: AttackTable, found: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Of the strikes found in `clip`, the one under way at the table's contact, if there is one.

    Without a contact it is the first within the table's times, preferably of the table's limb.
    """
    first_s, last_s = table.start_s or 0, table.end_s or math.inf
    fitting = [
        stages
        for stages in found.values()
        if stages["clip"] == clip
        and (
            first_s < stages["contact_s"] < last_s
            if table.contact_s is None
            else stages["start_s"] < table.contact_s < stages["end_s"]
        )
    ]
    return min(fitting, key=lambda stages: stages["limb"] != table.limb, default={"clip": clip})


def adds_to(attack: AttackClip, chosen: list[AttackClip], turned_off: list[AttackClip]) -> bool:
    """Whether there is room for it, and it is not another's mirror image or root-motion twin."""
    is_twin = any(is_same_motion(attack, other) for other in (*chosen, *turned_off))
    return len(chosen) < _MOST_ATTACKS and not is_twin


def spare_pieces(roster: Roster, tables: dict[str, dict[str, Any]]) -> set[str]:
    """Strikes that run into each other lack a stance to start from, so whole ones go first."""
    pieces = set()
    for entry in roster.library.entries:
        for n, (a, b) in enumerate(zip(entry.strikes, entry.strikes[1:], strict=False), start=1):
            if b.start <= a.end:
                pieces |= {f"{entry.name}_{n}", f"{entry.name}_{n + 1}"}
    return pieces if len(tables.keys() - pieces) >= _ENOUGH_ATTACKS else set()


def spare_punches(roster: Roster, tables: dict[str, dict[str, Any]]) -> set[str]:
    """An armed fighter with swings enough leaves out the clips that are named as punches."""
    punches = {n for n, t in tables.items() if t["limb"].is_arm and _is_bare_handed(t["clip"])}
    swings = [n for n, t in tables.items() if n not in punches and roster.body.held(t["limb"])]
    return punches if len(swings) >= _ENOUGH_SWINGS else set()


def chosen_defences(roster: Roster) -> dict[str, dict[str, Any]]:
    """One clip for each style. Blocks and a slip are borrowed from the boxer if need be."""
    tables = {}
    for style in get_args(DefenceStyle):
        if entry := best_clip(roster, style):
            tables[entry.name] = {"clip": entry.name, "style": style}
        elif style in NEEDED_DEFENCES:
            tables[style] = {"clip": BORROWED + style, "style": style}
    return tables


def chosen_poses(roster: Roster, attacks: list[AttackClip]) -> dict[str, str]:
    own = {purpose: best_clip(roster, purpose) for purpose in Poses.model_fields}
    own["idle"] = _guard_idle(roster, attacks)
    own["hit_head"] = own["hit_head"] or own["hit_head_left"] or own["hit_head_right"]
    own["hit_body"] = own["hit_body"] or own["hit_centre"]
    if not (own["knockdown"] and own["get_up"]):  # a fall and a rise must share their lying pose
        own["knockout"] = own["knockout"] or own["knockdown"]
        own["knockdown"] = own["get_up"] = None
    boxer = Roster(boxer_library(), "orthodox")
    poses = {}
    for purpose, entry in own.items():
        if entry:
            poses[purpose] = entry.name
        elif purpose in (*_NEEDED_POSES, "get_up", "victory") and (
            lent := best_clip(boxer, purpose)
        ):
            poses[purpose] = BORROWED + lent.name
    return poses


def best_clip(roster: Roster, purpose: str) -> Entry | None:
    """Preferably a clip that is named for the purpose, is in the right stance and stays put."""

    def unsuitability(entry: Entry) -> tuple[bool, bool, float]:
        hips = Track(entry.rig.humanoid(), entry.clip)["hips"]
        wander = float(length(hips[-1] - hips[0]).round(2))
        return not entry.name.casefold().endswith(purpose), roster.needs_mirror(entry), wander

    entries = [entry for entry in roster.library.entries if entry.purpose == purpose]
    return min(entries, key=unsuitability, default=None)


def _guard_idle(roster: Roster, attacks: list[AttackClip]) -> Entry | None:
    """The idle that is nearest to where most attacks start, if it is near at all."""
    idles = sorted(
        (e for e in roster.library.entries if e.purpose == "idle"), key=roster.needs_mirror
    )
    slack = 1.0
    if roster.body.props:  # The boxer's guard is no use to it, so a poorer match will do.
        idles, slack = [entry for entry in idles if not _is_bare_handed(entry.name)], 2.5
        if named := [e for e in idles if not name_clues(e.name).words.isdisjoint(WEAPONS)]:
            idles, slack = named, 10.0
    return nearest_idle(idles, lambda e: stance_gap(roster.body, roster.clip(e), attacks) / slack)


def _is_bare_handed(name: str) -> bool:
    return not name_clues(name).words.isdisjoint(_BARE_HANDED)
