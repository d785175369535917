"""A canvas painted onto an image, without GL."""

from PIL import Image, ImageDraw

from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.stamps import mask


def paint_overlay(image: Image.Image, canvas: Canvas) -> None:
    """`image` is RGB, of the canvas's size."""
    draw = ImageDraw.Draw(image, "RGBA")
    for stamp, quad in zip(canvas.stamps, canvas.quads, strict=True):
        red, green, blue, alpha = (round(255 * min(max(value, 0), 1)) for value in quad[8:])
        if stamp in ("solid", "stroke"):
            draw.polygon(quad[:8], (red, green, blue, alpha))
            continue
        left, top, right, bottom = (round(quad[index]) for index in (0, 1, 4, 5))
        if right > left and bottom > top:
            cover = mask(stamp).resize((right - left, bottom - top), Image.Resampling.BILINEAR)
            faded = cover.point([value * alpha // 255 for value in range(256)])
            image.paste((red, green, blue), (left, top), faded)
