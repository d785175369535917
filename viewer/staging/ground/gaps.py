"""How far apart the fighters stand at every tick.

Staging reads ahead. Each blow needs a distance on its tick, and the gap is the path of least effort
through them all, on top of the clips' own root motion. Where the replay has positions, it keeps to
their gap as far as the blows and the bodies allow.
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import minimum_filter1d

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import AHEAD, LEFT
from feintlab.animation.limb import FEET, HANDS
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.fight.moves import Feint
from feintlab.viewer.staging.acting.actor import Actor
from feintlab.viewer.staging.contacts.targets import MISS_M, landing, near_miss
from feintlab.viewer.staging.curves import during, least_effort, smoothed
from feintlab.viewer.staging.ring import placement

_OPPOSITE = np.array([-1.0, 1.0, -1.0])
_STEP_IN_M = 0.16  # from where fighters wait in an exchange to where blows land
_BREAK_M = 0.3  # further apart between exchanges
_STAND_OFF_M = 0.7  # further again between rounds, and from a fallen opponent
_PATIENCE_TICKS = 22  # about how long a wrong distance is put up with
_FOLLOWING_TICKS = 6  # the same, where the replay gives the distance
_CRAMPED_M = 0.12  # how much nearer than its full reach a punch may land, by staying bent
_KICK_SPARE_M = 0.03  # A kicker sinks a little on the standing leg, and a straight leg has no more.
_CLOSING_M, _DOUBLING_TICKS = 0.015, 60  # in a tick; with so long to go, twice as much
_INFIGHTING = 0.3  # the share by which limbs may mingle at close range
_FEINT_PULL, _CONTACT_PULL, _INERTIA = 0.15, 20.0, 60.0


def plan_gaps(replay: Replay, actors: Sequence[Actor], sways: Floats, rooted: Floats) -> Floats:
    """The distance between the hips. `rooted` is how the clips' root motion alone changes it, and
    `sways` is (2, ticks): how far each fighter is to their own left of the line between them."""
    count = len(rooted)
    touching = _touching_gaps(actors, sways)
    needed = _contact_gaps(replay, actors, sways)
    landing_m = max(np.median(needed or [0.0]), np.median(touching[2]) - 0.06)
    target = landing_m + _STEP_IN_M + _extra_room_m(replay, actors)
    pull = np.where(actors[0].down & actors[1].down, 1e-8, _PATIENCE_TICKS**-2.0)

    fighters = [{move.name: move for move in fighter.moves} for fighter in replay.fighters]
    for span in replay.moves:
        move = fighters[span.side][span.move]
        if isinstance(move, Feint):  # it steps in as an attack would, or distance would tell
            tick = min(span.start_tick + move.reveal_tick + 4, count - 1)
            target[tick], pull[tick] = landing_m, _FEINT_PULL
    for gap_m, tick in sorted(zip(needed, (c.tick for c in replay.contacts), strict=True))[::-1]:
        target[tick], pull[tick] = gap_m, _CONTACT_PULL  # in a trade, the longer limb bends

    drag = 1 - 0.5 * during([span for span in replay.moves if span.kind != "defence"], count)
    lower = _least_gaps(replay, actors, touching)
    return rooted + least_effort(target - rooted, pull, drag, _INERTIA, lower - rooted)


def follow_gaps(
    replay: Replay, actors: Sequence[Actor], sways: Floats, rooted: Floats, given: Floats
) -> Floats:
    """As `plan_gaps`, but near to the `given` gaps. A lunge comes on top of those."""
    count = len(rooted)
    touching = _touching_gaps(actors, sways)
    lower, upper = _least_gaps(replay, actors, touching, _INFIGHTING), np.full(count, np.inf)
    for miss in replay.misses:
        passing = slice(max(miss.tick - 8, 0), miss.tick + 10)
        lower[passing] = np.maximum(lower[passing], touching[2, passing] + MISS_M)
    needed = _contact_gaps(replay, actors, sways)
    for gap_m, contact in zip(needed, replay.contacts, strict=True):
        upper[contact.tick] = min(upper[contact.tick], gap_m)
        left = np.abs(np.arange(count) - contact.tick)
        in_time = gap_m + _CLOSING_M * left * (1 + left / _DOUBLING_TICKS)
        lower = np.clip(in_time, touching[0], lower)  # A blow that lands outranks one that misses.
    for contact in replay.contacts:
        blow = actors[contact.attacker].repertoire.blow(contact.move)
        slack_m = _CRAMPED_M * (blow.limb in HANDS and not blow.is_throw)
        lower[contact.tick] = max(lower[contact.tick], upper[contact.tick] - slack_m)

    lunging = during([span for span in replay.moves if span.kind != "defence"], count)
    reeling = during([stun for stun in replay.stuns if stun.kind != "block"], count)
    pull = np.where(lunging + reeling, _PATIENCE_TICKS, _FOLLOWING_TICKS) ** -2.0
    pull[actors[0].down | actors[1].down] = 1e-5
    carried = given + rooted
    bounds = lower - carried, np.maximum(upper, lower) - carried
    return carried + least_effort(-rooted, pull, np.ones(count), _INERTIA, *bounds)


def _extra_room_m(replay: Replay, actors: Sequence[Actor]) -> Floats:
    down = actors[0].down | actors[1].down
    fighting = during(replay.exchanges or replay.rounds, len(down)) * ~down
    counted = minimum_filter1d(down, 45)  # well after the fall, and well before the rise
    resting = 1 - during(replay.rounds, len(down))
    return _BREAK_M * (1 - fighting) + _STAND_OFF_M * np.maximum(counted, resting * ~down)


def _least_gaps(
    replay: Replay, actors: Sequence[Actor], touching: Floats, mingling: float = 0.0
) -> Floats:
    """Torsos and heads never meet. Limbs may around a contact, and otherwise by that share."""
    solid, upper, whole = touching
    whole = whole + mingling * (solid - whole)
    close = np.zeros(len(solid))
    for contact in replay.contacts:
        close[max(contact.tick - 14, 0) : contact.tick + 18] = 1
    least = solid + np.clip(1 - 2 * smoothed(close, 7), 0, 1) * np.maximum(whole - solid, 0)
    for contact in replay.contacts:  # an elbow cannot reach round anything, so it falls short
        if contact.outcome == "evaded" and not actors[contact.attacker].limb(contact.move).bends:
            passing = slice(max(contact.tick - 8, 0), contact.tick + 10)
            least[passing] = np.maximum(least[passing], upper[passing] + MISS_M)
    return least


def _touching_gaps(actors: Sequence[Actor], sways: Floats) -> Floats:
    """(3, ticks): where torsos or heads would touch; where those or arms would; and any parts."""
    a, b = actors
    theirs = b.tracks.spheres * _OPPOSITE - sways.sum(axis=0)[:, None, None] * LEFT
    gaps = np.full((3, len(theirs)), 0.4)
    groups = (a.rig.solid, b.rig.solid), (a.rig.upper, b.rig.upper), (len(a.rig.radii_m), None)
    for sphere, radius_m in enumerate(a.rig.radii_m):
        across, up, ahead = np.moveaxis(a.tracks.spheres[:, sphere, None] - theirs, -1, 0)
        room = (radius_m + b.rig.radii_m + 0.02) ** 2 - across**2 - up**2
        # Spheres that would pass each other count for less the wider they pass, without a jump.
        touching = ahead + np.sqrt(np.maximum(room, 0)) + 6 * np.minimum(room, 0)
        for row, (own, other) in enumerate(groups):
            if sphere < own:
                gaps[row] = np.maximum(gaps[row], touching[:, :other].max(axis=1))
    return gaps


def _contact_gaps(replay: Replay, actors: Sequence[Actor], sways: Floats) -> list[float]:
    """For each contact, the gap at which the target is as far off as the limb reaches."""
    ticks = np.unique([contact.tick for contact in replay.contacts])
    if not len(ticks):
        return []
    worlds = [
        placement(sway[ticks, None] * LEFT, 0.0)[:, None] @ actor.rig.matrices(actor.poses(ticks))
        for actor, sway in zip(actors, sways, strict=True)
    ]
    facing = placement(np.zeros(3), np.pi)
    gaps = []
    for contact in replay.contacts:
        attacker, victim = actors[contact.attacker], actors[1 - contact.attacker]
        row = np.searchsorted(ticks, contact.tick)
        own, other = worlds[contact.attacker][row], facing @ worlds[1 - contact.attacker][row]
        blow = attacker.repertoire.blow(contact.move)
        limb = attacker.limb(contact.move)
        tip, far = limb.tip.at(own), placement(2 * AHEAD, 0.0) @ other
        if contact.outcome == "evaded":
            dodge = victim.dodge(contact) * _OPPOSITE
            target = near_miss(contact, tip, blow.direction, victim.rig, far, dodge)
        else:
            target, _ = landing(contact, tip, blow.direction, victim.rig, far)
        root = own[limb.chain[0], :3, 3]
        reach_m, (across, up, ahead) = length(tip.mean(axis=0) - root), target - root
        reach_m -= _KICK_SPARE_M * (blow.limb in FEET)
        level_m = np.sqrt(max(reach_m**2 - across**2 - up**2, (0.4 * reach_m) ** 2))
        gaps.append(float(2 + level_m - ahead))
    return gaps
