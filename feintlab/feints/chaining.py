"""Which move may follow which, and chains of a user's moves baked as single clips."""

from collections.abc import Sequence

from feintlab.clips.library import Rig
from feintlab.errors import InputError
from feintlab.feint.chains import Chain, ChainPart, bake_chain, link, posture_at
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feints.sources import Source
from feintlab.files.feint_records import FollowRecord
from feintlab.files.names import named

MAX_TABLE_ATTACKS = 48
_FEINT_PREFIX = "feint:"


def follow_table(sources: Sequence[Source]) -> tuple[FollowRecord, ...]:
    """Every pair among the first MAX_TABLE_ATTACKS attacks, compared on the first one's rig."""
    attacks = [source.attack(sources[0].entry.rig) for source in sources[:MAX_TABLE_ATTACKS]]
    starts = {attack.clip.name: posture_at(attack, 0) for attack in attacks}
    ends = {attack.clip.name: posture_at(attack, -1) for attack in attacks}
    links = (
        (first, after, then, link(end, start))
        for after, postures in (("feint", starts), ("attack", ends))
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
    names: Sequence[str], sources: Sequence[Source], rig: Rig, fps: float
) -> list[ChainPart]:
    """Each name is an attack's, or `feint:` and an attack's for its best feint."""
    by_name = {source.name: source for source in sources}
    parts = []
    for name in names:
        attack = by_name[named(name.removeprefix(_FEINT_PREFIX), by_name, "attack")].attack(
            rig, fps
        )
        if not name.startswith(_FEINT_PREFIX):
            parts.append(ChainPart(attack.clip, len(attack.clip) - 1, attack.strike.node))
            continue
        feints, refusals = cut_feints(attack, Order())
        if not feints:
            raise InputError(f"{name}: {refusals[0].reason}")
        parts.append(_feint_part(attack, feints[0]))
    return parts


def chain_of(attack: AttackClip, feint: FeintClip, then: Sequence[ChainPart]) -> Chain | str:
    return bake_chain(attack.body, [_feint_part(attack, feint), *then])


def _feint_part(attack: AttackClip, feint: FeintClip) -> ChainPart:
    return ChainPart(feint.clip, feint.cancel, attack.strike.node)
