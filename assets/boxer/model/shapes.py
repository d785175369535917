"""Shapes as functions from (n, 3) points to their signed distance in metres, negative inside."""

from collections.abc import Callable, Sequence

import numpy as np

from feintlab.animation.arrays import Floats, length, unit

Shape = Callable[[Floats], Floats]
Point = Sequence[float] | Floats


def egg(centre: Point, radii: Point) -> Shape:
    """An ellipsoid. The distance is exact only near its surface."""

    def distance(points: Floats) -> Floats:
        scaled = (points - np.asarray(centre)) / np.asarray(radii) + 1e-9
        size = length(scaled)
        return size * (size - 1) / length(scaled / np.asarray(radii))

    return distance


def limb(start: Point, start_radius: float, end: Point, end_radius: float) -> Shape:
    """A cone with round ends."""
    axis = np.subtract(end, start)

    def distance(points: Floats) -> Floats:
        away = points - np.asarray(start)
        share = np.clip(away @ axis / (axis @ axis), 0, 1)
        radius = start_radius + (end_radius - start_radius) * share
        return length(away - share[:, None] * axis) - radius

    return distance


def behind(point: Point, normal: Point) -> Shape:
    """All on the side of a plane that its normal points away from."""
    direction = unit(np.array(normal, float))
    return lambda points: (points - np.asarray(point)) @ direction


def below(y: float) -> Shape:
    return behind((0, y, 0), (0, 1, 0))


def above(y: float) -> Shape:
    return behind((0, y, 0), (0, -1, 0))


def outside(shape: Shape) -> Shape:
    return lambda points: -shape(points)


def blend(fillet_m: float, first: Shape, *others: Shape) -> Shape:
    """The union, with its creases filled."""

    def distance(points: Floats) -> Floats:
        a = first(points)
        for shape in others:
            b = shape(points)
            overlap = np.maximum(fillet_m - np.abs(a - b), 0)
            a = np.minimum(a, b) - overlap**2 / (4 * fillet_m)
        return a

    return distance


def trim(fillet_m: float, *shapes: Shape) -> Shape:
    """The intersection, with its edges rounded."""
    return outside(blend(fillet_m, *map(outside, shapes)))


def both_sides(shape: Shape) -> Shape:
    """The shape's left half and its mirror image."""
    return lambda points: shape(np.column_stack([np.abs(points[:, 0]), points[:, 1:]]))


def placed(origin: Point, axes: Floats, shape: Shape) -> Shape:
    """A shape that is drawn in its own frame, whose axes are the rows of `axes`."""
    return lambda points: shape((points - np.asarray(origin)) @ axes.T)


def normals(shape: Shape, points: Floats, step_m: float) -> Floats:
    """Outward directions, which ignore detail finer than `step_m`."""
    slopes = [shape(points + step) - shape(points - step) for step in np.eye(3) * step_m]
    return unit(np.stack(slopes, axis=1))
