"""A staged bout, with its camera, effects and overlay. Its time is the replay's: tick / 60."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.strategy.bouts.events import Event, EventKind, find_events
from feintlab.strategy.bouts.replay import Contact, Replay
from feintlab.strategy.coaching.coach import CoachNote
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer import colours
from feintlab.viewer.bout.follow import FollowCamera
from feintlab.viewer.bout.highlights import (
    FALL_TICKS,
    between,
    caption,
    liveliest,
    shown_tick,
    telling,
)
from feintlab.viewer.bout.impacts import draw_impact, flash, force, shake_m
from feintlab.viewer.bout.meter import HEIGHT as METER_HEIGHT
from feintlab.viewer.bout.meter import Meter, draw_plans
from feintlab.viewer.bout.minds import Minds, Tables
from feintlab.viewer.bout.notes import draw_note, moment_s
from feintlab.viewer.bout.score import Scorer
from feintlab.viewer.colours import Colour
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.overlay.effects import MARK_TICKS, SPARK_TICKS, draw_mark
from feintlab.viewer.overlay.scoreboard import draw_scoreboard
from feintlab.viewer.performer import Performer
from feintlab.viewer.scene.bones import draw_skeleton
from feintlab.viewer.scene.camera import FOCAL_LENGTH, Camera
from feintlab.viewer.scene.costume import Costume, dressed
from feintlab.viewer.scene.floor_mark import floor_marks
from feintlab.viewer.scene.ring import ring
from feintlab.viewer.scene.shot import PosedCostume, Shot
from feintlab.viewer.show import Band, CaptionedMoment, Layer, Look, Pace
from feintlab.viewer.staging import half_width_m, stage

MARKS: dict[EventKind, tuple[str, Colour]] = {
    "feint": ("FEINT", colours.VIOLET),
    "bite": ("BITES", colours.GOLD),
    "block": ("BLOCK", colours.CYAN),
    "parry": ("PARRY", colours.CYAN),
    "evade": ("EVADE", colours.GREEN),
    "counter": ("COUNTER", colours.ORANGE),
    "knockdown": ("KNOCKDOWN", colours.PINK),
    "knockout": ("KNOCKOUT", colours.PINK),
}
LANDMARKS = ("hips", "head", "left_foot", "right_foot", "left_hand", "right_hand")
CUE_LEAD_TICKS = 12
NOTE_STOP_S = 1.2
METER_LIFT_M, MINDS_DROP_M = 0.19, 0.1


class BoutShow:
    """`tables` give the odds of sides that are reactive NPCs. A coach's `notes` become the cues."""

    fps: float = TICKS_PER_SECOND
    loops = False
    layers: tuple[Layer, ...] = ("marks", "meter", "plans", "skeleton")
    cue_name = "feint"
    note = ""

    def __init__(
        self,
        replay: Replay,
        performers: tuple[Performer, Performer],
        tables: Tables = (None, None),
        notes: Sequence[CoachNote] = (),
    ) -> None:
        self.title = " v ".join(fighter.name for fighter in replay.fighters)
        self.duration_s = replay.total_ticks / self.fps
        self._total_ticks = replay.total_ticks
        self._staged = stage(replay, performers)
        self._ring = ring(half_width_m(replay.rules))
        self._bodies = [performer.body for performer in performers]
        self._costumes = [dressed(p.body, p.meshes, side) for side, p in enumerate(performers)]
        self._events = find_events(replay.fighters, replay.moves, replay.contacts, replay.bites)
        self._scorer, self._meter = Scorer(replay), Meter(replay)
        self._minds = Minds(replay, tables) if replay.rules.distance else None
        self._notes = notes
        self._impact_point = cache(self._staged.impact_point)
        standing = self._staged.world_matrices(0)
        crowns_m = list(map(Costume.top_m, self._costumes, standing))
        self._heads_m = crowns_m - self._landmarks(standing)[:, 1, 1]
        self._follow = FollowCamera(
            lambda tick: self._landmarks(self._staged.world_matrices(tick)),
            replay.total_ticks,
            max(crowns_m),
            self._heads_m.max(),
        )
        lulls = [lull for event in self._events for lull in _lulls(event)]
        lulls += [(n.tick / self.fps, (n.tick + 1) / self.fps, NOTE_STOP_S) for n in notes]
        self.pace = Pace(self.duration_s, lulls)
        self.bands: Sequence[Band] = _bands(replay, self._events)
        starts = {
            s.start_tick for s in replay.moves if s.kind == "feint" or s.ending == "cancelled"
        }
        self.cues_s: Sequence[float] = sorted(max(t - CUE_LEAD_TICKS, 0) / self.fps for t in starts)
        if notes:
            self.cues_s, self.cue_name = sorted(map(moment_s, notes)), "note of the coach's"

    def shot(self, time_s: float, size: Size, look: Look) -> Shot:
        tick = round(time_s * self.fps, 6)
        blows = [
            event.contact
            for event in between(self._events, tick - SPARK_TICKS, tick)
            if event.contact and event.contact.outcome != "evaded"
        ]
        camera = look.orbit.applied(look.camera or self._camera(tick, size, look, blows))
        worlds = self._staged.world_matrices(tick)
        actors = tuple(
            PosedCostume(self._costumes[side], worlds[side], flash=flash(blows, side, tick))
            for side in (0, 1)
        )
        landmarks = self._landmarks(worlds)
        actors += tuple(floor_marks(self._costumes, landmarks[:, 0]))
        canvas = Canvas(size)
        if "skeleton" in look.layers:
            for body, world in zip(self._bodies, worlds, strict=True):
                draw_skeleton(canvas, camera, body.skeleton, world)
        for blow in blows:
            draw_impact(canvas, camera, blow, self._impact_point(blow), tick)
        if "marks" in look.layers:
            self._draw_marks(canvas, camera, landmarks[:, 1], tick)
            self._scorer.draw_banner(canvas, tick)
        draw_scoreboard(canvas, self._scorer.at(tick))
        if "plans" in look.layers and (exchange := self._meter.exchange(tick)):
            draw_plans(canvas, exchange, 96)
        if "plans" in look.layers and self._minds:
            self._minds.draw(canvas, tick)
        bottom = canvas.height - look.footer - 6
        if "meter" in look.layers:
            self._meter.draw(canvas, tick, bottom)
        draw_note(canvas, self._notes, tick, bottom - (METER_HEIGHT + 6) * ("meter" in look.layers))
        return Shot(self._ring, camera, actors, canvas)

    def steady_camera(self, start_s: float, end_s: float, aspect: float) -> Camera:
        return self._follow.steady(start_s * self.fps, end_s * self.fps, aspect)

    def moments(self, start_s: float, end_s: float, count: int) -> list[CaptionedMoment]:
        events = telling(between(self._events, start_s * self.fps, end_s * self.fps), count)
        if not events:
            return [
                CaptionedMoment(float(time_s), "") for time_s in np.linspace(start_s, end_s, count)
            ]
        return sorted(
            CaptionedMoment(min(shown_tick(e) / self.fps, end_s), caption(e)) for e in events
        )

    def highlight(self, length_s: float) -> tuple[float, float]:
        start_s = liveliest(self._events, round(length_s * self.fps), self._total_ticks) / self.fps
        return start_s, min(start_s + length_s, self.duration_s)

    def _landmarks(self, worlds: Sequence[Floats]) -> Floats:
        pairs = zip(self._bodies, worlds, strict=True)
        return np.array([world[[body.roles[r] for r in LANDMARKS], :3, 3] for body, world in pairs])

    def _camera(self, tick: float, size: Size, look: Look, blows: Sequence[Contact]) -> Camera:
        """The following camera, shaken by blows, and drawn back to clear the overlay."""
        camera = self._follow.at(tick, size[0] / size[1])
        lift_m = METER_LIFT_M if "meter" in look.layers else 0.0
        drop_m = MINDS_DROP_M if "plans" in look.layers and self._minds else 0.0
        shaken_m = shake_m(blows, tick)
        raised_m = 0.6 * shaken_m - lift_m + drop_m
        return replace(
            camera,
            target=camera.target + camera.axes[0] * shaken_m + (0, raised_m, 0),
            distance_m=camera.distance_m + (1.5 * lift_m + drop_m) * FOCAL_LENGTH,
        )

    def _draw_marks(self, canvas: Canvas, camera: Camera, heads: Floats, tick: float) -> None:
        """Each fighter's latest, on the side of its head away from the opponent."""
        recent = between(self._events, tick - MARK_TICKS, tick)
        latest = {event.side: event for event in recent}
        for event in (event for event in latest.values() if event.kind in MARKS):
            right = int((heads[event.side] - heads[1 - event.side]) @ camera.axes[0] > 0)
            beside = 0.7 * camera.axes[0] * (1 if right else -1) + 0.7 * camera.axes[1]
            place = heads[event.side] + beside * self._heads_m[event.side]
            at = camera.project(place, canvas.width, canvas.height).tolist()
            draw_mark(canvas, *MARKS[event.kind], at, tick - event.tick, right)


def _lulls(event: Event) -> list[tuple[float, float, float]]:
    """Hit-stop draws out the tick of a contact, and a knockout falls in slow motion."""
    if event.contact is None or event.contact.outcome == "evaded":
        return []
    start_s, next_s = event.tick / TICKS_PER_SECOND, (event.tick + 1) / TICKS_PER_SECOND
    stop_s = 0.05 + 0.1 * force(event.contact) if event.contact.outcome == "hit" else 0.03
    fall = (next_s, next_s + FALL_TICKS / TICKS_PER_SECOND, 0.8)
    return [(start_s, next_s, stop_s), *([fall] if event.kind == "knockout" else [])]


def _bands(replay: Replay, events: Sequence[Event]) -> list[Band]:
    bands = [
        Band(r.start_tick / TICKS_PER_SECOND, r.end_tick / TICKS_PER_SECOND, colours.SLATE)
        for r in replay.rounds
    ]
    for event in events:
        time_s = event.tick / TICKS_PER_SECOND
        if event.kind == "feint":
            bands.append(Band(time_s, time_s, colours.VIOLET))
        elif event.contact and event.contact.outcome == "hit":
            bands.append(Band(time_s, time_s, colours.CORNERS[event.side]))
    return bands
