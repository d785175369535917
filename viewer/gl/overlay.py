"""A canvas in one draw call, with its stamps packed into one texture as they are first used."""

import numpy as np
from pyglet import gl

from feintlab.viewer.gl.resources import Geometry, Program, Texture
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.stamps import Lettering, Stamp, mask

FIRST_ATLAS_PIXELS = 1024
MAX_ATLAS_PIXELS = 8192

FLAT = (
    """
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 paint;
uniform vec2 size;
out vec2 texel;
flat out vec4 painted;

void main() {
    texel = uv;
    painted = paint;
    gl_Position = vec4((position / size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}
""",
    """
in vec2 texel;
flat in vec4 painted;
uniform sampler2D atlas;
out vec4 colour;

void main() {
    colour = vec4(painted.rgb, painted.a * texture(atlas, texel).r);
}
""",
)


class Atlas:
    """Stamps on shelves. When it is full it starts afresh, larger if one frame needs that."""

    def __init__(self) -> None:
        self.texture = Texture(sampling=gl.GL_NEAREST)
        self._clear(FIRST_ATLAS_PIXELS)

    def corners(self, stamps: list[Stamp]) -> list[tuple[float, ...]]:
        """The texture coordinates of each stamp's four corners."""
        pixels = self._pixels
        while not all(stamp in self._places or self._add(stamp) for stamp in stamps):
            if pixels > MAX_ATLAS_PIXELS:
                break
            self._clear(pixels)
            pixels *= 2
        return [self._places.get(stamp, (0.0,) * 8) for stamp in stamps]

    def _clear(self, pixels: int) -> None:
        self._pixels = pixels
        self._places: dict[Stamp, tuple[float, ...]] = {}
        self._x = self._y = self._shelf_bottom = 0
        self.texture.fill(np.zeros((pixels, pixels), np.uint8))

    def _add(self, stamp: Stamp) -> bool:
        image = mask(stamp)
        if self._x + image.width > self._pixels:
            self._x, self._y = 0, self._shelf_bottom
        x, y = self._x, self._y
        if max(x + image.width, y + image.height) > self._pixels:
            return False
        self.texture.bind()
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, x, y, *image.size, gl.GL_RED, gl.GL_UNSIGNED_BYTE, image.tobytes()
        )
        self._x, self._shelf_bottom = x + image.width, max(self._shelf_bottom, y + image.height)
        # Lettering is drawn pixel for pixel. A shape is stretched, so must not touch the next.
        inset = 0.0 if isinstance(stamp, Lettering) else 0.5
        edges = (x + inset, y + inset, x + image.width - inset, y + image.height - inset)
        left, top, right, bottom = (edge / self._pixels for edge in edges)
        self._places[stamp] = (left, top, right, top, right, bottom, left, bottom)
        return True


class OverlayPass:
    def __init__(self) -> None:
        self._program = Program(FLAT, samplers=("atlas",))
        self._atlas = Atlas()
        self._geometry = Geometry()

    def draw(self, canvas: Canvas) -> None:
        if not canvas.quads:
            return
        quads = np.array(canvas.quads, np.float32)
        uvs = np.array(self._atlas.corners(canvas.stamps), np.float32)
        columns = [quads[:, :8].reshape(-1, 2), uvs.reshape(-1, 2), quads[:, 8:].repeat(4, axis=0)]
        triangles = 4 * np.arange(len(quads))[:, None] + np.array([0, 1, 2, 0, 2, 3])
        self._program.use(size=canvas.size)
        self._atlas.texture.bind()
        self._geometry.fill(columns, triangles).draw()
