"""One clip on its own, for an animator to judge: its stages, its limb's path and its ghost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.clip import Clip
from feintlab.viewer.colours import CYAN, GOLD, MUTED
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.scene.bones import draw_skeleton, draw_trail
from feintlab.viewer.scene.camera import Camera, framing
from feintlab.viewer.scene.setting import studio
from feintlab.viewer.scene.shot import PosedCostume, Shot
from feintlab.viewer.scene.subject import Subject
from feintlab.viewer.show import Band, CaptionedMoment, Layer, Look, Pace

TRAIL_S = 0.7
MAX_TRAIL_POINTS = 60
GHOST_ALPHA = 0.38
MAX_CANDIDATE_FRAMES = 400
FRAMED_POSES = 12


@dataclass(eq=False)
class ClipShow:
    """`trail_nodes` leave trails. `ghost` is the attack that a feint was cut from.

    `key_moments` are the frames that matter most, such as a contact or a reveal.
    """

    title: str
    note: str
    subject: Subject
    clip: Clip
    bands: Sequence[Band] = ()
    key_moments: Sequence[CaptionedMoment] = ()
    trail_nodes: Sequence[int] = ()
    ghost: Clip | None = None

    def __post_init__(self) -> None:
        self.fps = self.clip.fps
        self.duration_s = max(self.clip.duration_s, self.ghost.duration_s if self.ghost else 0.0)
        self.pace = Pace(self.duration_s)
        self.loops = True
        self.layers: tuple[Layer, ...] = ("skeleton", "trail", "ghost")
        self.cues_s: Sequence[float] = sorted({moment.time_s for moment in self.key_moments})
        self.cue_name = "key moment"

    def shot(self, time_s: float, size: Size, look: Look) -> Shot:
        camera = look.orbit.applied(look.camera or self.steady_camera(0, 0, size[0] / size[1]))
        subject = self.subject
        # With no controls to lay out, lettering follows the height: filmstrip frames are narrow.
        canvas = Canvas(size, None if look.footer else size[1] / 680)
        world = subject.world(self.clip, time_s)
        actors = [PosedCostume(subject.costume, world)]
        trails = [(self.clip, GOLD)]
        if self.ghost and "ghost" in look.layers:
            actors.append(
                PosedCostume(subject.costume, subject.world(self.ghost, time_s), GHOST_ALPHA)
            )
            trails.insert(0, (self.ghost, CYAN))
        if "skeleton" in look.layers or not subject.costume.meshes:
            draw_skeleton(canvas, camera, subject.skeleton, world)
        if "trail" in look.layers:
            for clip, colour in trails:
                for path in self._trails(clip, time_s):
                    draw_trail(canvas, camera, path, colour)
        if "marks" in look.layers:
            self._draw_heading(canvas, time_s)
        return Shot(studio(), camera, tuple(actors), canvas)

    def steady_camera(self, start_s: float, end_s: float, aspect: float) -> Camera:
        """The same for any part of the clip."""
        return framing(self._extent, aspect, fill=0.78)

    def moments(self, start_s: float, end_s: float, count: int) -> list[CaptionedMoment]:
        """The key moments, then the frames that are furthest from those by way of movement."""
        keys = {round(moment.time_s * self.fps): moment for moment in self.key_moments}
        chosen = [moment for moment in keys.values() if start_s <= moment.time_s <= end_s][:count]
        stages = [band for band in self.bands if band.end_s > start_s and band.start_s < end_s]
        first_s = max(start_s, min((band.start_s for band in stages), default=start_s))
        last_s = min(end_s, max((band.end_s for band in stages), default=end_s))
        frames = np.arange(round(first_s * self.fps), round(last_s * self.fps) + 1)
        times_s = frames[:: len(frames) // MAX_CANDIDATE_FRAMES + 1] / self.fps
        steps_m = length(np.diff(self.subject.world(self.clip, times_s)[..., :3, 3], axis=0))
        moved_m = np.cumsum([0.0, *(steps_m.max(axis=1) + 1e-3)])
        while len(chosen) < count:
            taken_m = np.interp([moment.time_s for moment in chosen], times_s, moved_m)
            gaps_m = np.abs(moved_m[:, None] - taken_m).min(axis=1, initial=np.inf)
            if gaps_m.max() < 1e-4:
                break
            time_s = float(times_s[gaps_m.argmax()])
            stage = self._stage(time_s)
            chosen.append(CaptionedMoment(time_s, stage.label if stage else ""))
        return sorted(chosen)

    def highlight(self, length_s: float) -> tuple[float, float]:
        first_s = min((band.start_s for band in self.bands), default=0.0)
        start_s = max(min(first_s, self.duration_s - length_s), 0.0)
        return start_s, min(start_s + length_s, self.duration_s)

    @cached_property
    def _extent(self) -> Floats:
        """Points that the camera must hold."""
        times_s = np.append(np.linspace(0, self.duration_s, FRAMED_POSES), self.cues_s)
        clips = [self.clip, *([self.ghost] if self.ghost else [])]
        worlds = [world for clip in clips for world in self.subject.world(clip, times_s)]
        return np.concatenate([self.subject.outline(world) for world in worlds])

    def _trails(self, clip: Clip, time_s: float) -> Floats:
        """(trail nodes, points, 3): a point for each recent frame, and one for now."""
        if not self.trail_nodes:
            return np.empty((0, 0, 3))
        rate = min(clip.fps, MAX_TRAIL_POINTS / TRAIL_S)
        frames = np.arange(max(math.ceil((time_s - TRAIL_S) * rate), 0), time_s * rate)
        world = self.subject.world(clip, np.append(frames / rate, time_s))
        return np.array([self.subject.striking_point(world, node) for node in self.trail_nodes])

    def _stage(self, time_s: float) -> Band | None:
        inside = [band for band in self.bands if band.start_s <= time_s + 1e-4 < band.end_s]
        return inside[-1] if inside else None

    def _draw_heading(self, canvas: Canvas, time_s: float) -> None:
        x, room = canvas.width - 24, max(canvas.width - 380, min(canvas.width - 48, 600))
        canvas.text(self.title, x, 36, 26, align=1, style="bold", room=room, outlined=True)
        canvas.text(self.note, x, 68, 17, MUTED, align=1, room=room)
        if stage := self._stage(time_s):
            word = stage.label.upper()
            canvas.text(word, x, 104, 24, stage.colour, align=1, style="shout", outlined=True)
