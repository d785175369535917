"""How a blow shows, in a replay or a live fight: a spark, a flash and a shake of the camera."""

import math
from collections.abc import Sequence

from feintlab.animation.arrays import Floats
from feintlab.strategy.bouts.replay import Contact
from feintlab.viewer.colours import CYAN, GOLD
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.effects import SPARK_TICKS, draw_spark
from feintlab.viewer.scene.camera import FOCAL_LENGTH, Camera


def force(blow: Contact) -> float:
    """From 0 for a touch to 1 for a knockdown."""
    return 1.0 if blow.knockdown else min(max(blow.damage, 0.0) / 16, 0.8)


def flash(blows: Sequence[Contact], side: int, tick: float) -> float:
    ages = [tick - b.tick for b in blows if b.outcome == "hit" and b.attacker != side]
    return max((0.55 * max(1 - math.sqrt(age / 4), 0.0) for age in ages), default=0.0)


def shake_m(blows: Sequence[Contact], tick: float) -> float:
    lives = ((blow, math.sqrt((tick - blow.tick) / SPARK_TICKS)) for blow in blows)
    return sum(0.035 * force(blow) * (1 - life) * math.sin(22 * life) for blow, life in lives)


def draw_impact(canvas: Canvas, camera: Camera, blow: Contact, point: Floats, tick: float) -> None:
    x, y, depth_m = camera.project(point, canvas.width, canvas.height)
    landed = blow.outcome == "hit"
    radius_m = 0.17 + 0.14 * force(blow) if landed else 0.13
    radius = radius_m * FOCAL_LENGTH * canvas.height / 2 / max(depth_m, 1.0)
    draw_spark(canvas, (x, y), radius, GOLD if landed else CYAN, tick - blow.tick, blow.tick)
