"""The workbench: the list, the scene, the inspector and the timeline, and what the keys do."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from slimgui import imgui

from feintlab.viewer import controls
from feintlab.viewer.activity import Activity, Key
from feintlab.viewer.colours import GOLD, GREEN, INK, MUTED, ORANGE, PINK
from feintlab.viewer.inspection import ClipShow
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.player import LONGEST_STEP_S, ORBIT_RAD_PER_UNIT, SPEEDS, ShowPlayer
from feintlab.viewer.scene.camera import Camera, Orbit
from feintlab.viewer.scene.shot import Panels, Shot
from feintlab.viewer.show import Look
from feintlab.viewer.workbench import timeline, widgets
from feintlab.viewer.workbench.attack_list import AttackList, places
from feintlab.viewer.workbench.blind_test import TRIALS, BlindTest
from feintlab.viewer.workbench.editor import Editor, FeintSheet, StrikeSheet
from feintlab.viewer.workbench.inspector import Inspector
from feintlab.viewer.workbench.widgets import Box, button, panel, say

DEFAULT_SIZE = (1280, 760)
LIST_WIDTH, INSPECTOR_WIDTH, BAR_HEIGHT = 240, 320, 40
HELP = (
    ("↑ ↓", "choose a feint or a strike"),
    (", .", "cut a frame earlier or later; of a strike, the contact"),
    ("Enter  X", "keep, or reject, and go on to the next"),
    ("D  B  F2", "duplicate, mark as best, rename"),
    ("A", "add a strike that lands at the playhead"),
    ("Ctrl Z  Ctrl Y", "undo, redo"),
    ("Space  ← →", "pause or play; one frame back or on"),
    ("S", "slow motion"),
    ("O  L", "the opponent's view; the blind test"),
    ("G  T  K", "ghost, trail, skeleton"),
    ("Drag  Wheel", "orbit, zoom; R resets the camera"),
    ("Esc", "quit; every edit is already saved"),
)
_SMALLEST_LAYOUT = (1100, 640)
_LARGEST_LAYOUT_HEIGHT = 1000
_SETTLING_S = 1.0  # A tooltip comes a while after the last event.


class Workbench(Activity):
    """Needs `widgets.started`. Panels are laid out in units of `scale` pixels."""

    repeating_keys = ("LEFT", "RIGHT", "UP", "DOWN", "COMMA", "PERIOD", "BACKSPACE", "DELETE")

    def __init__(self, editor: Editor, size: Size | None = None) -> None:
        self.title, self.size = f"feintlab edit: {editor.title}", size or DEFAULT_SIZE
        self._editor, self._io = editor, imgui.get_io()
        self._player = ShowPlayer([editor.sheet().show])
        self._list, self._inspector = AttackList(editor), Inspector(editor)
        self._timeline = timeline.Timeline(editor, self._player)
        self._place, self._fonts = editor.place, widgets.SystemFonts()
        self._as_opponent = self._orbiting = False
        self._test: BlindTest | None = None
        self._since_input_s = self._since_frame_s = 0.0

    @property
    def scale(self) -> float:
        """Larger on a dense screen, and smaller in a window that could not hold the panels."""
        fit = min(side / least for side, least in zip(self.size, _SMALLEST_LAYOUT, strict=True))
        return min(fit, max(self.size[1] / _LARGEST_LAYOUT_HEIGHT, self.density, 1))

    @property
    def scene(self) -> Box:
        width, height = (side / self.scale for side in self.size)
        tall = height - 2 * BAR_HEIGHT - timeline.HEIGHT
        return Box(LIST_WIDTH, BAR_HEIGHT, width - LIST_WIDTH - INSPECTOR_WIDTH, tall)

    @property
    def timeline_box(self) -> Box:
        scene = self.scene
        return Box(
            0, scene.top + scene.height + BAR_HEIGHT, scene.left + scene.width, timeline.HEIGHT
        )

    def advance(self, elapsed_s: float) -> bool:
        self._since_input_s += elapsed_s
        self._since_frame_s += elapsed_s
        self._save()
        if self._test:
            self._test.advance(min(elapsed_s, LONGEST_STEP_S))
            return True
        is_new = not imgui.is_any_item_active() and self._editor.tend()
        self._player.advance(elapsed_s)
        settling = self._since_input_s < _SETTLING_S + elapsed_s or self._io.want_text_input
        return is_new or settling or self._player.playing

    def shot(self) -> Shot:
        self._lay_out()
        scale = self.scale
        left, top, width, height = (round(edge * scale) for edge in self.scene)
        shot = self._scene_shot((width, height))
        return replace(shot, panels=Panels(imgui.get_draw_data(), self.size, (left, top)))

    def press(self, key: Key) -> None:
        self._since_input_s = 0
        self._save()
        if self._io.want_text_input:
            for down in (True, False):
                widgets.send_key(key, down)
                self._lay_out()
        elif self._test:
            if key.name == "SPACE":
                self._test.defend()
            elif key.name in ("ESCAPE", "L"):
                self._test = None
        elif imgui.is_any_item_active():
            return
        elif action := self._actions(key).get(key.name):
            action()
            self._follow_editor()
        else:
            self._player.press(key.name, key.shift)

    def write(self, text: str) -> None:
        if self._io.want_text_input and text.isprintable():
            self._fonts.cover([text])
            self._io.add_input_characters_utf8(text)
            self._lay_out()

    def hover(self, x: float, y: float) -> None:
        self._since_input_s = 0
        self._io.add_mouse_pos_event(x / self.scale, y / self.scale)

    def click(self, x: float, y: float) -> None:
        self.hover(x, y)
        self._orbiting = self.scene.holds(x / self.scale, y / self.scale)
        self._set_button(True)

    def drag(self, x: float, y: float, right: float, down: float) -> None:
        self.hover(x, y)
        if self._orbiting:
            per_pixel, look = ORBIT_RAD_PER_UNIT / self.scale, self._player.look
            orbit = look.orbit.turned(-right * per_pixel, down * per_pixel)
            self._player.look = replace(look, orbit=orbit)

    def release(self) -> None:
        self._since_input_s = 0
        self._set_button(False)

    def scroll(self, x: float, y: float, clicks: float) -> None:
        self.hover(x, y)
        if self.scene.holds(x / self.scale, y / self.scale):
            self._player.scroll(x, y, clicks)
        else:
            self._io.add_mouse_wheel_event(0, clicks)

    def close(self) -> None:
        self._inspector.finish_typing()
        self._editor.commit()

    def _save(self) -> None:
        """An edit is drawn first, and saved before the next frame or input, unless still held."""
        if not imgui.is_any_item_active():
            self._editor.commit()

    def _set_button(self, down: bool) -> None:
        self._save()
        self._lay_out()
        self._io.add_mouse_button_event(0, down)
        self._lay_out(times=2)

    def _lay_out(self, times: int = 1) -> None:
        """The widgets act as they are laid out. That is also done for each click and key, so that
        they take effect in their order however slowly frames are drawn.
        """
        scale, io = self.scale, self._io
        io.display_size = self.size[0] / scale, self.size[1] / scale
        io.display_framebuffer_scale = scale, scale
        rows = self._editor.rows()
        self._fonts.cover(row.name for row in rows)
        self._fonts.cover(feint.name for row in rows for feint in row.feints)
        for _ in range(times):
            io.delta_time, self._since_frame_s = min(max(self._since_frame_s, 1e-4), 0.2), 0.0
            imgui.new_frame()
            self._draw_panels()
            imgui.render()
            self._follow_editor()

    def _actions(self, key: Key) -> dict[str, Callable[[], None]]:
        editor, on_feint = self._editor, self._editor.place.feint is not None
        if key.control:
            return {"Z": editor.redo if key.shift else editor.undo, "Y": editor.redo}
        return {
            "UP": lambda: self._move(-1),
            "DOWN": lambda: self._move(1),
            "COMMA": lambda: self._nudge(-1),
            "PERIOD": lambda: self._nudge(1),
            **dict.fromkeys(("ENTER", "RETURN", "NUM_ENTER"), lambda: self._judge(True)),
            "X": lambda: self._judge(False),
            "D": editor.duplicate if on_feint else editor.add_feint,
            "B": editor.make_best,
            "F2": self._rename,
            "A": lambda: None if on_feint else editor.add_strike(self._frame),
            "O": self._change_camera,
            "L": self._start_test,
            "ESCAPE": self._leave,
        }

    @property
    def _frame(self) -> int:
        return round(self._player.time_s * self._player.show.fps)

    def _move(self, step: int) -> None:
        listed = places(self._editor)
        index = listed.index(self._editor.place) + step
        self._editor.select(listed[min(max(index, 0), len(listed) - 1)])

    def _judge(self, kept: bool) -> None:
        editor = self._editor
        editor.keep(kept)
        listed = places(editor)
        later = listed[listed.index(editor.place) + 1 :]
        alike = (place for place in later if (place.feint is None) == (editor.place.feint is None))
        if not editor.problem and (place := next(alike, None)):
            editor.select(place)

    def _nudge(self, step: int) -> None:
        """A cut passes over the frames that do not work."""
        editor, sheet = self._editor, self._editor.sheet()
        if isinstance(sheet, FeintSheet):
            step = -step if sheet.backwards else step
            for cut in range(sheet.tuning.cut + step, sheet.stage + 1 if step > 0 else 0, step):
                editor.tune(sheet.tuning._replace(cut=cut))
                if not editor.problem:
                    return
        elif stages := sheet.stages:
            stages = timeline.moved(stages, "contact", stages.contact + step, stages.end)
            editor.restage(stages)
            self._player.paused = True
            self._player.seek(stages.contact / sheet.show.fps)

    def _rename(self) -> None:
        self._inspector.renaming = self._editor.place.feint is not None
        self._lay_out(times=3)  # The field has the keyboard only then.

    def _change_camera(self) -> None:
        self._as_opponent = not self._as_opponent
        self._player.look = replace(self._player.look, orbit=Orbit())

    def _start_test(self) -> None:
        sheet = self._editor.sheet()
        if isinstance(sheet, FeintSheet) and not sheet.refusal:
            self._test = BlindTest(sheet)

    def _leave(self) -> None:
        self.done, self._player.helping = not self._player.helping, False

    def _follow_editor(self) -> None:
        """Another feint plays from its start. An edited one plays on."""
        player, place = self._player, self._editor.place
        player.shows = [self._editor.sheet().show]
        if place != self._place and place.feint is not None:
            player.time_s, player.paused = 0.0, False
        self._place, player.time_s = place, min(player.time_s, player.show.duration_s)

    def _draw_panels(self) -> None:
        scene, (_, height) = self.scene, self._io.display_size
        bottom, right = scene.top + scene.height, scene.left + scene.width
        with panel("inspector", Box(right, 0, INSPECTOR_WIDTH, height)):
            if self._test:
                self._draw_test(self._test)
            else:
                self._inspector.draw(self._frame)
        imgui.begin_disabled(self._test is not None)
        with panel("list", Box(0, 0, LIST_WIDTH, bottom)):
            self._list.draw()
        self._follow_editor()
        imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (12, 8))
        with panel("views", Box(scene.left, 0, scene.width, BAR_HEIGHT), scrolls=False):
            self._draw_views()
        with panel("transport", Box(0, bottom, right, BAR_HEIGHT), scrolls=False):
            self._draw_transport()
        with panel("timeline", self.timeline_box, scrolls=False):
            self._timeline.draw(self.timeline_box)
        imgui.pop_style_var()
        imgui.end_disabled()

    def _draw_views(self) -> None:
        editor, player = self._editor, self._player
        if button("Undo", "Ctrl-Z", enabled=editor.can_undo()):
            editor.undo()
        if button("Redo", "Ctrl-Y", enabled=editor.can_redo()):
            editor.redo()
        self._follow_editor()
        imgui.same_line(spacing=20)
        if button("Opponent's view", "O", lit=self._as_opponent):
            self._change_camera()
        on_feint = editor.place.feint is not None
        if button("Blind test", "Would you bite? (L)", enabled=on_feint):
            self._start_test()
        imgui.same_line(spacing=20)
        for layer in ("ghost", "trail"):
            if button(layer.title(), layer[0].upper(), lit=layer in player.look.layers):
                player.press(layer[0].upper())
        if button("Keys", "H", lit=player.helping):
            player.press("H")

    def _draw_transport(self) -> None:
        player = self._player
        if button("Pause###play" if player.playing else " Play  ###play", "Space"):
            player.press("SPACE")
        for speed in SPEEDS:
            if button(f"{speed:g}x", "Playing speed (S)", lit=speed == player.speed):
                player.speed = speed
        imgui.same_line(spacing=16)
        imgui.text_disabled(f"frame {self._frame}  ·  {player.time_s:.2f} s")

    def _draw_test(self, test: BlindTest) -> None:
        imgui.separator_text("Blind test")
        say(f"{test.sheet.row.name} or its attack, at random.", MUTED)
        say("Press Space when you would defend, and only then.")
        done = len(test.finished)
        imgui.progress_bar(done / TRIALS, overlay=f"{done} of {TRIALS}")
        # A running count would tell what is left to come.
        for line in test.results() if test.over else ():
            say(line, GOLD)
        if test.over and button("Again", "Another ten"):
            self._start_test()
        if button("Back", "Esc"):
            self._test = None
        imgui.new_line()

    def _scene_shot(self, size: Size) -> Shot:
        sheet, player, test = self._editor.sheet(), self._player, self._test
        camera = self._camera(sheet, size[0] / size[1])
        if test:
            shot = test.show.shot(max(test.time_s, 0), size, Look(frozenset(), camera=camera))
        else:
            look = replace(player.look, camera=camera, layers=player.look.layers - {"marks"})
            shot = sheet.show.shot(player.time_s, size, replace(look, footer=0))
        self._draw_notices(shot.overlay)
        return shot

    def _camera(self, sheet: FeintSheet | StrikeSheet, aspect: float) -> Camera:
        """It frames the attack, so it stands still while a feint or a strike is edited."""
        framed = sheet.attack if isinstance(sheet, FeintSheet) else sheet.show
        if self._as_opponent or self._test:
            return _opponents_camera(framed, sheet.heading_rad)
        return framed.steady_camera(0, 0, aspect)

    def _draw_notices(self, canvas: Canvas) -> None:
        middle, room = canvas.width / 2, canvas.width - 30
        if self._test and (verdict := self._test.verdict()):
            text, colour = verdict[0], GREEN if verdict[1] else PINK
            if self._test.over:
                text, colour = self._test.results()[0].upper(), GOLD
            canvas.text(text, middle, 60, 40, colour, align=0.5, style="shout", outlined=True)
        elif problem := self._editor.problem:
            lines = textwrap.wrap(problem, int(room / 9.5))[:4]
            canvas.box(0, canvas.height - 24 * len(lines) - 16, canvas.width, 200, INK, 0.85)
            for back, line in enumerate(reversed(lines)):
                canvas.text(line, 15, canvas.height - 20 - 24 * back, 17, ORANGE, room=room)
        if self._player.helping:
            controls.draw_help(canvas, HELP)


@lru_cache(maxsize=4)
def _opponents_camera(show: ClipShow, heading_rad: float) -> Camera:
    """At eye height in the line of the strike, beyond the furthest that the fighter advances."""
    span_s = (show.bands[0].start_s, show.bands[-1].end_s) if show.bands else (0.0, 0.0)
    outlines = list(
        map(show.subject.outline, show.subject.world(show.clip, np.linspace(*span_s, 9)))
    )
    ahead = np.array([np.sin(heading_rad), 0, np.cos(heading_rad)])
    x, _, z = max((points.mean(axis=0) for points in outlines), key=lambda middle: middle @ ahead)
    height_m = outlines[0][:, 1].max()
    return Camera(np.array([x, 0.55 * height_m, z]), 2.3 * height_m, heading_rad, 0.14)
