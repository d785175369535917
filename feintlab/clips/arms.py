"""What the user asks a fighter to hold, put in the hands of their rigs."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import Body
from feintlab.animation.errors import AnimationError
from feintlab.animation.limb import HANDS, Limb
from feintlab.animation.props import Prop, PropKind
from feintlab.animation.weapons.grip import as_model, in_hand, line_of_fists
from feintlab.animation.weapons.hands import shield_bone
from feintlab.animation.weapons.model_file import MESH_SUFFIXES, read_model
from feintlab.animation.weapons.models import SHIELDS, TWO_HANDED, WEAPONS, PropModel, plain
from feintlab.animation.weapons.rack import rack_of, with_props
from feintlab.clips.rigs import Rig
from feintlab.errors import InputError, as_input_error
from feintlab.feint.strikes.attack import AttackClip
from feintlab.strategy.record import Record

NOTHING = "none"
_TOGETHER_M = 0.3  # two wrists on one hilt

_Shift = Annotated[float, Field(ge=-3, le=3)]
_Turn = Annotated[float, Field(ge=-360, le=360)]

log = logging.getLogger(__name__)


class GripTable(Record):
    """Changes to the usual grip, in the axes of `PropModel`. It is turned, then shifted."""

    hand: Literal["left", "right"] | None = None
    length_m: Annotated[float, Field(ge=0.05, le=5)] | None = None
    turn_deg: tuple[_Turn, _Turn, _Turn] = (0, 0, 0)
    shift_m: tuple[_Shift, _Shift, _Shift] = (0, 0, 0)

    def adjustment(self, model: PropModel) -> Floats:
        matrix = np.eye(4)
        for turn in np.diag(np.radians(self.turn_deg)):
            about = quaternion.to_matrix(quaternion.from_rotation_vector(turn))
            matrix[:3, :3] = about @ matrix[:3, :3]
        matrix[:3, :3] *= (self.length_m or model.length_m) / model.length_m
        matrix[:3, 3] = self.shift_m
        return matrix


@dataclass(frozen=True)
class Arms:
    """Each is a plain prop's name, one of the character's own, a mesh file or `none`.

    What is not given is left as the character has it.
    """

    weapon: str | Path | None = None
    shield: str | Path | None = None
    grip: GripTable = field(default_factory=GripTable)
    shield_grip: GripTable = field(default_factory=GripTable)

    def __bool__(self) -> bool:
        return self != Arms()

    @property
    def keys(self) -> dict[str, str]:
        """As a fighter's sheet has them."""
        given = {"weapon": self.weapon, "shield": self.shield}
        return {
            key: str(Path(value).resolve() if is_mesh_file(value) else value)
            for key, value in given.items()
            if value is not None
        }

    @property
    def document(self) -> dict[str, Any]:
        """The keys, and the tables of the grips that are changed."""
        grips = {"grip": self.grip, "shield_grip": self.shield_grip}
        tables = {
            k: grip.model_dump(mode="json", exclude_defaults=True) for k, grip in grips.items()
        }
        return self.keys | {key: table for key, table in tables.items() if table}

    def at_hand(self) -> "Arms":
        """For showing a stored result, with a plain prop in place of a file that is gone."""

        def found(given: str | Path | None, plain_one: str) -> str | Path | None:
            if given and is_mesh_file(given) and not Path(given).exists():
                log.warning("%s is not on this machine, so a plain prop stands in", given)
                return plain_one
            return given

        return replace(self, weapon=found(self.weapon, "sword"), shield=found(self.shield, "round"))

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(Path(v) for v in (self.weapon, self.shield) if v and is_mesh_file(v))


AS_FOUND = Arms()


def is_mesh_file(value: str | Path) -> bool:
    return Path(value).suffix.lower() in MESH_SUFFIXES


def settled(arms: Arms, rigs: Sequence[Rig], attacks: Sequence[AttackClip]) -> Arms:
    """With a shield, if a weapon is given for one hand and the clips are made for both."""
    if (
        arms.shield is not None
        or _is_nothing(arms.weapon)
        or str(arms.weapon).casefold() in TWO_HANDED
    ):
        return arms
    own = _own_props(rigs)
    hand = _weapon_hand(arms, own, attacks)
    named = sum(
        "shield" in f"{r.path.resolve().parent.name}/{r.path.name}".casefold() for r in rigs
    )
    has_bone = any(shield_bone(rig.humanoid(), hand.opposite) is not None for rig in rigs)
    shields = [prop.name for _, prop in own if prop.kind == "shield"]
    if (has_bone or 2 * named > len(rigs)) and not shields and _in_line(attacks, hand) is None:
        log.info("the clips are made for a shield, so one is added; --shield none leaves it out")
        return replace(arms, shield="round")
    return arms


