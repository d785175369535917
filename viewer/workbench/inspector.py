"""The panel of settings for the selected feint or strike."""

from collections.abc import Sequence

from slimgui import imgui

from feintlab.animation.limb import Limb
from feintlab.viewer.colours import GREEN, MUTED, ORANGE, PINK, SLATE, STEEL, VIOLET, Colour
from feintlab.viewer.overlay.stamps import fitted
from feintlab.viewer.workbench.editor import (
    Editor,
    FeintSheet,
    Readout,
    Stages,
    StrikeSheet,
    Worth,
)
from feintlab.viewer.workbench.timeline import moved
from feintlab.viewer.workbench.widgets import TEXT_SIZE, button, ink, say

_LABEL_WIDTH = 108
_LONGEST_HOLD_S = 1.0
_CLAMPED = imgui.SliderFlags.ALWAYS_CLAMP


class Inspector:
    """Setting `renaming` puts the keyboard in the name's field."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._game_time = True
        self._typed = editor.place, ""
        self._longest = 1
        self.renaming = False

    def draw(self, frame: int) -> None:
        """`frame` is the playhead's."""
        sheet = self._editor.sheet()
        if isinstance(sheet, StrikeSheet):
            self._draw_strike(sheet, frame)
            return
        self._draw_choices(sheet)
        self._draw_tuning(sheet)
        imgui.separator_text("Measures")
        if sheet.refusal:
            say(f"Refused: {sheet.refusal}", PINK)
            return
        _draw_figures(sheet.figures)
        for flaw in sheet.flaws:
            say(f"Flaw: {flaw}", ORANGE)
        imgui.separator_text("What it is worth")
        _, self._game_time = imgui.checkbox("In game time", self._game_time)
        imgui.set_item_tooltip(
            "Attacks timed as `solve` and `bout` time them, not as they play here"
        )
        worth = self._editor.worth(self._game_time)
        if isinstance(worth, str):
            say(worth, MUTED)
        else:
            _draw_worth(worth)

    def finish_typing(self) -> None:
        """A name counts once its field is left, even by a click on another feint."""
        (place, name), editor = self._typed, self._editor
        self._typed = place, ""
        if name:
            chosen = editor.place
            editor.select(place)
            editor.rename(name)
            if chosen != place:
                editor.select(chosen)

    def _draw_choices(self, sheet: FeintSheet) -> None:
        editor, row = self._editor, sheet.row
        imgui.set_next_item_width(-1)
        if self.renaming:
            imgui.set_keyboard_focus_here()
            self.renaming = False
        changed, name = imgui.input_text("##name", row.name, imgui.InputTextFlags.AUTO_SELECT_ALL)
        imgui.set_item_tooltip("Rename (F2)")
        if changed and imgui.is_item_active():
            self._typed = editor.place, name
        if not imgui.is_item_active():
            if imgui.is_key_pressed(imgui.Key.KEY_ESCAPE):
                self._typed = editor.place, ""
            self.finish_typing()
        if button("Keep", "Write this feint, and go to the next (Enter)", lit=row.kept):
            editor.keep(True)
        if button("Reject", "Leave it out (X)", lit=not row.kept):
            editor.keep(False)
        if button("★ Best", "Rank it first among this attack's (B)", lit=row.best):
            editor.make_best()
        if button("Duplicate", "Try a variation on a copy (D)"):
            editor.duplicate()
        imgui.new_line()

    def _draw_tuning(self, sheet: FeintSheet) -> None:
        editor, was, fps = self._editor, sheet.tuning, sheet.show.fps
        frames = len(sheet.show.clip) - 1
        if not imgui.is_any_item_active():
            self._longest = max(2 * (len(sheet.attack.clip) - 1), frames)
        imgui.separator_text("Timing")
        method = _choice("Method", was.method, editor.methods)
        pattern = _choice("Pattern", was.pattern, editor.patterns)
        cut = _frames("Cut", was.cut, 1, sheet.stage, fps)
        hold = _frames("Hold", was.hold, 0, max(round(_LONGEST_HOLD_S * fps), was.hold), fps)
        _label("Return speed")
        flags = _CLAMPED | imgui.SliderFlags.LOGARITHMIC
        changed, speed = imgui.slider_float("##speed", was.return_speed, 0.25, 4, "%.2f×", flags)
        imgui.align_text_to_frame_padding()
        imgui.text_disabled("Length")
        imgui.same_line(_LABEL_WIDTH - 30)
        _, fixed = imgui.checkbox("##fixed", was.length is not None)
        imgui.set_item_tooltip("Keep this length, by a hold or a quicker return")
        length = _frames("", was.length or frames, 2, self._longest, fps)
        tuning = was._replace(
            method=method,
            pattern=pattern,
            cut=cut,
            hold=hold,
            return_speed=round(speed, 2) if changed else was.return_speed,
            length=length if fixed or length != (was.length or frames) else None,
        )
        if tuning != was:
            editor.tune(tuning)

    def _draw_strike(self, sheet: StrikeSheet, frame: int) -> None:
        editor, row, stages = self._editor, sheet.row, sheet.stages
        say(row.name)
        if stages is None:
            say("No strike was found here. If there is one, scrub to where it lands.", MUTED)
        else:
            if row.doubt:
                say(f"Doubtful: {row.doubt}", ORANGE)
            if button("Use", "Cut feints from this strike (Enter)", lit=row.used):
                editor.keep(True)
            if button("Drop", "It is no strike (X)", lit=not row.used):
                editor.keep(False)
            if button("Add a feint", "One more to tune (D)", enabled=row.used):
                editor.add_feint()
            imgui.new_line()
            imgui.separator_text("Strike")
            self._draw_stages(sheet, stages)
            if button("As it was found", "Forget the corrections", enabled=sheet.corrected):
                editor.reset_strike()
            imgui.new_line()
        imgui.separator_text("A missed strike")
        if button(f"Add one that lands on frame {frame}###add", "At the playhead (A)"):
            editor.add_strike(frame)
        imgui.new_line()
        for refusal in sheet.refusals:
            say(f"No feint: {refusal}", ORANGE)

    def _draw_stages(self, sheet: StrikeSheet, was: Stages) -> None:
        limbs, last = {limb.label: limb for limb in Limb}, len(sheet.show.clip) - 1
        stages = was._replace(limb=limbs[_choice("Limb", was.limb.label, list(limbs))])
        for name in Stages._fields[1:]:
            frame = _frames(name.title(), getattr(was, name), 0, last, sheet.show.fps)
            if frame != getattr(was, name):
                stages = moved(stages, name, frame, last)
        if stages != was:
            self._editor.restage(stages)


