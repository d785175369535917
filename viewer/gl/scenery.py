"""A setting on the GPU. Its light is painted in, so these shaders do next to nothing."""

import numpy as np
from pyglet import gl

from feintlab.animation.arrays import Floats
from feintlab.viewer.gl.resources import Geometry, Program, Texture
from feintlab.viewer.gl.shadows import MAP_WIDTH_M
from feintlab.viewer.scene.camera import Camera
from feintlab.viewer.scene.setting import Scenery, Setting, rigging_fade_m

BACKDROP_RADIUS_M = 17.0
BACKDROP_HEIGHTS_M = (-3.4, 5.5)
BACKDROP_REPEATS = 6
BACKDROP_PANELS = 36

PICTURED = (
    f"""
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
uniform mat4 camera;
uniform vec2 shadow_centre;
out vec4 texels;

void main() {{
    texels = vec4(uv, (position.xz - shadow_centre) / {MAP_WIDTH_M} + 0.5);
    gl_Position = camera * vec4(position, 1.0);
}}
""",
    """
in vec4 texels;
uniform sampler2D picture, shadows;
out vec4 colour;

void main() {
    colour = texture(picture, texels.xy);
#ifdef SHADOWED
    vec2 shade = texture(shadows, texels.zw).rg;
    colour.rgb *= 1.0 - (0.42 * shade.r + 0.3 * shade.g) * vec3(1.0, 0.95, 0.8);
#endif
}
""",
)

PAINTED = (
    """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 paint;
uniform mat4 camera;
out vec4 painted;  // Colour, then depth in metres.

void main() {
    gl_Position = camera * vec4(position, 1.0);
    painted = vec4(paint, gl_Position.w);
}
""",
    """
in vec4 painted;
uniform vec2 fade;
out vec4 colour;

void main() {
    if (painted.a < fade.x) discard;
    colour = vec4(painted.rgb, smoothstep(fade.x, fade.y, painted.a));
}
""",
)


class SceneryPass:
    def __init__(self, setting: Setting) -> None:
        self._shadowed = Program(PICTURED, "SHADOWED", samplers=("picture", "shadows"))
        self._pictured = Program(PICTURED, samplers=("picture",))
        self._painted = Program(PAINTED)
        self._floor = _floor(setting.floor_half_width_m)
        self._floor_picture = Texture().paint(setting.floor)
        self._wall = _wall()
        self._backdrop = setting.backdrop and Texture(gl.GL_REPEAT, gl.GL_NEAREST).paint(
            setting.backdrop
        )
        self._platform = setting.platform and _uploaded(setting.platform)
        self._rigging = setting.rigging and _uploaded(setting.rigging)

    def draw_solids(self, matrix: Floats, shadows: Texture, shadow_centre: Floats) -> None:
        self._shadowed.use(camera=matrix, shadow_centre=shadow_centre)
        self._floor_picture.bind(0)
        shadows.bind(1)
        self._floor.draw()
        if self._platform:
            self._painted.use(camera=matrix, fade=(-2.0, -1.0))
            self._platform.draw()
        if self._backdrop:
            self._pictured.use(camera=matrix)
            self._backdrop.bind(0)
            self._wall.draw()

    def draw_rigging(self, matrix: Floats, camera: Camera) -> None:
        if self._rigging:
            self._painted.use(camera=matrix, fade=rigging_fade_m(camera.distance_m))
            self._rigging.draw(fronts_only=True)


def _uploaded(scenery: Scenery) -> Geometry:
    return Geometry().fill([scenery.positions, scenery.colours], scenery.triangles)


def _floor(half_width_m: float) -> Geometry:
    uvs = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])
    positions = np.insert((2 * uvs - 1) * half_width_m, 1, 0.0, axis=1)
    return Geometry().fill([positions, uvs], np.array([0, 1, 2, 0, 2, 3]))


def _wall() -> Geometry:
    turn = np.linspace(0, 1, BACKDROP_PANELS + 1).repeat(2)
    down = np.tile([0.998, 0.002], BACKDROP_PANELS + 1)
    x, z = (
        BACKDROP_RADIUS_M * np.cos(2 * np.pi * turn),
        BACKDROP_RADIUS_M * np.sin(2 * np.pi * turn),
    )
    positions = np.stack([x, np.tile(BACKDROP_HEIGHTS_M, BACKDROP_PANELS + 1), z], axis=1)
    triangles = 2 * np.arange(BACKDROP_PANELS)[:, None] + np.array([0, 2, 1, 1, 2, 3])
    return Geometry().fill([positions, np.stack([turn * BACKDROP_REPEATS, down], 1)], triangles)
