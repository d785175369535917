"""Bones and trails, drawn over the body so that nothing hides them."""

import math
from itertools import pairwise

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.skeleton import Skeleton
from feintlab.viewer.colours import GREEN, WHITE, Colour
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.scene.camera import NEAR_M, Camera

SHORTEST_DOTTED_M = 0.06  # Dots on shorter bones, such as a finger's, would hide them.


def draw_skeleton(canvas: Canvas, camera: Camera, skeleton: Skeleton, world: Floats) -> None:
    """The joints, or every node if the file marks none as joints."""
    shown = skeleton.is_joint if skeleton.is_joint.any() else np.ones(len(skeleton), bool)
    seen = camera.project(world[:, :3, 3], canvas.width, canvas.height)
    shown = shown & (seen[:, 2] > NEAR_M)
    points, nodes = seen.tolist(), np.flatnonzero(shown).tolist()
    dotted = []
    for node in nodes:
        parent = skeleton.parents[node]
        linked = parent >= 0 and shown[parent]
        if linked:
            canvas.line(points[parent], points[node], 2, GREEN, 0.9)
        if not linked or math.dist(world[node, :3, 3], world[parent, :3, 3]) > SHORTEST_DOTTED_M:
            dotted.append(points[node])
    for point in dotted:
        canvas.spot(point, 3, WHITE)


def draw_trail(canvas: Canvas, camera: Camera, points: Floats, colour: Colour) -> None:
    """A path, oldest point first, that grows bolder towards its end. A dot marks each point."""
    seen = camera.project(points, canvas.width, canvas.height).tolist()
    for index, (start, end) in enumerate(pairwise(seen), start=1):
        if min(start[2], end[2]) > NEAR_M:
            share = index / (len(seen) - 1)
            canvas.line(start, end, 1.5 + 2.5 * share, colour, 0.3 + 0.65 * share)
            canvas.spot(end, 2.2 + 1.8 * share, colour, 0.4 + 0.6 * share)
