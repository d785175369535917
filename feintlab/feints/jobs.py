"""The cutting of one attack. A job knows no file, so it can be done in another process."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.pose import Pose
from feintlab.engines.markers import cancel_window
from feintlab.feint.body_feints import BodyFeint, BodyKind, body_feint
from feintlab.feint.chains import Chain, ChainPart
from feintlab.feint.cuts.batch import Order, cut_feints, ranked
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.recovery.guard import stood_for
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feints.chaining import chain_of
from feintlab.files.feint_records import RefusalRecord


@dataclass(frozen=True, eq=False)
class Cuts:
    feints: tuple[FeintClip, ...]
    body_feints: tuple[BodyFeint, ...]
    cancel_window: tuple[int, int] | None
    chains: tuple[Chain, ...]
    refusals: tuple[RefusalRecord, ...]


@dataclass(frozen=True, eq=False)
class Job:
    """Feints recover to `idle`, if there is one. Each is also baked into the moves of `then`."""

    attack: AttackClip
    idle: Pose | None
    orders: Sequence[Order]
    then: Sequence[ChainPart] = ()
    body_kinds: Sequence[BodyKind] = ()
    by_merit: bool = False

    @cached_property
    def guard(self) -> Pose | None:
        """The idle, stood where the attack starts."""
        return None if self.idle is None else stood_for(self.attack, self.idle)

    def cut(self) -> Cuts:
        """The feints of each order in turn, its best first; or all of them ranked `by_merit`."""
        attack, name = self.attack, self.attack.clip.name
        feints: list[FeintClip] = []
        refusals, chains = [], []
        for order in self.orders:
            made, refused = cut_feints(attack, order, self.guard)
            is_exact = order.method and order.cut
            feints += [f for f in made if is_exact or not any(_same(f, had) for had in feints)]
            refusals += [
                RefusalRecord(source=name, method=n.method, reason=n.reason) for n in refused
            ]
        feints = ranked(attack, feints) if self.by_merit else feints
        for feint in feints if self.then else ():
            chain = chain_of(attack, feint, self.then)
            if isinstance(chain, str):
                refusals.append(RefusalRecord(source=name, method="chain", reason=chain))
            else:
                chains.append(chain)
        body_feints = []
        for kind in self.body_kinds:
            found = body_feint(attack, kind, self.guard)
            if isinstance(found, BodyFeint):
                body_feints.append(found)
            elif found or not self.orders:
                reason = found or f"{kind} feint: the clip moves too little to show one"
                refusals.append(RefusalRecord(source=name, method="body", reason=reason))
        window = cancel_window(attack, feints) if feints else None
        return Cuts(tuple(feints), tuple(body_feints), window, tuple(chains), tuple(refusals))


def _same(first: FeintClip, second: FeintClip) -> bool:
    return np.array_equal(first.clip.poses.rotation, second.clip.poses.rotation)
