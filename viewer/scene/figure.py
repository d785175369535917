"""A plain figure for a rig without a mesh: in gloves and trunks, or in a tunic if it is armed."""

import numpy as np

from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.body import AHEAD, FLAT, LEFT, UP, Body
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.limb import FEET, HANDS, Limb
from feintlab.animation.mesh import Material, Mesh
from feintlab.animation.weapons.hands import fist
from feintlab.animation.weapons.models import STEEL
from feintlab.viewer.scene.shapes import Shape, capsule, loft

SKIN = Material("figure", (0.52, 0.45, 0.38, 1.0), roughness=0.55)
TEAM = Material("team", (0.70, 0.035, 0.035, 1.0), roughness=0.35)
DARK = Material("trim", (0.025, 0.028, 0.04, 1.0), roughness=0.3)
CLOTH = Material("cloth", (0.3, 0.28, 0.24, 1.0))
LEATHER = Material("leather", (0.16, 0.08, 0.04, 1.0))

HEAD_RADIUS_M = 0.104

# Each row: the share of the way from the hip joints to the shoulders, the half width as a share of
# the trunk's, and the half depth over the half width.
TRUNKS = [(-0.17, 0, 0), (-0.13, 0.55, 0.8), (0, 0.93, 0.76), (0.14, 0.9, 0.76), (0.27, 0.83, 0.78)]
BELT = [(0.24, 0.8, 0.8), (0.25, 0.87, 0.79), (0.33, 0.84, 0.79), (0.34, 0.74, 0.8)]
TORSO = [
    (0.28, 0.76, 0.78),
    (0.45, 0.80, 0.78),
    (0.62, 0.93, 0.74),
    (0.80, 1.05, 0.70),
    (0.96, 1.05, 0.60),
    (1.05, 0.78, 0.60),
    (1.12, 0.35, 0.90),
    (1.13, 0.0, 0.0),
]
# The share of the way from hip to knee, and the radius.
SHORTS = [(-0.17, 0), (-0.12, 0.055), (0, 0.088), (0.2, 0.096), (0.52, 0.098), (0.53, 0.06)]
# The height above the middle of the skull, and the radius, both over the head's radius.
HELMET = [(0.08, 0.9), (0.1, 1.1), (0.45, 1.02), (0.8, 0.76), (1.1, 0.36), (1.3, 0)]


def figure(body: Body) -> tuple[Mesh, ...]:
    """Meshes on `body.skeleton`, fitted to its rest pose whatever its proportions."""
    builder = _FigureBuilder(body)
    _add_trunk(builder)
    _add_head(builder)
    for hand, foot in zip(HANDS, FEET, strict=True):
        _add_arm(builder, hand)
        _add_leg(builder, foot)
    return tuple(builder.meshes)


