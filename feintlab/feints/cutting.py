"""All that came of one attack, as clips to be written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from feintlab.animation.clip import Clip
from feintlab.clips.library import Rig
from feintlab.engines import markers
from feintlab.engines.clip_export import Item
from feintlab.engines.options import ExportOptions
from feintlab.feint.body_feints import BodyFeint
from feintlab.feint.chains import Chain
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.strikes.attack import AttackClip, Strike
from feintlab.feints.guards import Guard
from feintlab.feints.variants import Variants, return_item
from feintlab.files.feint_records import Extras, Form, RefusalRecord

Written = tuple[Item, dict[Form, Item]]


@dataclass(frozen=True, eq=False)
class Cutting:
    """The attack begins `start_s` into the user's clip. It may be a duck, a slip or a step.

    `feints` are ranked, the best first. `follow_up_strikes` has the strike of each attack that its
    chains lead into.
    """

    rig: Rig
    attack: AttackClip
    guard: Guard | None
    start_s: float
    feints: tuple[FeintClip, ...]
    body_feints: tuple[BodyFeint, ...]
    cancel_window: tuple[int, int] | None
    chains: tuple[Chain, ...]
    refusals: tuple[RefusalRecord, ...]
    follow_up_strikes: Mapping[str, Strike]
    extras: Extras

    @cached_property
    def source_clip(self) -> Clip:
        return replace(self.attack.clip, name=f"{self.attack.clip.name}_attack")

    @property
    def recoveries(self) -> list[FeintClip]:
        return [feint for feint in self.feints if feint.method == "recover"]

    def return_window(self, feint: FeintClip) -> tuple[int, int]:
        """The part of the cancel window in which this recovery's cut is the next to come."""
        opens = self.cancel_window[0] if self.cancel_window else 0
        return max([opens, *(f.cut for f in self.recoveries if f.cut < feint.cut)]), feint.cut

    def items(self, export: ExportOptions) -> Iterator[Written]:
        """Each clip with its other forms. The attack comes only with a feint that was cut."""
        rig, attack, strike = self.rig, self.attack, self.attack.strike
        variants = Variants(self.extras.returns, self.extras.layer, self.extras.additive)
        if self.feints:
            marks = markers.attack_markers(attack, self.cancel_window)
            yield Item(rig, self.source_clip, "attack", marks), {}
        for feint in self.feints:
            item = Item(rig, feint.clip, "feint", markers.feint_markers(attack, feint))
            forms = variants.layered(
                item, strike.heading_rad, export, with_legs=not strike.limb.is_arm
            )
            if variants.returns and feint.method == "recover":
                forms["return"] = return_item(item, feint.cut)
            yield item, forms
        for body in self.body_feints:
            item = Item(rig, body.clip, "feint", markers.body_feint_markers(body))
            with_legs = body.kind in ("level", "step")
            yield item, variants.layered(item, strike.heading_rad, export, with_legs=with_legs)
        for chain in self.chains:
            marks = markers.chain_markers(chain, self.follow_up_strikes)
            yield Item(rig, chain.clip, "chain", marks), {}
