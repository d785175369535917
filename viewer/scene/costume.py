"""What a body wears on screen: its meshes, in the colours of its corner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.body import Body
from feintlab.animation.mesh import Material, Mesh, posed_vertices
from feintlab.animation.weapons.rack import rack_of
from feintlab.viewer.colours import CORNERS, Colour, to_linear
from feintlab.viewer.scene.figure import figure

UNTEXTURED_TINT = 0.55


@dataclass(frozen=True, eq=False)
class Costume:
    """`corner` is the colour of the light that edges a body with no team colours of its own."""

    meshes: tuple[Mesh, ...]
    corner: Colour | None = None

    def top_m(self, world: Floats) -> float:
        return max(float(posed_vertices(mesh, world)[:, 1].max()) for mesh in self.meshes)


def dressed(body: Body, meshes: Sequence[Mesh], side: int | None = None) -> Costume:
    """The meshes, or a plain figure if there are none, with the props that the body holds.

    `side` 0 is red, 1 blue, None as authored. Materials named `team...` are red and turn blue. A
    character without them keeps its textures: it is edged with its corner's light, and tinted only
    if it has no texture at all.
    """
    worn = empty_handed(body, meshes)
    held = tuple(mesh for prop in body.props for mesh in prop.meshes)
    if side is None:
        return Costume(worn + held)
    has_team = any(_is_team(mesh.material) for mesh in worn)
    if not (has_team or any(mesh.material.texture for mesh in worn)):
        worn = tuple(_tinted(mesh, CORNERS[side]) for mesh in worn)
    whole = tuple(_in_blue(m) if side and _is_team(m.material) else m for m in worn + held)
    return Costume(whole, None if has_team else CORNERS[side])


def empty_handed(body: Body, meshes: Sequence[Mesh]) -> tuple[Mesh, ...]:
    return rack_of(body, meshes).bare or figure(body)


def _is_team(material: Material) -> bool:
    return material.name.startswith("team")


def _in_blue(mesh: Mesh) -> Mesh:
    red, green, blue, _ = mesh.material.colour
    return _coloured(mesh, (blue * 0.6, green + 0.16 * (red - green), red))


def _tinted(mesh: Mesh, corner: Colour) -> Mesh:
    own = np.array(mesh.material.colour[:3])
    tint = to_linear(corner) * np.sqrt(own.max())
    return _coloured(mesh, tuple(own.mean() * 0.12 + tint * UNTEXTURED_TINT))


def _coloured(mesh: Mesh, rgb: Sequence[float]) -> Mesh:
    colour = (rgb[0], rgb[1], rgb[2], mesh.material.colour[3])
    return replace(mesh, material=replace(mesh.material, colour=colour))