class _FigureBuilder:
    """Collects shapes that are placed on the rest pose, in stage space."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.rest = body.to_stage @ world_matrices(body.skeleton, body.skeleton.rest)
        self.meshes: list[Mesh] = []

    def either(self, boxer: Material, armed: Material) -> Material:
        return armed if self.body.props else boxer

    def at(self, role: str) -> Floats:
        return self.rest[self.body.roles[role], :3, 3]

    def between_sides(self, part: str) -> Floats:
        return self.body.midway(self.rest[:, :3, 3], part)

    def add(self, shape: Shape, material: Material, *roles: str) -> None:
        """Bind each vertex, by its height, to the nodes from the first role to the last."""
        first, last = self.body.roles[roles[0]], self.body.roles[roles[-1]]
        line = self.body.skeleton.lineage(last)
        bones = np.array(line[line.index(first) :] if first in line else [first, last])
        heights = np.maximum.accumulate(self.rest[bones, 1, 3])
        along = np.interp(shape.positions[:, 1], heights, np.arange(len(bones)))
        influences = np.zeros((len(along), 4), int)
        influences[:, 0], influences[:, 1] = np.floor(along), np.ceil(along)
        weights = np.zeros((len(along), 4))
        weights[:, 0], weights[:, 1] = 1 - along % 1, along % 1
        binds = np.linalg.pinv(self.rest[bones])
        surface = (shape.positions, shape.normals, None, shape.triangles)
        self.meshes.append(Mesh(roles[0], *surface, influences, weights, bones, binds, material))


def _add_trunk(builder: _FigureBuilder) -> None:
    hips, shoulders = builder.between_sides("thigh"), builder.between_sides("upper_arm")
    half_width_m = np.clip(0.85 * length(builder.at("left_upper_arm") - shoulders), 0.13, 0.175)
    for rows, material in ((TRUNKS, TEAM), (BELT, DARK), (TORSO, builder.either(SKIN, TEAM))):
        share, width, depth = np.array(rows).T
        centres = hips + np.outer(share, shoulders - hips) + np.outer(share, AHEAD * 0.025)
        radii = half_width_m * np.stack([width, width * depth], axis=1)
        builder.add(loft(centres, radii, 18, LEFT), material, "hips", "chest")


def _add_head(builder: _FigureBuilder) -> None:
    base = builder.at("head")
    radius_m = HEAD_RADIUS_M
    jaw = base + (UP * 0.35 + AHEAD * 0.35) * radius_m
    crown = base + (UP * 1.0 + AHEAD * 0.2) * radius_m
    builder.add(capsule(jaw, crown, (0.76 * radius_m, radius_m), 18), SKIN, "head")
    if builder.body.props:
        rise, width = np.array(HELMET).T * radius_m
        helmet = loft(crown + np.outer(rise, UP), np.stack([width, width], axis=1), 18)
        builder.add(helmet, STEEL, "head")
    eyes = crown + (AHEAD * 0.72 - UP * 0.15) * radius_m
    temple = LEFT * 0.4 * radius_m
    visor = np.array([0.24, 0.3, 0.32, 0.3, 0.24]) * radius_m
    builder.add(capsule(eyes - temple, eyes + temple, list(visor)), DARK, "head")
    collar = builder.between_sides("upper_arm") + AHEAD * 0.015
    builder.add(capsule(collar, jaw, (0.06, 0.05)), SKIN, "chest", "head")


def _add_arm(builder: _FigureBuilder, limb: Limb) -> None:
    upper, fore, hand = limb.roles
    shoulder, elbow, wrist = builder.at(upper), builder.at(fore), builder.at(hand)
    sleeve, bracer = builder.either(SKIN, CLOTH), builder.either(SKIN, LEATHER)
    builder.add(capsule(shoulder, elbow, (0.074, 0.064, 0.062, 0.047)), sleeve, upper)
    builder.add(capsule(elbow, wrist, (0.046, 0.053, 0.044, 0.035)), bracer, fore)
    if builder.body.props:
        mount = fist(builder.body, limb)
        across = np.outer([-0.018, 0.018], UP)
        ends = transform_points(builder.rest[mount.node] @ mount.frame, across)
        builder.add(capsule(wrist, ends.mean(axis=0), (0.032, 0.036)), SKIN, hand)
        builder.add(capsule(ends[0], ends[1], (0.037, 0.039)), SKIN, hand)
        return
    out = unit(wrist - elbow)
    builder.add(capsule(wrist, wrist + out * 0.01, (0.047, 0.047)), DARK, hand)
    builder.add(capsule(wrist + out * 0.045, wrist + out * 0.09, (0.056, 0.068)), TEAM, hand)


def _add_leg(builder: _FigureBuilder, limb: Limb) -> None:
    thigh, shin, foot = limb.roles
    hip, knee, ankle = builder.at(thigh), builder.at(shin), builder.at(foot)
    hose, boot = builder.either(SKIN, CLOTH), builder.either(SKIN, LEATHER)
    knee_m = 0.066 if builder.body.props else 0.06  # A boot covers the knee.
    builder.add(capsule(hip + (knee - hip) * 0.3, knee, (0.08, 0.08, 0.061)), hose, thigh)
    down, width_m = np.array(SHORTS).T
    shorts = hip + np.outer(down, knee - hip)
    builder.add(loft(shorts, np.stack([width_m, width_m], axis=1)), TEAM, thigh)
    builder.add(capsule(knee, ankle, (knee_m, 0.068, 0.053, 0.04)), boot, shin)
    builder.add(capsule(ankle + (knee - ankle) * 0.25, ankle, (0.05, 0.046)), DARK, shin)
    toe_role = f"{limb.side}_toe"
    toe = builder.at(toe_role) if toe_role in builder.body.roles else ankle + AHEAD
    ahead = unit((toe - ankle) * FLAT)
    heel = ankle - UP * np.clip(ankle[1] - toe[1] - 0.03, 0.03, 0.09)
    tip = heel + ahead * 0.17 - UP * 0.014
    builder.add(capsule(heel - ahead * 0.01, tip, (0.05, 0.047, 0.036)), DARK, foot)
