"""What the viewer needs to show one fighter: a body, and a clip for everything it can do."""

from collections.abc import Mapping
from dataclasses import dataclass

from feintlab.animation.body import Body
from feintlab.animation.clip import Clip
from feintlab.animation.limb import Limb
from feintlab.animation.mesh import Mesh


@dataclass(frozen=True, eq=False)
class StrikeClip:
    """An attack or a feint, trimmed to the move.

    `ticks` and `times_s` are the knots of a rising, piecewise-linear map from ticks since the move
    began to clip time. They run from the clip's start to its end, which may come after the fighter
    is free. An attack's first active tick maps to `contact_s`. A feint has no `contact_s`, and
    shares its attack's map up to the reveal.

    `node` is the limb's joint. `heading_rad` is the direction of the opponent in the clip: the turn
    about +Y from stage +Z.
    """

    clip: Clip
    ticks: tuple[float, ...]
    times_s: tuple[float, ...]
    limb: Limb
    node: int
    heading_rad: float
    contact_s: float | None


@dataclass(frozen=True, eq=False)
class PoseClip:
    """A defence or reaction, trimmed to the move. At `peak_s` it is furthest from its start."""

    clip: Clip
    peak_s: float


@dataclass(frozen=True, eq=False)
class Performer:
    """Every clip is on `body.skeleton`. With no `meshes`, the viewer generates a plain figure.

    `strikes` and `defences` are keyed by the fighter's move names. `extras` always has `hit_head`,
    `hit_body` and `knockdown`. It may have `hit_centre`, `get_up`, `knockout`, `victory`,
    `prepare`, `step_in` and `pivot`, and for a hit on a given side of the head `hit_head_left` and
    `hit_head_right`. `idle` loops.
    """

    name: str
    body: Body
    meshes: tuple[Mesh, ...]
    idle: Clip
    strikes: Mapping[str, StrikeClip]
    defences: Mapping[str, PoseClip]
    extras: Mapping[str, PoseClip]
