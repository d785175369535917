"""Dear ImGui's triangles, drawn over the window."""

import ctypes

import numpy as np
from pyglet import gl
from slimgui import imgui

from feintlab.viewer.gl.resources import Geometry, Program, Texture
from feintlab.viewer.overlay.canvas import Size

_VERTEX = np.dtype([("position", "f4", 2), ("uv", "f4", 2), ("paint", "u1", 4)])
_PAINTED = (
    """
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 paint;
uniform vec2 size;
out vec2 texel;
out vec4 painted;

void main() {
    texel = uv;
    painted = paint / 255.0;
    gl_Position = vec4((position / size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}
""",
    """
in vec2 texel;
in vec4 painted;
uniform sampler2D atlas;
out vec4 colour;

void main() {
    colour = painted * texture(atlas, texel);
}
""",
)


class PanelPass:
    def __init__(self) -> None:
        self._program = Program(_PAINTED, samplers=("atlas",))
        self._geometry = Geometry()
        self._textures: dict[int, Texture] = {}

    def draw(self, drawn: imgui.DrawData, size: Size) -> None:
        self._update_textures(drawn)
        scale = drawn.framebuffer_scale[0]
        self._program.use(size=(size[0] / scale, size[1] / scale))
        gl.glEnable(gl.GL_SCISSOR_TEST)
        for panel in drawn.commands_lists:
            vertices = _array(panel.vtx_buffer_data, panel.vtx_buffer_size, _VERTEX)
            index_type = np.dtype(f"u{imgui.INDEX_SIZE}")
            indices = _array(panel.idx_buffer_data, panel.idx_buffer_size, index_type)
            self._geometry.fill([vertices[name] for name in ("position", "uv", "paint")], indices)
            for command in panel.commands:
                left, top, right, bottom = (round(edge * scale) for edge in command.clip_rect)
                gl.glScissor(left, size[1] - bottom, max(right - left, 0), max(bottom - top, 0))
                self._textures[command.tex_ref.get_tex_id()].bind()
                self._geometry.draw_part(command.idx_offset, command.elem_count)
        gl.glDisable(gl.GL_SCISSOR_TEST)

    def _update_textures(self, drawn: imgui.DrawData) -> None:
        """The font's atlas grows as new letters are shown."""
        status = imgui.TextureStatus
        for wanted in drawn.textures or ():
            if wanted.status == status.WANT_CREATE:
                texture = Texture(sampling=gl.GL_NEAREST)
                self._textures[texture.name] = texture
                wanted.set_tex_id(texture.name)
            if wanted.status in (status.WANT_CREATE, status.WANT_UPDATES):
                pixels = np.asarray(wanted.get_pixels()).reshape(wanted.height, wanted.width, 4)
                self._textures[wanted.get_tex_id()].fill(pixels)
                wanted.set_status(status.OK)


def _array(address: int, count: int, kind: np.dtype) -> np.ndarray:
    return np.frombuffer(ctypes.string_at(address, count * kind.itemsize), kind)
