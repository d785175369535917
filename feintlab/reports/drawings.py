"""A strike, or a feint over its attack, as the coordinates of line drawings.

The figure is seen from its right side and a little in front, so it strikes to the picture's right.
Coordinates are hundredths of a body height, with y pointing down as in SVG.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import FLAT, Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import FEET, HANDS, SIDES, Limb
from feintlab.feint.body_feints import BodyFeint
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.strikes.attack import AttackClip

FRAMES = 8
CHART_SIZE = (220, 100)

_VIEW_RAD = np.radians(20)
_MARGIN = 12


@dataclass(frozen=True)
class Figure:
    """SVG paths. `far` are the limbs behind the trunk, and `striker` the limb that strikes."""

    far: str
    near: str
    striker: str
    head: tuple[int, int]


@dataclass(frozen=True)
class Frame:
    time_s: float
    label: str
    attack: Figure
    feint: Figure


@dataclass(frozen=True)
class Drawing:
    """`box` is the view box of every frame and of the paths. Speeds are drawn in CHART_SIZE."""

    box: str
    frames: list[Frame]
    attack_path: str
    feint_path: str
    contact: tuple[int, int]
    attack_speed: str
    feint_speed: str
    reveal_x: float
    top_speed: float
    span_s: float


@dataclass(frozen=True)
class StageFrame:
    time_s: float
    label: str
    figure: Figure


@dataclass(frozen=True)
class StageDrawing:
    """`box` is the view box of every frame, and `path` that of the point that strikes."""

    box: str
    frames: list[StageFrame]
    path: str


def stage_drawing(attack: AttackClip) -> StageDrawing:
    body, strike = attack.body, attack.strike
    at = _stage(body, attack.clip)
    # A running attack would be drawn too small to read, so the figure is kept on the spot.
    seen = _projected(at - body.midway(at, "thigh")[:, None] * FLAT, strike.heading_rad)
    labels = {strike.end: "end", strike.release: "release", 0: "start", strike.contact: "contact"}
    frames = [
        StageFrame(
            frame / attack.clip.fps, labels.get(frame, ""), _figure(body, strike.limb, seen[frame])
        )
        for frame in _filled([*labels, max(strike.contact - round(0.1 * attack.clip.fps), 0)])
    ]
    return StageDrawing(_box(body, seen), frames, _path(seen[: strike.release + 1, _tip(attack)]))


def drawing(attack: AttackClip, feint: FeintClip) -> Drawing:
    return _over(attack, attack.clip, feint.clip, feint.reveal, feint.turn)


def body_drawing(attack: AttackClip, feint: BodyFeint) -> Drawing:
    """Over its own first pose."""
    guard = replace(feint.clip, poses=feint.clip.poses[0].repeated(len(attack.clip)))
    return _over(attack, guard, feint.clip, 0, feint.turn)


def _over(attack: AttackClip, under: Clip, feint: Clip, reveal: int, turn: int) -> Drawing:
    body, strike, fps = attack.body, attack.strike, attack.clip.fps
    real, fake = (_stage(body, clip) for clip in (under, feint))
    seen_real, seen_fake = (_projected(at, strike.heading_rad) for at in (real, fake))
    labels = {len(fake) - 1: "end", turn: "turn", reveal: "reveal", 0: "start"}
    frames = [
        Frame(
            frame / fps,
            labels.get(frame, ""),
            _figure(body, strike.limb, seen_real[min(frame, len(real) - 1)]),
            _figure(body, strike.limb, seen_fake[frame]),
        )
        for frame in _filled(labels)
    ]
    speeds = [length(np.diff(at[:, _tip(attack)], axis=0)) * fps for at in (real, fake)]
    top, span = max(speed.max() for speed in speeds), max(len(real), len(fake)) - 1
    width, height = CHART_SIZE
    curves = [
        _path(np.column_stack([(np.arange(len(s)) + 0.5) / span * width, (1 - s / top) * height]))
        for s in speeds
    ]
    return Drawing(
        _box(body, np.concatenate([seen_real, seen_fake])),
        frames,
        _path(seen_real[:, _tip(attack)]),
        _path(seen_fake[:, _tip(attack)]),
        _point(seen_real[strike.contact, _tip(attack)]),
        attack_speed=curves[0],
        feint_speed=curves[1],
        reveal_x=round(reveal / span * width, 1),
        top_speed=float(top),
        span_s=span / fps,
    )


def _filled(frames: Iterable[int]) -> list[int]:
    """These frames in order, with more in the widest gaps."""
    shown = sorted(set(frames))
    while len(shown) < min(FRAMES, shown[-1] + 1):
        widest = int(np.diff(shown).argmax())
        shown.insert(widest + 1, (shown[widest] + shown[widest + 1]) // 2)
    return shown


def _box(body: Body, seen: Floats) -> str:
    everything = seen[:, [*body.roles.values(), *range(len(body.skeleton), seen.shape[1])]].reshape(
        -1, 2
    )
    corner = everything.min(axis=0) - [_MARGIN, _MARGIN + 6]
    size = everything.max(axis=0) - corner + np.array([_MARGIN, 5])
    return " ".join(f"{value:.0f}" for value in (*corner, *size))


def _stage(body: Body, clip: Clip) -> Floats:
    """The nodes, and then the butt and the tip of each prop."""
    world = body.to_stage @ world_matrices(body.skeleton, clip.poses)
    ends = [prop.at(world, end)[:, None] for prop in body.props for end in (prop.butt, prop.tip)]
    return np.concatenate([world[..., :3, 3], *ends], axis=1) / body.stature_m


def _tip(attack: AttackClip) -> int:
    """The place in `_stage` of the point that strikes."""
    body, weapon = attack.body, attack.weapon
    return len(body.skeleton) + 2 * body.props.index(weapon) + 1 if weapon else attack.strike.node


def _projected(positions: Floats, heading_rad: float) -> Floats:
    angle = heading_rad + _VIEW_RAD
    return 100 * positions @ np.array([[np.sin(angle), 0], [0, -1], [np.cos(angle), 0]])


def _figure(body: Body, limb: Limb, at: Floats) -> Figure:
    places = {role: at[node] for role, node in body.roles.items()}
    places["hips"] = body.midway(at, "thigh")  # on some rigs the role is a root on the floor

    def line(*roles: str) -> str:
        return _path(np.array([places[role] for role in roles if role in places]))

    arms = {hand: line("chest", *hand.roles) for hand in HANDS}
    for prop, ends in zip(body.props, at[len(body.skeleton) :].reshape(-1, 2, 2), strict=True):
        arms[prop.hand] += _path(ends) if prop.kind == "weapon" else ""
    legs = {foot: line("hips", *foot.roles, f"{foot.side}_toe") for foot in FEET}
    paths = {end.joint: path for end, path in (arms | legs).items()}
    striker = paths.pop(limb.joint)
    far, near = ("".join(paths[each] for each in paths if each.side == side) for side in SIDES)
    head, below = at[body.roles["head"]], at[body.roles.get("neck", body.roles["chest"])]
    centre = head + 4 * (head - below) / max(float(length(head - below)), 1e-9)
    return Figure(far, line("hips", "chest", "neck", "head") + near, striker, _point(centre))


def _point(at: Floats) -> tuple[int, int]:
    return round(float(at[0])), round(float(at[1]))


def _path(points: Floats) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
