"""The picture of a live fight: the ring, the camera, the effects and the scoreboard."""

import math
from functools import cache

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.bout.follow import GLOVE_M, LEAST_HEIGHT_M, PITCH_RAD, SIDE_MARGIN_M
from feintlab.viewer.bout.impacts import draw_impact, flash, shake_m
from feintlab.viewer.live.calls import Caller
from feintlab.viewer.live.rehearsal import Aims
from feintlab.viewer.live.stage import LiveStage
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.effects import MARK_TICKS, SPARK_TICKS, draw_mark
from feintlab.viewer.overlay.scoreboard import Scoreboard, draw_scoreboard
from feintlab.viewer.performer import Performer
from feintlab.viewer.scene.camera import FOCAL_LENGTH, Camera
from feintlab.viewer.scene.costume import Costume, dressed
from feintlab.viewer.scene.floor_mark import floor_marks
from feintlab.viewer.scene.ring import ring
from feintlab.viewer.scene.shot import PosedCostume, Shot
from feintlab.viewer.staging import half_width_m

_SCOREBOARD_HEIGHT = 80
_YAW_RAD = 0.14
_FOLLOWING = 0.04  # the share of the way to the fight that the camera goes in a tick
_DRAIN_DELAY_TICKS, _DRAINING = 24, 0.12


class LiveScene:
    def __init__(self, bout: LiveBout, performers: tuple[Performer, Performer], aims: Aims) -> None:
        self._bout, self._aims = bout, aims
        self.stage, self._caller = LiveStage(bout, performers, aims), Caller(bout)
        self._costumes = [_costume(performer, side) for side, performer in enumerate(performers)]
        self._heads = [performer.body.roles["head"] for performer in performers]
        standing = self.stage.world_matrices()
        tops_m = map(Costume.top_m, self._costumes, standing)
        self._height_m = max(LEAST_HEIGHT_M, *tops_m) + GLOVE_M
        self._victory_height_m = 1.25 * self._height_m
        self._ends = np.array([puppet.position for puppet in self.stage.puppets])
        self._recent_healths = np.ones(2)

    def advance(self) -> None:
        """Call it after each tick of the bout, and for each tick that the bout waits."""
        self.stage.advance()
        self._caller.listen()
        places = np.array([puppet.position for puppet in self.stage.puppets])
        self._ends += _FOLLOWING * (places - self._ends)
        if self._bout.result:  # Leave room for the winner's raised arms.
            self._height_m += _FOLLOWING * (self._victory_height_m - self._height_m)
        contacts = self._bout.recorder.contacts
        if not contacts or self._bout.tick > contacts[-1].tick + _DRAIN_DELAY_TICKS:
            self._recent_healths += _DRAINING * (self._healths() - self._recent_healths)

    def shot(self, canvas: Canvas, footer: float, header: float = 0.0) -> Shot:
        """The fighters stand clear of `footer`, and of a `header` below the scoreboard."""
        tick = self._bout.tick - 1
        blows = [
            contact
            for contact in self._bout.recorder.contacts[-2:]
            if tick - contact.tick < SPARK_TICKS and contact.outcome != "evaded"
        ]
        camera = self._camera(canvas, footer, _SCOREBOARD_HEIGHT + header, shake_m(blows, tick))
        worlds = self.stage.world_matrices()
        actors = [
            PosedCostume(self._costumes[s], worlds[s], flash=flash(blows, s, tick)) for s in (0, 1)
        ]
        actors += floor_marks(self._costumes, (puppet.position for puppet in self.stage.puppets))
        for blow in blows:
            fist = self._aims[blow.attacker][blow.move].limb.centre
            draw_impact(canvas, camera, blow, fist.at(worlds[blow.attacker])[0], tick)
        for side, world in enumerate(worlds):
            call = self._caller.latest(side)
            if call and tick - call.tick < MARK_TICKS:
                beside = world[self._heads[side], :3, 3] + (0.25 * (2 * side - 1), 0.15, 0)
                at = camera.project(beside, canvas.width, canvas.height).tolist()
                draw_mark(canvas, call.word, call.colour, at, tick - call.tick, side)
        draw_scoreboard(canvas, self._score())
        return Shot(ring(half_width_m(self._bout.rules)), camera, tuple(actors), canvas)

    def _healths(self) -> Floats:
        return self._bout.sides["health"] / [f.health for f in self._bout.fighters]

    def _score(self) -> Scoreboard:
        bout, is_running = self._bout, self._bout.phase in ("fighting", "bell")
        elapsed_ticks = bout.tick - bout.round_start_tick
        if not is_running:
            elapsed_ticks = bout.rounds[-1].end_tick - bout.rounds[-1].start_tick
        return Scoreboard(
            (bout.fighters[0].name, bout.fighters[1].name),
            tuple(self._healths().tolist()),
            (self._recent_healths[0], self._recent_healths[1]),
            len(bout.rounds) + is_running,
            max(bout.rules.round_ticks - elapsed_ticks, 0) / TICKS_PER_SECOND,
        )

    def _camera(self, canvas: Canvas, footer: float, top: float, shaken_m: float) -> Camera:
        half_length_m = abs(self._ends[1, 0] - self._ends[0, 0]) / 2 + 2 * SIDE_MARGIN_M
        clear = 1 - (footer + top + 30) / canvas.height
        half_height_m = max(
            self._height_m / 2 / clear, half_length_m * canvas.height / canvas.width
        )
        lowered_m = half_height_m * (footer + 30 - top) / canvas.height
        height_m = self._height_m / 2 - lowered_m
        target = self._ends.mean(axis=0) + np.array([shaken_m, height_m + 0.6 * shaken_m, 0])
        yaw_rad = _YAW_RAD + 0.05 * math.sin(self.stage.tick / 240)
        return Camera(target, half_height_m * FOCAL_LENGTH, yaw_rad, PITCH_RAD)


@cache
def _costume(performer: Performer, side: int) -> Costume:
    """The same object for every fight, so that its meshes go to the graphics card once."""
    return dressed(performer.body, performer.meshes, side)
