"""A boxing ring under its lights, with a crowd in the dark around it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from feintlab.animation.arrays import Floats, smoothstep, unit
from feintlab.animation.body import UP
from feintlab.viewer.colours import BLUE, RED, Colour, mixed, to_bytes
from feintlab.viewer.overlay.stamps import font
from feintlab.viewer.scene.setting import FLOOR_PIXELS, Scenery, Setting, floor_radii_m
from feintlab.viewer.scene.shapes import Shape, capsule, joined, loft

SKY: Colour = (0.02, 0.025, 0.055)
CANVAS: Colour = (0.80, 0.82, 0.86)
PRINT: Colour = (0.60, 0.66, 0.78)
APRON: Colour = (0.13, 0.20, 0.42)
ROPE: Colour = (0.80, 0.82, 0.88)
POST: Colour = (0.25, 0.27, 0.34)

APRON_M = 0.65
PLATFORM_HEIGHT_M = 1.0
ROPE_HEIGHTS_M = (0.42, 0.73, 1.04, 1.35)
CROWD_PIXELS = (1024, 512)
CORNER_PADS = (((-1, -1), RED), ((1, -1), BLUE), ((1, 1), ROPE), ((-1, 1), ROPE))


@cache
def ring(half_width_m: float) -> Setting:
    """`half_width_m` is from the centre to the ropes."""
    edge_m = half_width_m + APRON_M
    floor = _canvas(half_width_m, edge_m)
    return Setting(SKY, floor, edge_m, _crowd(), _platform(edge_m), _rigging(half_width_m))


def _canvas(half_width_m: float, edge_m: float) -> Image.Image:
    centre, per_m = FLOOR_PIXELS, FLOOR_PIXELS / edge_m
    image = Image.new("RGB", (2 * centre, 2 * centre), to_bytes(APRON))
    draw = ImageDraw.Draw(image)

    def square(half_m: float) -> list[float]:
        return [centre - half_m * per_m] * 2 + [centre + half_m * per_m] * 2

    draw.rectangle(square(half_width_m + 0.05), to_bytes(CANVAS))
    draw.rectangle(square(half_width_m - 0.18), outline=to_bytes(PRINT), width=round(0.04 * per_m))
    draw.ellipse(square(1.45), to_bytes(mixed(CANVAS, PRINT, 0.35)))
    draw.ellipse(square(1.6), outline=to_bytes(PRINT), width=round(0.06 * per_m))
    lettering = font("shout", round(0.44 * per_m))
    draw.text((centre, centre), "FEINTLAB", to_bytes(PRINT), lettering, anchor="mm")
    light = 1 - 0.62 * smoothstep(floor_radii_m(edge_m) / (1.25 * edge_m) * 1.2 - 0.2)
    warmth = light[..., None] ** np.array([1.15, 1.05, 0.85], np.float32)
    return ImageChops.multiply(image.reduce(2), Image.fromarray((255 * warmth).astype(np.uint8)))


def _crowd() -> Image.Image:
    """Rows of people out of focus, who fade into the dark. It tiles from side to side."""
    width, height = CROWD_PIXELS
    random = np.random.default_rng(7)
    rise = np.linspace(1, 0, height)[:, None, None]
    haze = np.exp(-(((rise - 0.27) / 0.3) ** 2)) * smoothstep(rise * 8) * smoothstep(5 - 5 * rise)
    air = 255 * (np.array(SKY) + haze * np.array([0.07, 0.10, 0.22]))
    image = Image.fromarray(air.repeat(3 * width, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(image, "RGBA")

    def blob(x: float, y: float, wide: float, tall: float, rgba: Sequence[float]) -> None:
        for at in (x, x + width, x + 2 * width):
            draw.ellipse((at - wide, y - tall, at + wide, y + tall), tuple(map(int, rgba)))

    for row in range(11, -1, -1):
        y, size = height * (0.88 - 0.05 * row), 9.5 - 0.35 * row
        for x in np.arange(0, width, 4 * size):
            x, top = x + random.uniform(0, 1.8 * size), y + random.uniform(-5, 5)
            shade = air[int(y), 0] * random.uniform(0.35, 1.15) + random.uniform(0, 7, 3)
            blob(x, top + 3 * size, 2 * size, 2.3 * size, (*shade, 255))
            blob(x, top, 0.85 * size, size, (*(shade * (1.75, 1.35, 1.0)), 255))
    for _ in range(34):
        x, y = random.uniform(0, width), random.uniform(0.25, 0.75) * height
        size, tint = random.uniform(1.5, 4), random.choice([(255, 220, 170), (160, 200, 255)])
        blob(x, y, 2.5 * size, 2.5 * size, (*tint, 14))
        blob(x, y, size, size, (*tint, random.uniform(50, 190)))
    return image.filter(ImageFilter.GaussianBlur(2.0)).crop((width, 0, 2 * width, height))


def _platform(edge_m: float) -> Scenery:
    """The skirt that hangs from the canvas's edge."""
    centres = np.outer([-PLATFORM_HEIGHT_M, 0.0], UP)
    skirt = loft(centres, np.full((2, 2), edge_m * np.sqrt(2)), 4, np.array([1.0, 0.0, 1.0]))
    colours = np.repeat([SKY, mixed(SKY, APRON, 0.5)], 4, axis=0)
    return Scenery(skirt.positions, colours, skirt.triangles)


def _rigging(half_width_m: float) -> Scenery:
    corners = [np.array([x, 0.0, z]) * half_width_m for (x, z), _ in CORNER_PADS]
    parts: list[tuple[Shape, Colour]] = []
    for index, (corner, (_, colour)) in enumerate(zip(corners, CORNER_PADS, strict=True)):
        post = corner + unit(corner) * 0.4
        parts.append((capsule(post - UP * 0.1, post + UP * 1.46, (0.055, 0.055), 8), POST))
        parts.append((capsule(corner + UP * 0.4, corner + UP * 1.38, (0.13, 0.13), 12), colour))
        for height_m in ROPE_HEIGHTS_M:
            parts.append((_rod(corner + UP * height_m, post + UP * height_m, 0.018), POST))
        parts += _ropes(corners[index - 1], corner)
    whole = joined([shape for shape, _ in parts])
    paint = np.concatenate([np.tile(c, (len(shape.positions), 1)) for shape, c in parts])
    lamp = unit(UP * 5 - whole.positions)
    light = 0.3 + 0.62 * smoothstep(0.5 + 0.6 * np.einsum("vi,vi->v", whole.normals, lamp))
    return Scenery(whole.positions, paint * light[:, None], whole.triangles)


def _ropes(start: Floats, end: Floats) -> list[tuple[Shape, Colour]]:
    """One side's ropes, which sag a little, and the two straps that tie them together."""
    along = np.linspace(0, 1, 13)
    line = start + np.outer(along, end - start) - np.outer(0.12 * along * (1 - along), UP)
    radii = np.full((len(line), 2), 0.021)
    colours = (ROPE, mixed(BLUE, SKY, 0.15), ROPE, mixed(RED, SKY, 0.1))
    ropes = [
        (loft(line + UP * height_m, radii, 6), colour)
        for height_m, colour in zip(ROPE_HEIGHTS_M, colours, strict=True)
    ]
    low, high = UP * ROPE_HEIGHTS_M[0], UP * ROPE_HEIGHTS_M[-1]
    return ropes + [(_rod(line[at] + low, line[at] + high, 0.012), POST) for at in (4, 8)]


def _rod(start: Floats, end: Floats, radius_m: float) -> Shape:
    return loft(np.array([start, end]), np.full((2, 2), radius_m), 5)
