"""One strike, and the stretch of clip that it fills."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length
from feintlab.animation.body import Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import Limb
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.animation.pose import Pose
from feintlab.animation.props import Prop
from feintlab.animation.weapons.second_hand import second_hand

Level = Literal["head", "body", "legs"]


@dataclass(frozen=True)
class Strike:
    """The three stages, in frames of a clip: start < contact <= release <= end.

    The limb stretches out from `start` to `contact`, does damage until `release`, and retracts
    until `end`. `node` is the striking joint. `heading_rad` is where the opponent stands, as a turn
    about +Y from stage +Z. `confidence` runs from 0.5, as likely a strike as not, to 1, and where
    it is low `doubt` gives the main reason.
    """

    limb: Limb
    node: int
    start: int
    contact: int
    release: int
    end: int
    level: Level
    heading_rad: float
    confidence: float = 1.0
    doubt: str | None = None


@dataclass(frozen=True, eq=False)
class AttackClip:
    """A clip trimmed to one strike, which starts at its frame 0. Feints are cut from this.

    The tip of a weapon that strikes counts as one more joint, numbered after the skeleton's nodes.
    """

    body: Body
    clip: Clip
    strike: Strike

    @property
    def weapon(self) -> Prop | None:
        limb = self.strike.limb
        return self.body.held(limb) if self.strike.node == self.body.node(limb) else None

    @property
    def tip(self) -> int:
        """The place in `stage_positions` of the point that strikes."""
        return len(self.body.skeleton) if self.weapon else self.strike.node

    @cached_property
    def lead(self) -> int:
        """The striking joint. Of two hands on a weapon, one may only be the pivot for the other."""
        node, contact = self.strike.node, self.strike.contact
        hand = self.weapon and second_hand(self.body, self.clip.poses[: contact + 1])
        if not hand:
            return node
        at = self.body.stage_positions(self.clip.poses[: contact + 1])[:, [node, hand.chain[2]]]
        own, other = length(at[: contact // 2 + 1] - at[contact]).min(axis=0)
        return hand.chain[2] if other > 2 * own else node

    @cached_property
    def bones(self) -> Ints:
        """The skeleton's own joints, with which `joints` begins."""
        return np.flatnonzero(self.body.skeleton.is_joint)

    @cached_property
    def joints(self) -> Ints:
        return np.append(self.bones, self.tip) if self.weapon else self.bones

    @cached_property
    def striker(self) -> int:
        """The place in `joints` of the point that strikes."""
        return int(np.searchsorted(self.joints, self.tip))

    @cached_property
    def height_m(self) -> float:
        """From the lowest joint to the highest in the first frame: the unit of every measure."""
        return float(np.ptp(self.body.stage_positions(self.clip.poses[0])[self.bones, 1]))

    @cached_property
    def motion(self) -> Floats:
        return self.motion_of(self.clip.poses)

    def motion_of(self, poses: Pose) -> Floats:
        """(frames, joints, 3) stage positions in heights."""
        return self.stage_positions(poses)[:, self.joints] / self.height_m

    def stage_positions(self, poses: Pose) -> Floats:
        """(frames, nodes, 3) in stage metres, and then the weapon's tip."""
        if (weapon := self.weapon) is None:
            return self.body.stage_positions(poses)
        world = self.body.to_stage @ world_matrices(self.body.skeleton, poses)
        return np.concatenate([world[..., :3, 3], weapon.at(world, weapon.tip)[:, None]], axis=1)


def cut_attack(body: Body, clip: Clip, strike: Strike, name: str) -> AttackClip:
    first = strike.start
    shifted = replace(
        strike,
        start=0,
        contact=strike.contact - first,
        release=strike.release - first,
        end=strike.end - first,
    )
    return AttackClip(body, replace(clip.trimmed(first, strike.end), name=name), shifted)


def carried_to(body: Body, attack: AttackClip) -> AttackClip:
    if body is attack.body:
        return attack
    strike = replace(attack.strike, node=body.node(attack.strike.limb))
    return AttackClip(body, retargeted(attack.clip, attack.body, body), strike)


def resampled(attack: AttackClip, fps: float) -> AttackClip:
    if fps == attack.clip.fps:
        return attack
    clip, strike, ratio = attack.clip.resampled(fps), attack.strike, fps / attack.clip.fps
    contact, release = round(strike.contact * ratio), round(strike.release * ratio)
    strike = replace(strike, contact=contact, release=release, end=len(clip) - 1)
    return AttackClip(attack.body, clip, strike)


def other_handed(attack: AttackClip) -> AttackClip:
    limb, heading = attack.strike.limb.opposite, -attack.strike.heading_rad
    strike = replace(attack.strike, limb=limb, node=attack.body.node(limb), heading_rad=heading)
    return AttackClip(attack.body, mirrored(attack.body, attack.clip), strike)
