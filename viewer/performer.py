"""What the viewer needs to show one fighter: a body, and a clip for everything it can do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from feintlab.animation.body import Body
from feintlab.animation.clip import Clip
from feintlab.animation.limb import Limb
from feintlab.animation.mesh import Mesh
from feintlab.animation.motion.connected import connected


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
    is_throw: bool = False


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
    `prepare`, `step_in`, `step_back` and `pivot`, and for a hit on a given side of the head
    `hit_head_left` and `hit_head_right`. `idle` loops.
    """

    name: str
    body: Body
    meshes: tuple[Mesh, ...]
    idle: Clip
    strikes: Mapping[str, StrikeClip]
    defences: Mapping[str, PoseClip]
    extras: Mapping[str, PoseClip]


def with_feet_on_legs(performer: Performer) -> Performer:
    """Staging bends legs to aim and plant them, which a foot that hangs from the root ignores."""
    whole = connected(performer.body) if performer.body.loose_ends else None
    if whole is None:
        return performer
    place = whole.order.argsort()

    def rehung(clip: Clip) -> Clip:
        return replace(clip, poses=whole.inward(clip.poses))

    def poses(clips: Mapping[str, PoseClip]) -> dict[str, PoseClip]:
        return {name: replace(pose, clip=rehung(pose.clip)) for name, pose in clips.items()}

    return Performer(
        performer.name,
        whole.body,
        tuple(replace(mesh, bones=place[mesh.bones]) for mesh in performer.meshes),
        rehung(performer.idle),
        {
            name: replace(strike, clip=rehung(strike.clip), node=int(place[strike.node]))
            for name, strike in performer.strikes.items()
        },
        poses(performer.defences),
        poses(performer.extras),
    )
