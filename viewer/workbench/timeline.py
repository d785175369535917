"""The timeline: a ruler to scrub on, the attack's stages, the feint, and handles to drag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from slimgui import imgui

from feintlab.viewer.colours import GOLD, GREEN, INK, MUTED, RED, SLATE, WHITE, Colour
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.show import Band
from feintlab.viewer.workbench.editor import Editor, FeintSheet, Selection, Stages, StrikeSheet
from feintlab.viewer.workbench.widgets import Box, ink

HEIGHT = 128
LABELS_WIDTH, RIGHT_MARGIN = 72, 40
RULER_TOP, FLAGS_TOP, FIRST_TRACK_TOP, SECOND_TRACK_TOP, TRACK_HEIGHT = 4, 27, 50, 88, 24
_GRIP = 7  # how far from a handle's line it can be taken hold of
_TICK_ROOM = 44
_ZOOM_PER_CLICK, _FEWEST_FRAMES = 0.7, 24
_STAGES = Stages._fields[1:]


@dataclass(frozen=True)
class Ruler:
    """Frames `first` to `last`, laid along the timeline's box."""

    box: Box
    last: int
    first: int = 0

    @property
    def per_frame(self) -> float:
        return max(self.box.width - LABELS_WIDTH - RIGHT_MARGIN, 1) / max(self.last - self.first, 1)

    def x(self, frame: float) -> float:
        return self.box.left + LABELS_WIDTH + (frame - self.first) * self.per_frame

    def frame(self, x: float) -> int:
        return min(max(self.first + round((x - self.x(self.first)) / self.per_frame), 0), self.last)


