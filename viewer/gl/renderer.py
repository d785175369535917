"""Drawing a shot, to a window or to an image."""

from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image
from pyglet import gl

from feintlab.viewer.gl.actors import ActorPass
from feintlab.viewer.gl.overlay import OverlayPass
from feintlab.viewer.gl.scenery import SceneryPass
from feintlab.viewer.gl.shadows import ShadowPass
from feintlab.viewer.gl.targets import PictureTarget, WindowTarget
from feintlab.viewer.scene.setting import Setting
from feintlab.viewer.scene.shot import Shot

if TYPE_CHECKING:
    from feintlab.viewer.gl.panels import PanelPass

SAMPLES = 4
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def is_software() -> bool:
    """Whether the current context draws on the CPU."""
    return any(name in gl.gl_info.get_renderer().lower() for name in SOFTWARE_RENDERERS)


class Renderer:
    """Belongs to the GL context that was current when it was made. `smooth` multisamples edges."""

    def __init__(self, smooth: bool) -> None:
        self._actors, self._shadows, self._overlay = ActorPass(), ShadowPass(), OverlayPass()
        self._sceneries: dict[Setting, SceneryPass] = {}
        self._multisampled = PictureTarget(SAMPLES) if smooth else None
        self._offscreen = PictureTarget(0)

    def present(self, shot: Shot) -> None:
        """Draw into the window's back buffer."""
        if shot.panels:
            _, size, (left, top) = shot.panels
            self._draw(shot, self._offscreen)
            self._offscreen.copy_to(WindowTarget.name, (left, size[1] - top - shot.overlay.size[1]))
            WindowTarget().bind(size)
            self._panels.draw(shot.panels.drawn, size)
        elif self._multisampled:
            self._draw(shot, self._offscreen)
            self._offscreen.copy_to(WindowTarget.name)
        else:
            self._draw(shot, WindowTarget())

    def image(self, shot: Shot) -> Image.Image:
        self._draw(shot, self._offscreen)
        return self._offscreen.image()

    @cached_property
    def _panels(self) -> "PanelPass":
        from feintlab.viewer.gl.panels import PanelPass  # Only the workbench needs Dear ImGui.

        return PanelPass()

    def _draw(self, shot: Shot, target: PictureTarget | WindowTarget) -> None:
        self._draw_scene(shot, self._multisampled or target)
        if self._multisampled:
            target.bind(shot.overlay.size)
            self._multisampled.copy_to(target.name)
        gl.glDisable(gl.GL_DEPTH_TEST)
        self._overlay.draw(shot.overlay)

    def _draw_scene(self, shot: Shot, target: PictureTarget | WindowTarget) -> None:
        if shot.setting not in self._sceneries:
            self._sceneries[shot.setting] = SceneryPass(shot.setting)
        scenery, camera, size = self._sceneries[shot.setting], shot.camera, shot.overlay.size
        matrix = camera.matrix(size[0] / size[1])
        solid = [actor for actor in shot.actors if actor.alpha >= 1]
        shadows = self._shadows.draw(solid, self._actors, camera.target)

        target.bind(size)
        gl.glClearColor(*shot.setting.sky, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_LEQUAL)
        for actor in solid:
            self._actors.draw(actor, camera, matrix)
        scenery.draw_solids(matrix, *shadows)

        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        scenery.draw_rigging(matrix, camera)
        for actor in shot.actors:
            if actor.alpha < 1:
                self._actors.draw_ghost(actor, camera, matrix)
