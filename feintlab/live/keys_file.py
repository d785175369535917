"""The user's own keys and gamepad buttons."""

import logging
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from platformdirs import user_config_path
from pydantic import Field

from feintlab.errors import InputError
from feintlab.files.documents import checked, read_toml
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.record import Record
from feintlab.strategy.spelling import suggestion
from feintlab.viewer.gamepad import BUTTONS
from feintlab.viewer.live.bindings import ACTIONS, KEYS, NAMED_KEYS, Control, default_controls

VERSION = 1
_MENU_KEYS = {"keys": ("Esc", "Escape", "Enter", "Return"), "gamepad": ("Start", "Back")}
_KEYS_IN_SHORT = ("A to Z", "0 to 9", "F1 to F12", *dict.fromkeys(NAMED_KEYS.values()))

Caps = str | int | list[str | int]

log = logging.getLogger(__name__)


class KeysFile(Record):
    """Each table has actions, and under `moves` a fighter's moves, with what to press for them."""

    version: int = VERSION
    keys: dict[str, Caps | dict[str, Caps]] = Field(default_factory=dict)
    gamepad: dict[str, Caps | dict[str, Caps]] = Field(default_factory=dict)


def config_folder() -> Path:
    return Path(os.getenv("FEINTLAB_CONFIG_DIR") or user_config_path("feintlab", appauthor=False))


def keys_path(given: str | Path | None) -> Path | None:
    """The file given, or else the user's usual one if they have it."""
    usual = config_folder() / "keys.toml"
    return Path(given) if given is not None else usual if usual.exists() else None


def load_controls(fighter: Fighter, path: Path | None) -> list[Control]:
    """One file serves all fighters, so what this one cannot do is passed over."""
    controls = default_controls(fighter)
    if path is not None:
        file = checked(KeysFile, read_toml(path, VERSION), path)
        keys = _rebound(controls, [c.keys for c in controls], file.keys, "keys", path)
        buttons = _rebound(controls, [c.buttons for c in controls], file.gamepad, "gamepad", path)
        controls = [
            replace(control, keys=own_keys, buttons=own_buttons)
            for control, own_keys, own_buttons in zip(controls, keys, buttons, strict=True)
        ]
    if unbound := sum(c.place != "unlisted" and not c.cap(False) for c in controls):
        log.info("%d of the moves of %s have no key", unbound, fighter.name)
    return controls


def _rebound(
    controls: Sequence[Control],
    usual: Sequence[tuple[str, ...]],
    table: dict[str, Caps | dict[str, Caps]],
    device: str,
    path: Path,
) -> list[tuple[str, ...]]:
    """Each control's keys or buttons. One that the file gives away is lost to its usual control."""
    places = {
        (control.is_action, control.name.casefold()): at for at, control in enumerate(controls)
    }
    chosen: dict[int, tuple[str, ...]] = {}
    takers: dict[str, str] = {}
    for is_action, name, given in _entries(table, f"{path}: {device}"):
        key = f"{device}.{name}" if is_action else f"{device}.moves.{name}"
        caps = _caps(given, device, f"{path}: {key}")
        if (at := places.get((is_action, name.casefold()))) is None:
            if not is_action:
                near = suggestion(name, [c.name for c in controls if not c.is_action])
                log.warning("%s: %s: this fighter has no such move%s", path, key, near)
            continue
        for cap in caps:
            if takers.setdefault(cap, key) != key:
                raise InputError(f"{path}: {cap} is given to both {takers[cap]} and {key}")
        chosen[at] = caps
    for at, (control, caps) in enumerate(zip(controls, usual, strict=True)):
        if at not in chosen:
            chosen[at] = tuple(cap for cap in caps if cap not in takers)
            if caps and not chosen[at] and control.place != "unlisted":
                key = f"{device}.{'' if control.is_action else 'moves.'}{control.name}"
                raise InputError(
                    f"{path}: {takers[caps[0]]} takes {caps[0]} from {control.name}; "
                    f"give {key} another, or [] for none"
                )
    return [chosen[at] for at in range(len(controls))]


def _entries(
    table: dict[str, Caps | dict[str, Caps]], where: str
) -> Iterator[tuple[bool, str, Caps]]:
    """Whether each is an action, its name, and what the file gives it."""
    for name, given in table.items():
        if name.casefold() == "moves" and isinstance(given, dict):
            yield from ((False, move, caps) for move, caps in given.items())
        elif name.casefold() not in ACTIONS:
            raise InputError(
                f"{where}.{name}: no such action{suggestion(name, ACTIONS) or '.'} Choose from "
                f"{', '.join(ACTIONS)}; a move goes in the table `moves` under this one"
            )
        elif isinstance(given, dict):
            raise InputError(f"{where}.{name}: expected a name or a list of names, not a table")
        else:
            yield True, name, given


def _caps(given: Caps, device: str, where: str) -> tuple[str, ...]:
    known: Collection[str] = KEYS if device == "keys" else BUTTONS
    spelt, caps = {cap.casefold(): cap for cap in known}, []
    for cap in (str(cap).strip() for cap in (given if isinstance(given, list) else [given])):
        if cap.capitalize() in _MENU_KEYS[device]:
            raise InputError(f"{where}: {cap} is kept for starting, pausing and leaving")
        if cap.casefold() not in spelt:
            named = ", ".join(BUTTONS if device == "gamepad" else _KEYS_IN_SHORT)
            raise InputError(
                f"{where}: nothing is named {cap!r}{suggestion(cap, known) or '.'} "
                f"Choose from {named}"
            )
        caps.append(spelt[cap.casefold()])
    return tuple(caps)
