"""Other forms of a feint, for games that cancel at run time or feint on the move."""

from dataclasses import dataclass, replace

from feintlab.animation.clip import Clip
from feintlab.animation.formats.naming import respelt
from feintlab.engines.clip_export import Item
from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError
from feintlab.feint.layers import difference_on, upper_body, upper_nodes
from feintlab.files.feint_records import Form, Layer


@dataclass(frozen=True)
class Variants:
    """Which forms are written beside each feint."""

    returns: bool = False
    layer: Layer = "full"
    additive: bool = False

    def layered(
        self, feint: Item, heading_rad: float, export: ExportOptions, *, with_legs: bool
    ) -> dict[Form, Item]:
        """A feint that is made `with_legs`, such as a kick, has no upper-body form."""
        rig, forms = feint.rig, dict[Form, Item]()
        if self.layer == "upper":
            if with_legs:
                return {}
            feint = forms["upper"] = _upper(feint, heading_rad, export)
        if self.additive:
            clip = feint.clip
            still = replace(clip, name=f"{clip.name}_reference", poses=clip.poses[0].repeated(2))
            forms["reference"] = Item(rig, still, "pose")
            # Unreal and Unity subtract the first frame themselves, each in a way of its own.
            whole = export.engine in ("unreal", "unity")
            poses = clip.poses if whole else difference_on(rig.character.skeleton.rest, clip.poses)
            added = Clip(f"{clip.name}_additive", clip.fps, poses)
            forms["additive"] = replace(feint, clip=added, kind="additive")
        return forms


def return_item(feint: Item, cut: int) -> Item:
    """A feint from its cut on."""
    clip, start_s = feint.clip, cut / feint.clip.fps
    later = tuple(
        marker.model_copy(update={"time_s": round(max(marker.time_s - start_s, 0), 6)})
        for marker in feint.markers
        if marker.name != "reveal"
    )
    tail = replace(clip.trimmed(cut, len(clip) - 1), name=f"{clip.name}_return")
    return Item(feint.rig, tail, "return", later)


def _upper(feint: Item, heading_rad: float, export: ExportOptions) -> Item:
    body, clip = feint.rig.humanoid(), feint.clip
    nodes = upper_nodes(body, clip.poses)
    if not nodes:
        raise InputError(
            f"{feint.rig.path}: --layer upper needs arms and a head that hang from a spine above "
            "the hips; move the clips onto such a rig with `convert --onto`"
        )
    poses = upper_body(body, clip.poses, body.skeleton.rest.repeated(len(clip)), heading_rad)
    upper = Clip(f"{clip.name}_upper", clip.fps, poses)
    mask = tuple(respelt(body.skeleton.names[node], export.prefix) for node in nodes)
    return replace(feint, clip=upper, kind="layer", mask=mask)
