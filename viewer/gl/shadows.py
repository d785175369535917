"""Soft shadows: the actors flattened onto a small map of the floor, which is then blurred.

Red holds the whole silhouette, which is blurred widely. Green holds only what is near the floor,
and stays tight, so a shadow is dark and crisp at a planted foot and soft far from it.
"""

from collections.abc import Iterable

import numpy as np
from pyglet import gl

from feintlab.animation.arrays import Floats
from feintlab.viewer.gl.actors import SKINNING, ActorPass
from feintlab.viewer.gl.resources import Geometry, Program, Texture
from feintlab.viewer.gl.targets import TextureTarget
from feintlab.viewer.scene.lighting import SHADOW_SLANT
from feintlab.viewer.scene.shot import PosedCostume

MAP_PIXELS = 192
MAP_WIDTH_M = 5.6

FLATTEN = (
    SKINNING
    + f"""
uniform vec2 centre;
out float height;

void main() {{
    vec3 at = vec4(position, 1.0) * skin();
    height = at.y;
    vec2 on_floor = at.xz + at.y * vec2{SHADOW_SLANT};
    gl_Position = vec4((on_floor - centre) * {2 / MAP_WIDTH_M}, 0.0, 1.0);
}}
""",
    """
in float height;
out vec4 colour;

void main() {
    colour = vec4(1.0 - 0.2 * height, 1.0 - smoothstep(0.0, 0.7, height), 0.0, 1.0);
}
""",
)

BLUR = (
    """
layout(location = 0) in vec2 corner;
out vec2 texel;

void main() {
    texel = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}
""",
    """
in vec2 texel;
uniform sampler2D map;
uniform vec2 stride;
out vec4 colour;

vec2 pair(float texels) {
    return texture(map, texel + stride * texels).rg + texture(map, texel - stride * texels).rg;
}

void main() {
    vec2 shade = pair(0.6) * vec2(0.25, 0.44) + pair(2.5) * vec2(0.17, 0.06)
        + pair(4.4) * vec2(0.08, 0.0);
    vec2 inside = step(abs(texel - 0.5), vec2(0.49));
    colour = vec4(shade * inside.x * inside.y, 0.0, 1.0);
}
""",
)


class ShadowPass:
    def __init__(self) -> None:
        self._flatten = Program(FLATTEN, samplers=("palette",))
        self._blur = Program(BLUR, samplers=("map",))
        self._map, self._spare = TextureTarget(MAP_PIXELS), TextureTarget(MAP_PIXELS)
        corners = np.array([[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]])
        self._cover = Geometry().fill([corners], np.arange(3))

    def draw(
        self, actors: Iterable[PosedCostume], models: ActorPass, focus: Floats
    ) -> tuple[Texture, Floats]:
        """The map, and the X and Z of its centre: near `focus`, on whole texels to keep still."""
        texel_m = MAP_WIDTH_M / MAP_PIXELS
        centre = np.round(focus[[0, 2]] / texel_m) * texel_m
        self._map.bind()
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendEquation(gl.GL_MAX)
        self._flatten.use(centre=centre)
        for actor in actors:
            for run in models.posed(actor).runs:
                run.geometry.draw(fronts_only=run.solid)
        gl.glBlendEquation(gl.GL_FUNC_ADD)
        gl.glDisable(gl.GL_BLEND)
        self._blur_into(self._spare, self._map, (1 / MAP_PIXELS, 0.0))
        self._blur_into(self._map, self._spare, (0.0, 1 / MAP_PIXELS))
        return self._map.texture, centre

    def _blur_into(
        self, target: TextureTarget, source: TextureTarget, stride: tuple[float, float]
    ) -> None:
        target.bind()
        source.texture.bind()
        self._blur.use(stride=stride)
        self._cover.draw()
