"""Dear ImGui, set up in the viewer's colours and fed with an activity's input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from slimgui import imgui

from feintlab.viewer.activity import Key
from feintlab.viewer.colours import INK, MUTED, SLATE, STEEL, WHITE, Colour, mixed
from feintlab.viewer.overlay.fonts import bundled_font, system_font_for
from feintlab.viewer.overlay.stamps import FONT_FILES

TEXT_SIZE = 15
PANEL = mixed(INK, SLATE, 0.36)

_EDITING_KEYS = {
    "LEFT": "LEFT_ARROW",
    "RIGHT": "RIGHT_ARROW",
    "NUM_ENTER": "ENTER",
    "RETURN": "ENTER",
    **{name: name for name in ("ENTER", "ESCAPE", "BACKSPACE", "DELETE", "HOME", "END", "TAB")},
    **{letter: letter for letter in "ACVXYZ"},
}
_FIXED = (
    imgui.WindowFlags.NO_TITLE_BAR
    | imgui.WindowFlags.NO_RESIZE
    | imgui.WindowFlags.NO_MOVE
    | imgui.WindowFlags.NO_BRING_TO_FRONT_ON_FOCUS
)


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height


@contextmanager
def started() -> Iterator[None]:
    context = imgui.create_context()
    try:
        io = imgui.get_io()
        io.ini_filename, io.config_input_trickle_event_queue = None, False
        io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        io.config_mac_osx_behaviors = False  # The window already reports Cmd as Ctrl.
        io.fonts.add_font_from_memory_ttf(bundled_font(FONT_FILES["plain"]).read_bytes(), TEXT_SIZE)
        _set_style(imgui.get_style())
        yield
    finally:
        imgui.destroy_context(context)


class SystemFonts:
    """Adds a font of the system's for any letters that are about to be shown and that need one."""

    def __init__(self) -> None:
        self._texts: set[str] = set()
        self._fonts: set[Path] = set()

    def cover(self, texts: Iterable[str]) -> None:
        """Call it between frames."""
        new = set(texts) - self._texts
        self._texts |= new
        for path in set(filter(None, map(system_font_for, new))) - self._fonts:
            merged = imgui.FontConfig()
            merged.merge_mode = True
            imgui.get_io().fonts.add_font_from_memory_ttf(path.read_bytes(), TEXT_SIZE, merged)
            self._fonts.add(path)


def send_key(key: Key, down: bool) -> None:
    """Only a text field has use for it."""
    if key.name in _EDITING_KEYS:
        held = [imgui.Key.MOD_CTRL] * key.control + [imgui.Key.MOD_SHIFT] * key.shift
        for each in (*held, imgui.Key[f"KEY_{_EDITING_KEYS[key.name]}"]):
            imgui.get_io().add_key_event(each, down)


@contextmanager
def panel(name: str, box: Box, scrolls: bool = True) -> Iterator[None]:
    imgui.set_next_window_pos(box[:2])
    imgui.set_next_window_size(box[2:])
    imgui.begin(name, flags=_FIXED if scrolls else _FIXED | imgui.WindowFlags.NO_SCROLLBAR)
    try:
        yield
    finally:
        imgui.end()


def ink(colour: Colour, alpha: float = 1.0) -> int:
    return imgui.color_convert_float4_to_u32((*colour, alpha))


def say(text: str, colour: Colour = WHITE) -> None:
    """Wrapped to the panel."""
    imgui.push_style_color(imgui.Col.TEXT, colour)
    imgui.text_wrapped(text)
    imgui.pop_style_color()


def button(label: str, tip: str, *, lit: bool = False, enabled: bool = True) -> bool:
    """The next widget follows on the same line."""
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(imgui.Col.BUTTON, STEEL if lit else SLATE)
    pressed = imgui.button(label)
    imgui.pop_style_color()
    imgui.end_disabled()
    imgui.set_item_tooltip(tip)
    imgui.same_line(spacing=5)
    return pressed


def _set_style(style: imgui.Style) -> None:
    style.window_padding, style.frame_padding, style.item_spacing = (12, 10), (8, 4), (8, 5)
    style.frame_rounding = style.grab_rounding = 3
    style.window_border_size, style.scrollbar_size = 0, 10
    style.anti_aliased_lines_use_tex = False  # That needs a filtered atlas, which is slower.
    hovered = mixed(SLATE, STEEL, 0.5)
    colours = {
        PANEL: "WINDOW_BG SCROLLBAR_BG",
        INK: "POPUP_BG",
        MUTED: "TEXT_DISABLED",
        SLATE: "FRAME_BG BUTTON SEPARATOR BORDER SCROLLBAR_GRAB HEADER_HOVERED",
        hovered: "FRAME_BG_HOVERED FRAME_BG_ACTIVE BUTTON_HOVERED HEADER HEADER_ACTIVE",
        mixed(SLATE, STEEL, 0.7): "SLIDER_GRAB",
        STEEL: "BUTTON_ACTIVE SLIDER_GRAB_ACTIVE PLOT_HISTOGRAM",
        mixed(STEEL, WHITE, 0.6): "CHECK_MARK",
    }
    for colour, names in colours.items():
        for name in names.split():
            style.colors[imgui.Col[name]] = (*colour, 1.0)