class Timeline:
    """Its scale stands still while a handle is held, though the feint's length changes."""

    def __init__(self, editor: Editor, player: ShowPlayer) -> None:
        self._editor, self._player = editor, player
        self._ruler = Ruler(Box(0, 0, 1, 1), 1)
        self._zoomed_on: Selection | None = None
        self._held_by = 0.0  # from the handle's line to the pointer

    def draw(self, box: Box) -> None:
        sheet, show = self._editor.sheet(), self._player.show
        if not imgui.is_any_item_active():
            self._fit(box, round(show.duration_s * show.fps))
        self._draw_ruler()
        if isinstance(sheet, FeintSheet):
            self._draw_track("attack", sheet.attack.bands, FIRST_TRACK_TOP)
            self._draw_track("feint", show.bands, SECOND_TRACK_TOP)
            self._cut_handle(sheet, self._editor.workable_cuts())
        else:
            self._draw_track("strike", show.bands, FIRST_TRACK_TOP)
            self._stage_handles(sheet)
        self._scrub(box)
        x = self._ruler.x(self._player.time_s * show.fps)
        self._fill(x - 1, RULER_TOP + 16, x + 1, HEIGHT - 8, WHITE)

    def _fit(self, box: Box, frames: int) -> None:
        """To the whole clip, unless the wheel has zoomed in on the frame under the pointer."""
        place, clicks = self._editor.place, imgui.get_io().mouse_wheel
        first, last = (
            (self._ruler.first, self._ruler.last) if place == self._zoomed_on else (0, frames)
        )
        if clicks and imgui.is_window_hovered() and (clicks < 0 or last - first > _FEWEST_FRAMES):
            at, factor = self._ruler.frame(imgui.get_mouse_pos()[0]), _ZOOM_PER_CLICK**clicks
            first, last = round(at + (first - at) * factor), round(at + (last - at) * factor)
        self._ruler = Ruler(box, min(last, frames), max(min(first, frames - 1), 0))
        self._zoomed_on = place if first > 0 or last < frames else None

    def _draw_ruler(self) -> None:
        ruler, steps = self._ruler, (n * 10**power for power in range(9) for n in (1, 2, 5))
        step = next(step for step in steps if step * ruler.per_frame >= _TICK_ROOM)
        self._write(ruler.box.left + 12, RULER_TOP, "frame", MUTED)
        for frame in range(ruler.first + -ruler.first % step, ruler.last + 1, step):
            self._fill(ruler.x(frame), RULER_TOP + 2, ruler.x(frame) + 1, HEIGHT - 8, SLATE)
            self._write(ruler.x(frame) + 4, RULER_TOP, str(frame), MUTED)

    def _draw_track(self, label: str, bands: Sequence[Band], top: float) -> None:
        ruler, fps = self._ruler, self._player.show.fps
        self._write(ruler.box.left + 12, top + 4, label, MUTED)
        for band in bands:
            if band.end_s * fps < ruler.first:
                continue
            left, right = ruler.x(max(band.start_s * fps, ruler.first)), ruler.x(band.end_s * fps)
            self._fill(left, top, max(right - 1, left + 2), top + TRACK_HEIGHT, band.colour)
            if (spare := right - left - imgui.calc_text_size(band.label)[0]) > 6:
                self._write(left + spare / 2, top + 4, band.label, INK)

    def _cut_handle(self, sheet: FeintSheet, workable: Mapping[int, bool]) -> None:
        ruler, end = self._ruler, len(sheet.attack.clip) - 1

        def flipped(frame: int) -> int:
            return end - frame if sheet.backwards else frame

        top, half = FIRST_TRACK_TOP + TRACK_HEIGHT + 4, max(min(ruler.per_frame / 2 - 1, 9), 0.5)
        for cut, works in workable.items():
            if flipped(cut) < ruler.first:
                continue
            x = ruler.x(flipped(cut))
            self._fill(
                x - half, top, x + half, top + 5, GREEN if works else RED, 1 if works else 0.6
            )
        frame = self._handle("cut", flipped(sheet.tuning.cut), SECOND_TRACK_TOP, align=0.5)
        if frame is not None:
            cut = min(max(flipped(frame), 1), sheet.stage)
            self._drag_cut(sheet, cut, workable)
            if self._player.paused:
                self._player.seek(cut / sheet.show.fps)

    def _drag_cut(self, sheet: FeintSheet, cut: int, workable: Mapping[int, bool]) -> None:
        """It stops at the nearest cut that is known to work, and the editor says why."""
        known = [sheet.tuning.cut, *(each for each, works in workable.items() if works)]
        for each in dict.fromkeys([min(known, key=lambda each: abs(each - cut)), cut]):
            self._editor.tune(sheet.tuning._replace(cut=each))

    def _stage_handles(self, sheet: StrikeSheet) -> None:
        if sheet.stages is None:
            return
        # Contact and release may fall on one frame, so their flags fly on opposite sides.
        for name, align in zip(_STAGES, (0.5, 1.0, 0.0, 0.5), strict=True):
            below = name in ("start", "end")
            frame = self._handle(name, getattr(sheet.stages, name), FIRST_TRACK_TOP, align, below)
            if frame is not None:
                stages = moved(sheet.stages, name, frame, len(sheet.show.clip) - 1)
                self._editor.restage(stages)
                self._player.paused = True
                self._player.seek(getattr(stages, name) / sheet.show.fps)

    def _handle(
        self, name: str, frame: int, last_track: float, align: float, below: bool = False
    ) -> int | None:
        """A line with a flag. Gives the frame that it is being dragged to."""
        ruler, text = self._ruler, f"{name} {frame}"
        x, width = ruler.x(frame), imgui.calc_text_size(text)[0] + 12
        left, bottom = x - align * width, last_track + TRACK_HEIGHT
        flag = bottom + 4 if below else FLAGS_TOP
        grips = (
            Box(left, flag, width, 19),
            Box(x - 2 * _GRIP * align, FLAGS_TOP + 19, 2 * _GRIP, bottom - FLAGS_TOP - 15),
        )
        dragged, lit = None, False
        for number, grip in enumerate(grips):
            imgui.set_cursor_screen_pos((grip.left, ruler.box.top + grip.top))
            imgui.invisible_button(f"{name} {number}", grip[2:])
            if imgui.is_item_activated():
                self._held_by = imgui.get_mouse_pos()[0] - x
            if imgui.is_item_active():
                dragged = ruler.frame(imgui.get_mouse_pos()[0] - self._held_by)
            lit |= imgui.is_item_hovered() or imgui.is_item_active()
        colour = WHITE if lit else GOLD
        self._fill(x - 1, min(flag + 19, FIRST_TRACK_TOP), x + 2, max(flag, bottom), colour)
        self._fill(left, flag, left + width, flag + 19, colour)
        self._write(left + 6, flag + 2, text, INK)
        return dragged

    def _scrub(self, box: Box) -> None:
        """Wherever no handle is, since the first item under the pointer takes it."""
        imgui.set_cursor_screen_pos(box[:2])
        imgui.invisible_button("scrub", (box.width, box.height - 12))
        if imgui.is_item_active():
            self._player.paused = True
            self._player.seek(self._ruler.frame(imgui.get_mouse_pos()[0]) / self._player.show.fps)

    def _fill(
        self, left: float, top: float, right: float, bottom: float, colour: Colour, alpha: float = 1
    ) -> None:
        y = self._ruler.box.top
        corners = (round(left), y + top), (round(right), y + bottom)
        imgui.get_window_draw_list().add_rect_filled(*corners, ink(colour, alpha))

    def _write(self, x: float, top: float, text: str, colour: Colour) -> None:
        imgui.get_window_draw_list().add_text((x, self._ruler.box.top + top), ink(colour), text)


def moved(stages: Stages, name: str, frame: int, last: int) -> Stages:
    """One stage as near to the frame as their order allows. The contact takes the release along."""
    _, start, contact, release, end = stages
    if name == "start":
        return stages._replace(start=min(frame, contact - 1))
    if name == "contact":
        frame = min(max(frame, start + 1), end - 1)
        return stages._replace(contact=frame, release=max(release, frame))
    if name == "release":
        return stages._replace(release=min(max(frame, contact), end))
    return stages._replace(end=min(max(frame, release, contact + 1), last))
