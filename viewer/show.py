"""What the window plays and the recorder records: a picture for any time.

A show keeps no state that shows, so seeking to a time gives the same picture as playing to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

import numpy as np

from feintlab.viewer.colours import Colour
from feintlab.viewer.overlay.canvas import Size
from feintlab.viewer.scene.camera import Camera, Orbit
from feintlab.viewer.scene.shot import Shot

Layer = Literal["marks", "meter", "plans", "skeleton", "trail", "ghost"]


@dataclass(frozen=True)
class Look:
    """The user's choices. `camera` replaces the show's own; `footer` is kept clear for controls."""

    layers: frozenset[Layer] = frozenset({"marks", "trail", "ghost"})
    orbit: Orbit = field(default_factory=Orbit)
    camera: Camera | None = None
    footer: float = 0.0


def chosen_layers(meter: bool, skeleton: bool) -> frozenset[Layer]:
    """The usual layers, and these."""
    wanted: dict[Layer, bool] = {"meter": meter, "plans": meter, "skeleton": skeleton}
    return Look.layers | {layer for layer in wanted if wanted[layer]}


class CaptionedMoment(NamedTuple):
    time_s: float
    caption: str


class Band(NamedTuple):
    """A stretch of the timeline. One of no length is a mark."""

    start_s: float
    end_s: float
    colour: Colour
    label: str = ""


class Pace:
    """Playing time against a show's time, which runs slow through each of `lulls`.

    A lull is (start_s, end_s, extra seconds of playing time). Of two that overlap, the first stays.
    """

    def __init__(self, duration_s: float, lulls: Sequence[tuple[float, float, float]] = ()) -> None:
        times, delays = [0.0], [0.0]
        for start_s, end_s, extra_s in sorted(lulls):
            if times[-1] <= start_s and end_s <= duration_s:
                times += [start_s, end_s]
                delays += [delays[-1], delays[-1] + extra_s]
        self._times_s = np.array([*times, duration_s])
        self._played_s = self._times_s + np.array([*delays, delays[-1]])

    def played_s(self, time_s: float) -> float:
        return float(np.interp(time_s, self._times_s, self._played_s))

    def time_s(self, played_s: float) -> float:
        return float(np.interp(played_s, self._played_s, self._times_s))


class Show(Protocol):
    """`cues_s` are the times that "next" jumps to, and `cue_name` says what is there."""

    title: str
    note: str
    duration_s: float
    fps: float
    pace: Pace
    loops: bool
    layers: tuple[Layer, ...]
    bands: Sequence[Band]
    cues_s: Sequence[float]
    cue_name: str

    def shot(self, time_s: float, size: Size, look: Look) -> Shot: ...

    def steady_camera(self, start_s: float, end_s: float, aspect: float) -> Camera:
        """One camera that holds all that happens in this time."""

    def moments(self, start_s: float, end_s: float, count: int) -> list[CaptionedMoment]:
        """At most `count` moments that tell the story of this time, in order."""

    def highlight(self, length_s: float) -> tuple[float, float]:
        """The start and end of the stretch of this length that is most worth watching."""
