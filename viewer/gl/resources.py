"""Thin owners of GL objects. Each lasts as long as its context."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from feintlab.animation.arrays import Floats, Ints

VERSION = "#version 330 core\n"


def generate(generator: Callable[..., Any]) -> int:
    name = gl.GLuint()
    generator(1, ctypes.byref(name))
    return name.value


def limit(which: int) -> int:
    value = gl.GLint()
    gl.glGetIntegerv(which, value)
    return value.value


class Program:
    """`flags` are defined for the preprocessor. Samplers are bound to units in the order given."""

    def __init__(self, source: tuple[str, str], *flags: str, samplers: Sequence[str] = ()) -> None:
        head = VERSION + "".join(f"#define {flag}\n" for flag in flags)
        self._program = ShaderProgram(
            Shader(head + source[0], "vertex"), Shader(head + source[1], "fragment")
        )
        self._locations: dict[str, int] = {}
        self.use()
        for unit, name in enumerate(samplers):
            gl.glUniform1i(self._location(name), unit)

    def use(self, **uniforms: float | Sequence[float] | Floats) -> None:
        """Make it current, and set floats, vectors and 4x4 matrices by name."""
        gl.glUseProgram(self._program.id)
        for name, value in uniforms.items():
            numbers = np.ravel(value).tolist()
            if len(numbers) == 16:
                gl.glUniformMatrix4fv(self._location(name), 1, True, (gl.GLfloat * 16)(*numbers))
            else:
                getattr(gl, f"glUniform{len(numbers)}f")(self._location(name), *numbers)

    def _location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = gl.glGetUniformLocation(self._program.id, name.encode())
        return self._locations[name]


class Geometry:
    """Indexed triangles. Column i of the vertex data feeds the attribute at location i."""

    def __init__(self) -> None:
        self._array = generate(gl.glGenVertexArrays)
        self._buffers = generate(gl.glGenBuffers), generate(gl.glGenBuffers)
        self._count = 0

    def fill(self, columns: Sequence[Floats | Ints], triangles: Ints) -> "Geometry":
        vertices = np.ascontiguousarray(np.concatenate(columns, axis=1), np.float32)
        indices = np.ascontiguousarray(triangles, np.uint32)
        gl.glBindVertexArray(self._array)
        targets = (gl.GL_ARRAY_BUFFER, gl.GL_ELEMENT_ARRAY_BUFFER)
        for target, buffer, data in zip(targets, self._buffers, (vertices, indices), strict=True):
            gl.glBindBuffer(target, buffer)
            gl.glBufferData(target, data.nbytes, data.ctypes.data, gl.GL_STATIC_DRAW)
        offset, stride = 0, 4 * vertices.shape[1]
        for location, column in enumerate(columns):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, column.shape[1], gl.GL_FLOAT, False, stride, offset)
            offset += 4 * column.shape[1]
        self._count = indices.size
        return self

    def draw(self, fronts_only: bool = False) -> None:
        self.draw_part(0, self._count, fronts_only)

    def draw_part(self, first: int, count: int, fronts_only: bool = False) -> None:
        """Both count indices."""
        (gl.glEnable if fronts_only else gl.glDisable)(gl.GL_CULL_FACE)
        gl.glBindVertexArray(self._array)
        gl.glDrawElements(gl.GL_TRIANGLES, count, gl.GL_UNSIGNED_INT, 4 * first)


class Texture:
    """A 2D texture. On software GL, GL_NEAREST costs a fraction of GL_LINEAR."""

    def __init__(self, wrap: int = gl.GL_CLAMP_TO_EDGE, sampling: int = gl.GL_LINEAR) -> None:
        self.name = generate(gl.glGenTextures)
        self.bind()
        self.set(gl.GL_TEXTURE_MIN_FILTER, sampling)
        self.set(gl.GL_TEXTURE_MAG_FILTER, sampling)
        self.set(gl.GL_TEXTURE_WRAP_S, wrap)
        self.set(gl.GL_TEXTURE_WRAP_T, wrap)

    def bind(self, unit: int = 0) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)

    def set(self, parameter: int, value: int) -> None:
        gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, value)

    def fill(self, pixels: np.ndarray[Any, Any]) -> "Texture":
        """From (height, width, 4) bytes or float32, or (height, width) bytes."""
        pixels = np.ascontiguousarray(pixels)
        if pixels.ndim == 2:
            stored, layout, kind = gl.GL_R8, gl.GL_RED, gl.GL_UNSIGNED_BYTE
        elif pixels.dtype == np.uint8:
            stored, layout, kind = gl.GL_RGBA8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
        else:
            stored, layout, kind = gl.GL_RGBA32F, gl.GL_RGBA, gl.GL_FLOAT
        height, width = pixels.shape[:2]
        self.bind()
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, stored, width, height, 0, layout, kind, pixels.ctypes.data
        )
        return self

    def paint(self, image: Image.Image) -> "Texture":
        return self.fill(np.asarray(image.convert("RGBA")))

    def with_mipmaps(self) -> "Texture":
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        self.set(gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST)
        return self