def _label(text: str) -> None:
    if text:
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(text)
    imgui.same_line(_LABEL_WIDTH)
    imgui.set_next_item_width(-1)


def _choice(label: str, chosen: str, choices: Sequence[str]) -> str:
    _label(label)
    return choices[imgui.combo(f"##{label}", choices.index(chosen), choices)[1]]


def _frames(label: str, frames: int, least: int, most: int, fps: float) -> int:
    _label(label)
    text = f"%d f  ·  {1000 * frames / fps:.0f} ms"
    return imgui.slider_int(f"##frames {label}", frames, least, most, text, _CLAMPED)[1]


def _draw_figures(figures: Sequence[Readout]) -> None:
    """Two to a line, each over a bar that fills as it nears its limit."""
    pen, width = imgui.get_window_draw_list(), (imgui.get_content_region_avail()[0] - 14) / 2
    for number, figure in enumerate(figures):
        if number % 2:
            imgui.same_line(spacing=14)
        x, y = imgui.get_cursor_screen_pos()
        imgui.dummy((width, TEXT_SIZE + 2))
        imgui.set_item_tooltip(figure.meaning)
        pen.add_text((x, y), ink(MUTED), figure.label)
        right = x + width - imgui.calc_text_size(figure.text)[0]
        pen.add_text((right, y), imgui.get_color_u32(imgui.Col.TEXT), figure.text)
        if figure.strain is not None:
            for share, colour in (1, SLATE), (figure.strain, STEEL):
                pen.add_rect_filled((x, y + 16), (x + width * share, y + 18), ink(colour))


def _draw_worth(worth: Worth) -> None:
    times_ms = [round(1000 * time_s) for time_s in worth.reactions_s]
    drawn = [time_ms for time_ms, bit in zip(times_ms, worth.bitten, strict=True) if bit]
    if not drawn:
        say("It draws no defence. Try a later cut.", ORANGE)
        return
    say(f"Fools reactions of {drawn[0]} to {drawn[-1]} ms")
    (x, y), room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    pen, left = imgui.get_window_draw_list(), x + _LABEL_WIDTH + 8
    cell = (x + room - left) / len(times_ms)
    pen.add_text((x, y), ink(MUTED), "Reaction, ms")
    for index in range(1, len(times_ms) - 1, 3):
        text = str(times_ms[index])
        middle = left + (index + 0.5) * cell
        pen.add_text((middle - imgui.calc_text_size(text)[0] / 2, y), ink(MUTED), text)
    imgui.dummy((room, TEXT_SIZE))

    def line(label: str, marks: Sequence[bool], colour: Colour) -> None:
        top = imgui.get_cursor_screen_pos()[1]
        imgui.text(fitted(label, "plain", TEXT_SIZE - 2, _LABEL_WIDTH + 4))
        imgui.set_item_tooltip(label)
        for index, mark in enumerate(marks):
            corners = (left + index * cell, top + 1), (left + (index + 1) * cell - 2, top + 15)
            pen.add_rect_filled(*corners, ink(colour if mark else SLATE))

    line("They bite", worth.bitten, VIOLET)
    replies = {"guard again": worth.beats_guard, "counter": worth.beats_counter}
    for reply, follow_ups in replies.items():
        landing = {name: marks for name, marks in follow_ups.items() if any(marks)}
        say(f"If they {reply}, {'these land:' if landing else 'nothing lands.'}", MUTED)
        for name in sorted(landing, key=lambda name: -sum(landing[name])):
            line(name, landing[name], GREEN)
