"""Which move may follow which, and chains of a user's moves baked as single clips."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from feintlab.animation.motion.root_motion import placed
from feintlab.clips.library import Rig
from feintlab.errors import InputError
from feintlab.feint.chains import Chain, ChainPart, bake_chain, link, posture, posture_at
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.recovery.guard import own_guard, stood_for
from feintlab.feint.strikes.attack import AttackClip, carried_to
from feintlab.feints.guards import Guard
from feintlab.feints.sources import Source
from feintlab.files.feint_records import FollowRecord
from feintlab.files.names import named

MAX_TABLE_ATTACKS = 48
FEINT_PREFIX = "feint:"


def follow_table(
    sources: Sequence[Source], guards: Sequence[Guard | None]
) -> tuple[FollowRecord, ...]:
    """Every pair of these attacks, compared on the first one's rig. A feint ends in its guard."""
    attacks = [source.attack(sources[0].entry.rig) for source in sources]
    starts = {attack.clip.name: posture_at(attack, 0) for attack in attacks}
    ends = {attack.clip.name: posture_at(attack, -1) for attack in attacks}
    recovered = {}
    for source, attack, guard in zip(sources, attacks, guards, strict=True):
        home = own_guard(attack)
        if guard:
            carried = carried_to(attack.body, replace(source.attack(), clip=guard.clip))
            home = stood_for(attack, carried.clip.poses[0])
        recovered[source.name] = posture(attack.body, home, attack.strike.heading_rad)
    links = (
        (first, after, then, link(end, start))
        for after, postures in (("feint", recovered), ("attack", ends))
        for first, end in postures.items()
        for then, start in starts.items()
    )
    return tuple(
        FollowRecord.model_validate(
            {
                "first": first,
                "after": after,
                "then": then,
                "allowed": found.refusal is None,
                "gap": round(found.gap, 3),
                "bridge_s": round(found.bridge_s, 3),
                "reason": found.refusal,
            }
        )
        for first, after, then, found in links
    )


def follow_ups(
    names: Sequence[str],
    sources: Sequence[Source],
    rig: Rig,
    first: AttackClip,
    best: Mapping[str, Order],
) -> list[ChainPart]:
    """Each name is an attack's, or `feint:` and an attack's for its `best` feint.

    They are turned to face the same opponent as the attack `first`.
    """
    by_name = {source.name: source for source in sources}
    parts = []
    for name in names:
        source = by_name[named(name.removeprefix(FEINT_PREFIX), by_name, "attack")]
        attack = source.attack(rig, first.clip.fps)
        part = ChainPart(attack.clip, len(attack.clip) - 1, attack.strike.node)
        if name.startswith(FEINT_PREFIX):
            feints, refusals = cut_feints(attack, best.get(source.name, Order()))
            if not feints:
                raise InputError(f"{name}: {refusals[0].reason}")
            part = _feint_part(attack, feints[0])
        turn_rad = first.strike.heading_rad - attack.strike.heading_rad
        poses = placed(attack.body, part.clip.poses, np.zeros(3), turn_rad)
        parts.append(replace(part, clip=replace(part.clip, poses=poses)))
    return parts


def chain_of(attack: AttackClip, feint: FeintClip, then: Sequence[ChainPart]) -> Chain | str:
    return bake_chain(attack.body, [_feint_part(attack, feint), *then])


def _feint_part(attack: AttackClip, feint: FeintClip) -> ChainPart:
    return ChainPart(feint.clip, feint.cancel, attack.strike.node)
