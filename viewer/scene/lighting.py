"""The lamps on the actors, and their textures, as both painters use them. Colours are linear."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image

from feintlab.animation.arrays import Floats, unit
from feintlab.viewer.scene.camera import Camera

KEY_COLOUR = (1.10, 1.00, 0.88)
SKY_COLOUR = (0.26, 0.30, 0.42)
BOUNCE_COLOUR = (0.22, 0.20, 0.22)
RIM_COLOUR = (0.42, 0.56, 0.90)
CORNER_RIM = 2.2  # The strength of a rim light in a corner's colour.
GHOST_COLOUR = (0.30, 0.62, 0.90)

SHADOW_SLANT = (-0.30, -0.22)  # Metres along X and Z for each metre of height.
MAX_TEXTURE_PIXELS = 2048


def key_direction(camera: Camera) -> Floats:
    """Towards the main lamp, which is high on the camera's right so that every view is lit."""
    return unit(camera.axes[0] * 0.4 + camera.axes[2] * 0.55 + (0.0, 0.75, 0.0))


@lru_cache(maxsize=16)
def decoded(texture: bytes) -> Image.Image:
    """A material's texture as RGBA. One that cannot be read is plain white."""
    try:
        image: Image.Image = Image.open(io.BytesIO(texture))
        if image.mode in ("I", "I;16"):  # 16-bit grey, which `convert` would clip to white
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return Image.new("RGBA", (1, 1), "white")
    shrink = int(np.ceil(max(image.size) / MAX_TEXTURE_PIXELS))
    return Image.merge("RGBA", [band.reduce(shrink) for band in image.split()])
