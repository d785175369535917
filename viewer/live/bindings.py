"""The person's controls, and the keys and gamepad buttons that work each.

With distance there are ten, whatever the fighter, and an attack's button stands for a family of
attacks. Otherwise each move has its own.
"""

import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.fight.moves import Attack, Defence, Fighter, Footstep

Place = Literal["left", "middle", "right", "unlisted"]

# By pyglet's names. Those of letters, digits and F1 to F12 are their own.
NAMED_KEYS = {
    **{name.upper(): name for name in ("Space", "Tab", "Backspace", "Left", "Right", "Up", "Down")},
    **{side + name.upper(): name for side in "LR" for name in ("Shift", "Ctrl", "Alt")},
    **{"COMMA": ",", "PERIOD": ".", "SLASH": "/", "SEMICOLON": ";", "APOSTROPHE": "'"},
    **{"BRACKETLEFT": "[", "BRACKETRIGHT": "]", "MINUS": "-", "EQUAL": "="},
}
KEYS = (
    *string.ascii_uppercase,
    *string.digits,
    *dict.fromkeys(NAMED_KEYS.values()),
    *(f"F{number}" for number in range(1, 13)),
)
FEINT, THROW, ORDER_KEY = "feint", "throw", "Shift"
ACTIONS: dict[str, tuple[Place, tuple[str, ...], tuple[str, ...]]] = {
    "back": ("left", ("A", "Left"), ("Left",)),
    "forward": ("left", ("D", "Right"), ("Right",)),
    "evade": ("left", ("Q",), ("RT",)),
    "guard_high": ("left", ("W", "Up"), ("LB", "Up")),
    "guard_low": ("left", ("S", "Down"), ("LT", "Down")),
    FEINT: ("middle", ("Space",), ("RB",)),
    "quick": ("right", ("J",), ("X",)),
    "heavy": ("right", ("K",), ("Y",)),
    "low": ("right", ("L",), ("A",)),
    THROW: ("right", ("I",), ("B",)),
}
_ATTACK_KEYS, _ATTACK_BUTTONS = "JKLUIONMHYPB1234567890TG", ("X", "Y", "A", "B", "RT")
_DEFENCE_KEYS, _DEFENCE_BUTTONS = "ASDQWEZXCFRV", ("LB", "LT", "Up", "Down", "Left", "Right")
_KEYBOARD = "1234567890QWERTYUIOPASDFGHJKLZXCVBNM"


@dataclass(frozen=True, eq=False)
class Control:
    """One of ACTIONS, or else a move. `place` is where the bar of keys shows it.

    The feint's `moves` are the attacks that it pretends to make when it is used alone.
    """

    name: str
    is_action: bool
    moves: tuple[Attack | Defence | Footstep, ...]
    place: Place
    keys: tuple[str, ...] = ()
    buttons: tuple[str, ...] = ()

    @property
    def is_held(self) -> bool:
        return any(
            isinstance(m, Footstep) or (isinstance(m, Defence) and m.held) for m in self.moves
        )

    @property
    def label(self) -> str:
        is_one_move = not self.is_action or self.name == "evade"
        return spoken(self.moves[0].name if is_one_move else self.name)

    def cap(self, on_gamepad: bool) -> str:
        """What to press. Where the device in hand has nothing for it, the other's."""
        caps = (*self.buttons, *self.keys) if on_gamepad else (*self.keys, *self.buttons)
        return caps[0] if caps else ""


def default_controls(fighter: Fighter) -> list[Control]:
    """Every attack and defence has one, though it may have no key."""
    attacks = sorted(fighter.attacks, key=lambda attack: attack.startup_ticks)
    if fighter.steps:
        strikes = sorted(attacks, key=lambda attack: attack.sort == "throw")
        own = [*_each(strikes, "unlisted", "123456789"), *_each(fighter.defences, "unlisted")]
        return [*_actions(fighter, attacks), *own]
    listed = [
        *_each(fighter.defences, "left", _DEFENCE_KEYS, _DEFENCE_BUTTONS),
        *_each(attacks, "right", _ATTACK_KEYS, _ATTACK_BUTTONS),
    ]
    listed.sort(key=lambda control: _KEYBOARD.find("".join(control.keys)))
    return [*listed, Control(FEINT, True, (), *ACTIONS[FEINT])]


def _each(
    moves: Sequence[Attack | Defence],
    place: Place,
    keys: Iterable[str] = (),
    buttons: Iterable[str] = (),
) -> list[Control]:
    return [
        Control(move.name, False, (move,), place, (key,) * bool(key), (button,) * bool(button))
        for move, key, button in zip_longest(moves, keys, buttons)
        if move
    ]


def _actions(fighter: Fighter, quickest_first: list[Attack]) -> list[Control]:
    strikes = [attack for attack in quickest_first if attack.sort != "throw"]
    tied = sum(attack.startup_ticks == strikes[0].startup_ticks for attack in strikes)
    quick = strikes[: max(tied, min(len(strikes) // 2, 2))]  # a one-two, if others are left
    slower = strikes[len(quick) :]
    heavy = [attack for attack in slower if attack.level == "head"]
    low = [attack for attack in slower if attack.level != "head"]
    blocks = [defence for defence in fighter.defences if defence.kind == "block"]
    feinted = {feint.attack for feint in fighter.feints}
    families: dict[str, Sequence[Attack | Defence | Footstep]] = {
        "back": [step for step in fighter.steps if step.advance_m < 0][:1],
        "forward": [step for step in fighter.steps if step.advance_m > 0][:1],
        "evade": [d for d in fighter.defences if d.kind in ("evade", "parry")][:1],
        "guard_high": [block for block in blocks if "head" in block.levels][:1],
        "guard_low": [block for block in reversed(blocks) if "body" in block.levels][:1],
        FEINT: [attack for attack in (*heavy, *low, *quick) if attack.name in feinted],
        "quick": quick,
        "heavy": heavy,
        "low": low,
        THROW: [attack for attack in quickest_first if attack.sort == "throw"],
    }
    return [
        Control(name, True, tuple(moves), *ACTIONS[name])
        for name, moves in families.items()
        if moves
    ]