def armed(arms: Arms, rigs: Sequence[Rig], attacks: Sequence[AttackClip]) -> dict[Rig, Rig]:
    """Each of these humanoid rigs, holding `arms`. The `attacks` show which hand, or both."""
    own = _own_props(rigs)
    weapon, shield = _model(arms.weapon, "weapon", own), _model(arms.shield, "shield", own)
    hand = _weapon_hand(arms, own, attacks)
    other = Limb(f"{arms.shield_grip.hand}_hand") if arms.shield_grip.hand else hand.opposite
    if other == hand and (weapon or any(prop.kind == "weapon" for _, prop in own)):
        raise InputError(f"shield_grip.hand: the {hand.label} holds the weapon")
    is_new = weapon is not None and all(prop.name != weapon.name for _, prop in own)
    in_line = _in_line(attacks, hand) if is_new and not shield else None
    takes_both = in_line is not None or str(arms.weapon).casefold() in TWO_HANDED

    def props(body: Body) -> tuple[Prop, ...]:
        held = {prop.hand: prop for prop in body.props}
        if arms.weapon is not None:
            held = {h: p for h, p in held.items() if p.kind == "shield" and not takes_both}
        if arms.shield is not None:
            held = {h: p for h, p in held.items() if p.kind == "weapon"}
        for kind, model, grip, to in (
            ("weapon", weapon, arms.grip, hand),
            ("shield", shield, arms.shield_grip, other),
        ):
            kept = [prop for prop in held.values() if prop.kind == kind]
            if kept and grip != GripTable():
                model = as_model(body, held.pop(min(kept, key=lambda p: p.hand != to).hand))
            if model:
                adjustment = grip.adjustment(model)
                if model is weapon and in_line is not None:
                    adjustment[:3] = in_line @ adjustment[:3]
                held[to] = in_hand(body, model, to, adjustment)
        return tuple(held[each] for each in HANDS if each in held)

    bodies = {
        rig: with_props(rig.humanoid(), rig.character.meshes, props(rig.humanoid())) for rig in rigs
    }
    return {rig: replace(rig, body=body) for rig, body in bodies.items()}


def _own_props(rigs: Sequence[Rig]) -> list[tuple[Body, Prop]]:
    racks = ((rig.humanoid(), rack_of(rig.humanoid(), rig.character.meshes)) for rig in rigs)
    return [(body, prop) for body, rack in racks for prop in rack.props]


def _is_nothing(given: str | Path | None) -> bool:
    return given is None or str(given).casefold() == NOTHING


def _model(
    given: str | Path | None, kind: PropKind, own: Sequence[tuple[Body, Prop]]
) -> PropModel | None:
    if given is None or _is_nothing(given):
        return None
    if is_mesh_file(given):
        with as_input_error(given, AnimationError):
            model = read_model(Path(given), kind)
        log.info("%s is taken to be %.2f m long", Path(given).name, model.length_m)
        return model
    name, builtin = str(given).casefold(), WEAPONS if kind == "weapon" else SHIELDS
    props = [(body, prop) for body, prop in own if prop.kind == kind]
    if found := [(body, prop) for body, prop in props if prop.name.casefold() == name]:
        return as_model(*found[0])
    if name in builtin:
        return plain(name)
    names = ", ".join(dict.fromkeys([*builtin, *(prop.name for _, prop in props), NOTHING]))
    raise InputError(
        f"{kind}: expected {names} or a mesh file ({', '.join(MESH_SUFFIXES)}), not {str(given)!r}"
    )


def _weapon_hand(
    arms: Arms, own: Sequence[tuple[Body, Prop]], attacks: Sequence[AttackClip]
) -> Limb:
    """The right, unless the character's weapons or most one-handed strikes say otherwise."""
    if arms.grip.hand:
        return Limb(f"{arms.grip.hand}_hand")
    weapons = [prop for _, prop in own if prop.kind == "weapon"]
    votes = Counter(prop.hand for prop in [p for p in weapons if p.name == arms.weapon] or weapons)
    if not votes:
        votes.update(a.strike.limb for a in attacks if not _takes_both_hands(a))
    is_left = votes[Limb.LEFT_HAND] > 2 * votes[Limb.RIGHT_HAND]
    return Limb.LEFT_HAND if is_left else Limb.RIGHT_HAND


def _takes_both_hands(attack: AttackClip) -> bool:
    """They are together as it lands, or in line on a pole. Either may then seem to strike."""
    body, landing = attack.body, attack.clip.poses[attack.strike.contact]
    left, right = body.stage_positions(landing)[[body.node(hand) for hand in HANDS]]
    return (
        float(length(left - right)) < _TOGETHER_M or _in_line([attack], Limb.RIGHT_HAND) is not None
    )


def _in_line(attacks: Sequence[AttackClip], hand: Limb) -> Floats | None:
    """The usual turn of a handle through both fists, if most of the attacks have one."""
    lines = [line_of_fists(a.body, hand, a.clip.poses) for a in attacks if a.strike.limb.is_arm]
    found = [line for line in lines if line is not None]
    if 2 * len(found) <= len(lines):
        return None
    return quaternion.to_matrix(quaternion.between(np.eye(3)[1], np.median(found, axis=0)))
