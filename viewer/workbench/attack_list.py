"""The list of attacks with their feints, and below it the clips that have no strike."""

from slimgui import imgui

from feintlab.viewer.colours import GOLD, MUTED, ORANGE, RED, WHITE, Colour, mixed
from feintlab.viewer.overlay.stamps import fitted
from feintlab.viewer.workbench.editor import AttackRow, Editor, Selection
from feintlab.viewer.workbench.widgets import PANEL, TEXT_SIZE, ink

ROW_HEIGHT = 23
_DROPPED = mixed(MUTED, PANEL, 0.45)


def places(editor: Editor) -> list[Selection]:
    """From the top of the list to the bottom."""
    return [
        Selection(row.name, feint)
        for row in editor.rows()
        for feint in (None, *range(len(row.feints)))
    ]


class AttackList:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._scrolled_to: Selection | None = None

    def draw(self) -> None:
        rows = self._editor.rows()
        imgui.push_style_var(imgui.StyleVar.FRAME_PADDING, (4, 1))
        imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (6, ROW_HEIGHT - TEXT_SIZE - 2))
        for heading, strike in (("Attacks and feints", True), ("No strike found", False)):
            if listed := [row for row in rows if row.strike == strike]:
                imgui.separator_text(heading)
            for row in listed:
                self._draw_attack(row)
        imgui.pop_style_var(2)

    def _draw_attack(self, row: AttackRow) -> None:
        colour = (WHITE if row.used else _DROPPED) if row.strike else MUTED
        note = ("doubtful", ORANGE) if row.doubt else ("", WHITE)
        note = ("dropped", _DROPPED) if row.strike and not row.used else note
        self._row(Selection(row.name), row.name, colour, *note)
        for number, feint in enumerate(row.feints):
            place = Selection(row.name, number)
            imgui.set_cursor_pos_x(22)
            changed, kept = imgui.checkbox(f"##keep {number} {row.name}", feint.kept)
            if changed:
                self._editor.select(place)
                self._editor.keep(kept)
            imgui.same_line()
            note = ("refused", RED) if feint.refused else ("★" * feint.best, GOLD)
            name = feint.name.removeprefix(f"{row.name}_")
            self._row(place, name, mixed(WHITE, MUTED, 0.4) if feint.kept else _DROPPED, *note)

    def _row(
        self, place: Selection, name: str, colour: Colour, note: str, note_colour: Colour
    ) -> None:
        """The name is drawn apart from the widget, in whose label `##` would mean something."""
        (x, y), room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
        chosen = place == self._editor.place
        label = f"##{place.feint} {place.attack.replace('#', '# ')}"
        if imgui.selectable(label, chosen, size=(0, TEXT_SIZE + 2))[0]:
            self._editor.select(place)
        if chosen and self._scrolled_to != place:
            self._scrolled_to, top = place, imgui.get_window_pos()[1]
            if not top <= y <= top + imgui.get_window_size()[1] - ROW_HEIGHT:
                imgui.set_scroll_here_y()
        if imgui.is_item_visible():
            pen, note_width = imgui.get_window_draw_list(), imgui.calc_text_size(note)[0]
            shown = fitted(name, "plain", TEXT_SIZE - 2, round(room - note_width - 4))
            pen.add_text((x, y + 1), ink(WHITE if chosen else colour), shown)
            pen.add_text((x + room - note_width, y + 1), ink(note_colour), note)
