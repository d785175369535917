"""Framebuffers to draw into."""

import ctypes

import numpy as np
from PIL import Image
from pyglet import gl

from feintlab.viewer.gl.resources import Texture, generate, limit
from feintlab.viewer.overlay.canvas import Size


class TextureTarget:
    """A square of colour that can be sampled afterwards."""

    def __init__(self, pixels: int) -> None:
        self._pixels = pixels
        self.texture = Texture().fill(np.zeros((pixels, pixels, 4), np.uint8))
        self._name = generate(gl.glGenFramebuffers)
        self.bind()
        gl.glFramebufferTexture2D(
            gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.name, 0
        )

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)
        gl.glViewport(0, 0, self._pixels, self._pixels)


class WindowTarget:
    """The window's own back buffer."""

    name = 0

    def bind(self, size: Size) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        gl.glViewport(0, 0, *size)


class PictureTarget:
    """Colour and depth of any size, with as many of `samples` a pixel as the driver allows."""

    def __init__(self, samples: int) -> None:
        self.name = generate(gl.glGenFramebuffers)
        self._samples = min(samples, limit(gl.GL_MAX_SAMPLES))
        self._buffers = generate(gl.glGenRenderbuffers), generate(gl.glGenRenderbuffers)
        self._size = (0, 0)

    def bind(self, size: Size) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        gl.glViewport(0, 0, *size)
        if size == self._size:
            return
        self._size = size
        uses = (
            (gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0),
            (gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT),
        )
        for buffer, (stored, attachment) in zip(self._buffers, uses, strict=True):
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
            gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, self._samples, stored, *size)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)
        complete = gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) == gl.GL_FRAMEBUFFER_COMPLETE
        if self._samples and not complete:
            self._samples, self._size = 0, (0, 0)
            self.bind(size)

    def copy_to(self, framebuffer: int, corner: tuple[int, int] = (0, 0)) -> None:
        """Copy the colour across, its bottom left to `corner`, and leave `framebuffer` bound."""
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.name)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, framebuffer)
        there = (*corner, corner[0] + self._size[0], corner[1] + self._size[1])
        gl.glBlitFramebuffer(0, 0, *self._size, *there, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)

    def image(self) -> Image.Image:
        """What was drawn. Only a target without multisampling can be read."""
        pixels = ctypes.create_string_buffer(4 * self._size[0] * self._size[1])
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.name)
        gl.glReadPixels(0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        return Image.frombytes("RGB", self._size, pixels.raw, "raw", "RGBX", 0, -1)
