"""ShowPlayer and what the keys and mouse do to it. It knows nothing of any window."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from feintlab.viewer import controls
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.scene.camera import Orbit
from feintlab.viewer.scene.shot import Shot
from feintlab.viewer.show import Layer, Look, Show, chosen_layers

DEFAULT_SIZE = (1280, 720)
SPEEDS = (1.0, 0.5, 0.25, 0.1)
LAYER_KEYS: dict[str, tuple[Layer, str]] = {
    "M": ("meter", "frame meter"),
    "P": ("plans", "plans; or range, sight and odds"),
    "C": ("marks", "calls and banners"),
    "K": ("skeleton", "skeleton"),
    "T": ("trail", "limb trail"),
    "G": ("ghost", "ghost of the attack"),
}
LOOP_REST_S = 0.4
LONGEST_STEP_S = 0.25
ORBIT_RAD_PER_UNIT = 0.006
ZOOM_PER_CLICK = 0.9


class ShowPlayer:
    """Mouse positions are in pixels from the top left of a picture of `size`."""

    def __init__(
        self, shows: Sequence[Show], size: Size | None = None, skeleton: bool = False
    ) -> None:
        self.shows, self.size = shows, size or DEFAULT_SIZE
        self.index = 0
        self.time_s = 0.0
        self.paused = False
        self.speed = SPEEDS[0]
        self.helping = False
        self.look = Look(chosen_layers(meter=True, skeleton=skeleton), footer=controls.FOOTER)
        self._scrubbing = False
        self._rested_s = 0.0

    @property
    def show(self) -> Show:
        return self.shows[self.index]

    @property
    def playing(self) -> bool:
        ended = self.time_s >= self.show.duration_s and not self.show.loops
        return not (self.paused or self._scrubbing or ended)

    def advance(self, elapsed_s: float) -> None:
        """After a stall, playback carries on from where it was."""
        if not self.playing:
            return
        elapsed_s, pace = min(elapsed_s, LONGEST_STEP_S), self.show.pace
        if self.time_s < self.show.duration_s:
            self.seek(pace.time_s(pace.played_s(self.time_s) + elapsed_s * self.speed))
        elif self._rested_s < LOOP_REST_S:
            self._rested_s += elapsed_s
        else:
            self.seek(0.0)

    def seek(self, time_s: float) -> None:
        self.time_s, self._rested_s = min(max(time_s, 0.0), self.show.duration_s), 0.0

    def press(self, key: str, shift: bool = False) -> None:
        """`key` is pyglet's name for it."""
        frames = round(self.show.fps) if shift else 1
        actions: dict[str, Callable[[], None]] = {
            "SPACE": self._toggle_pause,
            "RIGHT": lambda: self._step(frames),
            "LEFT": lambda: self._step(-frames),
            "HOME": lambda: self.seek(0.0),
            "END": lambda: self.seek(self.show.duration_s),
            "N": lambda: self._jump(backwards=shift),
            "S": self._slow_down,
            "DOWN": lambda: self._choose(self.index + 1),
            "UP": lambda: self._choose(self.index - 1),
            "R": lambda: self._orbit(Orbit()),
            **dict.fromkeys(("PLUS", "EQUAL", "NUM_ADD"), lambda: self._zoom(1)),
            **dict.fromkeys(("MINUS", "NUM_SUBTRACT"), lambda: self._zoom(-1)),
        }
        if key in actions:
            actions[key]()
        elif key in ("H", "F1"):
            self.helping = not self.helping
        elif key in LAYER_KEYS and LAYER_KEYS[key][0] in self.show.layers:
            self.look = replace(self.look, layers=self.look.layers ^ {LAYER_KEYS[key][0]})

    def click(self, x: float, y: float) -> None:
        canvas = Canvas(self.size)
        x, y = x / canvas.scale, y / canvas.scale
        row = controls.list_row_at(canvas, len(self.shows), self.index, x, y)
        if controls.on_play_button(canvas, x, y):
            self._toggle_pause()
        elif controls.on_timeline(canvas, y):
            self._scrubbing = True
            self._scrub(canvas, x)
        elif row is not None:
            self._choose(row)

    def drag(self, x: float, right: float, down: float) -> None:
        canvas = Canvas(self.size)
        if self._scrubbing:
            self._scrub(canvas, x / canvas.scale)
        else:
            per_pixel = ORBIT_RAD_PER_UNIT / canvas.scale
            self._orbit(self.look.orbit.turned(-right * per_pixel, down * per_pixel))

    def release(self) -> None:
        self._scrubbing = False

    def scroll(self, x: float, y: float, clicks: float) -> None:
        canvas = Canvas(self.size)
        x, y = x / canvas.scale, y / canvas.scale
        if controls.list_row_at(canvas, len(self.shows), self.index, x, y) is None:
            self._zoom(clicks)
        elif clicks:
            self._choose(self.index + (-1 if clicks > 0 else 1))

    def shot(self) -> Shot:
        shot = self.show.shot(self.time_s, self.size, self.look)
        controls.draw_timeline(shot.overlay, self.show, self.time_s, self.playing, self.speed)
        controls.draw_list(shot.overlay, self.shows, self.index)
        if self.helping:
            controls.draw_help(shot.overlay, self._help())
        return shot

    def _help(self) -> list[tuple[str, str]]:
        layers = [
            (key, what) for key, (name, what) in LAYER_KEYS.items() if name in self.show.layers
        ]
        return [
            ("Space", "pause or play"),
            ("← →", "one frame back or on; with Shift, one second"),
            ("S", "slow motion: ½, ¼, ⅒, full speed"),
            ("N", f"next {self.show.cue_name}; with Shift, the one before"),
            ("Home End", "start, end"),
            *([("↑ ↓", "choose a clip")] if len(self.shows) > 1 else []),
            ("Drag", "orbit; on the timeline, scrub"),
            ("Wheel + -", "zoom"),
            ("R", "reset the camera"),
            *layers,
            ("H", "this help"),
            ("Esc", "quit"),
        ]

    def _toggle_pause(self) -> None:
        if self.time_s >= self.show.duration_s and not self.playing:
            self.seek(0.0)
            self.paused = False
        else:
            self.paused = not self.paused

    def _step(self, frames: int) -> None:
        """From between two frames, one step goes to the nearer edge in that direction."""
        here = round(self.time_s * self.show.fps, 6)
        self.paused = True
        self.seek(((math.floor(here) if frames > 0 else math.ceil(here)) + frames) / self.show.fps)

    def _jump(self, backwards: bool) -> None:
        cues_s = self.show.cues_s
        if not cues_s:
            return
        if backwards:
            passed_s = self.time_s - (0.5 if self.playing else 1e-6)
            self.seek(max((cue for cue in cues_s if cue < passed_s), default=cues_s[-1]))
        else:
            self.seek(min((cue for cue in cues_s if cue > self.time_s + 1e-6), default=cues_s[0]))

    def _slow_down(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def _choose(self, index: int) -> None:
        if 0 <= index < len(self.shows) and index != self.index:
            self.index = index
            self.seek(0.0)

    def _scrub(self, canvas: Canvas, x: float) -> None:
        time_s = controls.timeline_share(canvas, x) * self.show.duration_s
        self.seek(round(time_s * self.show.fps) / self.show.fps)

    def _zoom(self, clicks: float) -> None:
        self._orbit(self.look.orbit.zoomed(ZOOM_PER_CLICK**clicks))

    def _orbit(self, orbit: Orbit) -> None:
        self.look = replace(self.look, orbit=orbit)
