"""What a move's name says, where it is a command: Tekken's `f,n,d,df+2`, or `2MK` and `236P`."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

Notation = Literal["tekken", "numpad", "words"]

_PREFIXES = re.compile(r"^.*[.)]")
_DIRECTION = re.compile(r"[udfbn]{1,3}|[qh]c[fb]|w[sr]|ss[lr]?|fc|p", re.IGNORECASE)
_BUTTONS = "[LMH][PK]|[PKSHDABCLM]"
_NUMPAD = re.compile(
    rf"(?:[\d\[\]]+|(?i:[a-z]{{1,2}}\. ?|(?:stand|crouch|jump)(?:ing)? ))\d*(?:{_BUTTONS}){{1,3}}\b"
    r"|(?:[LMH][PK]){1,2}\b|(?i:(?:stand|crouch)ing (?:light|medium|heavy) (?:punch|kick))"
)
_NEXT_PRESS = re.compile(
    r"(?<=[1-4])\*? ?[,~>:] ?(?=[a-zA-Z/+.]{0,9}\d|[udfbnpUDFBNP/]{1,3}\b)"  # 1,2 but not f,F+2
    rf"|(?<=[PKSHDABCLM\d]) ?[,~>→] ?(?=\d*(?:{_BUTTONS})+\b)"  # 5MP~LK
)
_MOTION_TICKS = {"qcf": 3, "qcb": 3, "hcf": 5, "hcb": 5}


def notation_of(names: Iterable[str]) -> Notation:
    """That of most of the names."""
    named = [name[:100] for name in names if name]
    commands = [name for name in named if not _NUMPAD.match(name) and _is_tekken(name)]
    if 2 * len(commands) > len(named) and not all(map(str.isdigit, commands)):
        return "tekken"
    return "numpad" if 2 * sum(bool(_NUMPAD.match(n)) for n in named) > len(named) else "words"


def is_string(name: str) -> bool:
    return bool(_NEXT_PRESS.search(name))


def earlier_presses(name: str) -> Iterator[str]:
    """`1,1,2` gives `1` and `1,1`."""
    return (name[: found.start()] for found in _NEXT_PRESS.finditer(name))


def input_ticks(name: str) -> int:
    """A frame for each direction of a Tekken command but the last, which comes with the button."""
    motion = re.split(r"[1-4]", _PREFIXES.sub("", name), maxsplit=1)[0].lower()
    return sum(_MOTION_TICKS.get(part.strip("+ "), 1) for part in motion.split(",")) - 1


def _is_tekken(name: str) -> bool:
    command = _PREFIXES.sub("", name)
    is_in_words = not all(map(_DIRECTION.fullmatch, re.findall(r"[^\W\d_]+", command)))
    return (
        bool(re.search("[1-4]", command)) and not re.search("[05-9]", command) and not is_in_words
    )
