"""Finding out what this machine can draw on, and starting OpenGL there.

pyglet chooses between a display and EGL once, when it is first used. So recording uses a hidden
window wherever there is a display, which leaves the process free to open a visible one later.
"""

import ctypes
import ctypes.util
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from feintlab.signals import signal_handlers_kept
from feintlab.viewer.errors import GraphicsError
from feintlab.viewer.scene.shot import Painter

USES_X11 = sys.platform.startswith("linux")
RECORD_ADVICE = "record instead, with -o FILE.png, .gif or .mp4"
GL_ADVICE = (
    "install OpenGL (Debian or Ubuntu: apt install libgl1 libegl1 libgl1-mesa-dri)"
    if USES_X11
    else "install a graphics driver with OpenGL 3.3"
)


def has_display() -> bool:
    """Whether a window could be shown to the user. Does not touch GL."""
    if not USES_X11:
        return "SSH_CONNECTION" not in os.environ
    library = ctypes.util.find_library("X11") if os.environ.get("DISPLAY") else None
    if library is None:
        return False
    x11 = ctypes.CDLL(library)
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = x11.XOpenDisplay(None)
    if connection:
        x11.XCloseDisplay(ctypes.c_void_p(connection))
    return bool(connection)


def require_display() -> None:
    if not has_display():
        raise GraphicsError(f"there is no display for a window; {RECORD_ADVICE}")


def open_window(size: tuple[int, int], title: str) -> Any:
    """A resizable pyglet window, whose GL context is current."""
    require_display()
    if "pyglet.window" in sys.modules and sys.modules["pyglet"].options.headless:
        raise GraphicsError(f"cannot start OpenGL 3.3 on this display; {RECORD_ADVICE}")
    try:
        return _window(False, width=size[0], height=size[1], caption=title, resizable=True)
    except GraphicsError as error:
        raise GraphicsError(f"{error}; or {RECORD_ADVICE}") from error


@contextmanager
def offscreen_painter() -> Iterator[Painter]:
    """A function from shots to images, on a GL context of its own."""
    with closing(_hidden_window()):
        from feintlab.viewer.gl.renderer import Renderer

        yield Renderer(smooth=True).image


def _hidden_window() -> Any:
    """A display may lack GL where EGL has it, as one forwarded over SSH does."""
    if USES_X11 and has_display():
        with suppress(GraphicsError):
            return _window(False, width=16, height=16, visible=False)
    return _window(USES_X11, width=16, height=16, visible=False)


def _window(headless: bool, **options: Any) -> Any:
    """If the first use of pyglet fails it is unloaded, which leaves its choice open again."""
    first_use = "pyglet.window" not in sys.modules
    try:
        import pyglet

        if first_use:
            pyglet.options.headless = headless
            pyglet.options.shadow_window = False
            pyglet.options.debug_gl = False
        with warnings.catch_warnings(action="ignore"), signal_handlers_kept():
            from pyglet import gl, window

            config = gl.Config(double_buffer=True, depth_size=24, major_version=3, minor_version=3)  # type: ignore[abstract]
            return window.Window(config=config, **options)
    except Exception as error:  # A missing library or driver surfaces as almost any kind.
        for name in [name for name in sys.modules if first_use and name.split(".")[0] == "pyglet"]:
            del sys.modules[name]
        cause = " ".join(str(error).split()) or type(error).__name__
        raise GraphicsError(f"cannot start OpenGL 3.3 ({cause}): {GL_ADVICE}") from error
