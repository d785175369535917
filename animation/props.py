"""What a hand holds. A `Body` lists its props, and `weapons/` finds, builds and places them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from feintlab.animation.arrays import Floats
from feintlab.animation.kinematics import transform_points
from feintlab.animation.limb import Limb
from feintlab.animation.mesh import Mesh, rigid

PropKind = Literal["weapon", "shield"]


@dataclass(frozen=True, eq=False)
class Prop:
    """A weapon or a shield that rides on `node`: the hand, a socket in it, or the forearm.

    `parts` and the three points are in that node's space. A weapon's handle runs from `butt`
    through `grip`, which is in the fist, and its `tip` is the furthest point from there. A shield's
    `tip` is the middle of its face, and its `grip` and `butt` are straight behind that.
    """

    name: str
    kind: PropKind
    hand: Limb
    node: int
    parts: tuple[Mesh, ...]
    butt: Floats
    grip: Floats
    tip: Floats

    @cached_property
    def meshes(self) -> tuple[Mesh, ...]:
        """The parts on the skeleton, to be drawn."""
        return tuple(rigid(part, self.node) for part in self.parts)

    def at(self, world: Floats, point: Floats) -> Floats:
        """(..., 3): where one of its points is, for (..., nodes, 4, 4) matrices."""
        return transform_points(world[..., self.node, :, :], point)
