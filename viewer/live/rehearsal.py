"""How each attack must be aimed, learned beforehand by staging it once against a still opponent.

A live fight cannot be read ahead, so its blows reuse the distance and the warp found here, and
are put right as they land.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.body import FLAT
from feintlab.strategy.bouts.replay import Contact, Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.person import Person
from feintlab.viewer.performer import Performer
from feintlab.viewer.staging import StagedBout, stage
from feintlab.viewer.staging.acting.repertoire import repertoire_of
from feintlab.viewer.staging.anatomy.rig import MeasuredLimb
from feintlab.viewer.staging.ring import TICK_S

_REST_TICKS = 25


@dataclass(frozen=True, eq=False)
class Aim:
    """`turns` are extra rotation vectors for the limb's chain at the contact.

    `targets` is (startup + 1, 3): where the opponent should stand at each age, in the attacker's
    own frame, for the clip's root motion to do the rest.
    """

    limb: MeasuredLimb
    turns: Floats
    targets: Floats


Aims = tuple[dict[str, Aim], dict[str, Aim]]  # by side and attack


def rehearse(fighters: tuple[Fighter, Fighter], performers: tuple[Performer, Performer]) -> Aims:
    """Every clip is prepared too, so that none stalls the fight."""
    for fighter, performer in zip(fighters, performers, strict=True):
        own = repertoire_of(performer)
        for source in (*performer.defences.values(), *performer.extras.values()):
            own.pose(source, 1, 1, 1, 1)
        for feint in fighter.feints:
            own.strike(feint)
        own.fall(1, knockout=True)
        own.rise()
    twins = performers[0] is performers[1] and fighters[0].attacks == fighters[1].attacks
    staged = stage(_drill(fighters, (0,) if twins else (0, 1)), performers)
    a, b = (
        {c.move: _aim(staged, c) for c in staged.replay.contacts if c.attacker == side}
        for side in (0, 1)
    )
    return a, a if twins else b


def _drill(fighters: tuple[Fighter, Fighter], sides: tuple[int, ...]) -> Replay:
    a, b = (
        fighter.model_copy(
            update={"attacks": tuple(at.model_copy(update={"damage": 0}) for at in fighter.attacks)}
        )
        for fighter in fighters
    )
    people = Person(), Person()
    rules = Rules().model_copy(update={"round_ticks": 10**6, "closing_ticks": _REST_TICKS})
    bout = LiveBout((a, b), rules, people)
    for side in sides:
        for attack in fighters[side].attacks:
            bout.play_until(bout.tick + _REST_TICKS)
            people[side].press(attack.name)
            busy_ticks = max(attack.total_ticks, attack.startup_ticks + attack.hit_stun_ticks)
            bout.play_until(bout.tick + busy_ticks)
    return bout.replay(seed=0)


def _aim(staged: StagedBout, contact: Contact) -> Aim:
    side, tick = contact.attacker, contact.tick
    own = repertoire_of(staged.performers[side])
    attack = next(a for a in staged.replay.fighters[side].attacks if a.name == contact.move)
    strike, montage = own.performer.strikes[attack.name], own.strike(attack)
    limb = own.rig.limb(strike.limb)
    plain = montage.clip.at(strike.contact_s or 0.0).rotation[list(limb.chain)]
    aimed = staged.pose(side, tick).rotation[list(limb.chain)]
    turns = quaternion.to_rotation_vector(quaternion.multiply(quaternion.inverse(plain), aimed))

    mine, theirs = (
        staged.placement(s, tick) @ np.linalg.inv(staged.performers[s].body.to_stage)
        for s in (side, 1 - side)
    )
    frames = montage.clip_times_s(np.arange(attack.startup_ticks + 1) * TICK_S) * montage.clip.fps
    assert montage.root_motion is not None
    travel = montage.root_motion[np.clip(frames.round().astype(int), 0, len(montage.clip) - 1)]
    target = (np.linalg.inv(mine) @ theirs)[:3, 3]
    return Aim(limb, turns, (target + travel[-1] - travel) * FLAT)
