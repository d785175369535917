"""What a move's name says, where it is a command, and so which kind of game a table is of.

| Notation    | Commands                | Games                                     |
|-------------|-------------------------|-------------------------------------------|
| `tekken`    | `f,n,d,df+2`, `1,2`     | Tekken                                    |
| `kombat`    | the same, and overheads | Mortal Kombat                             |
| `numpad`    | `2MK`, `236P`, `qcf+LP` | Street Fighter, Guilty Gear and other 2D  |
| `numpad 3d` | `3B`, `6BB`, `P+G`      | Soulcalibur, Virtua Fighter               |
| `words`     | `jab`                   | A designer's own                          |
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

Notation = Literal["tekken", "kombat", "numpad", "numpad 3d", "words"]

_PREFIXES = re.compile(r"^.*[.)]")
_BRACKETS = re.compile(r" ?\([^)]*\)$")
_DIRECTION = re.compile(r"[udfbn]{1,3}|[qh]c[fb]|w[sr]|ss[lr]?|fc|p|or", re.IGNORECASE)
_BUTTONS = "[LMH][PK]|[PKSHDABCLM]"
_NUMPAD = re.compile(
    rf"(?:[\d\[\]]+|(?i:[a-z]{{1,2}}\. ?|(?:stand|crouch|jump)(?:ing)? ))\d*(?:{_BUTTONS}){{1,3}}\b"
    r"|.*\b(?:[LMH][PK]){1,2}\b|(?i:(?:stand|crouch)ing (?:light|medium|heavy) (?:punch|kick))"
)
# A stance, then directions and buttons. Those in lower case are slid into the next, as one press.
_NUMPAD_3D = re.compile(r"(?:[A-Za-z]{2,4}[ .])?((?:[\d\[\]()+,~:_* ]|[abkgp]|[ABKGP])+)")
_NEXT_PRESS = re.compile(
    r"(?<=[1-4])\*? ?[,~>:] ?(?=[a-zA-Z/+.]{0,9}\d|[udfbnpUDFBNP/]{1,3}(?:\b|_))"  # 1,2; not f,F+2
    rf"|(?<=[PKSHDABCLM\d]) ?[,~>→] ?(?=\d*(?:{_BUTTONS})+\b)"  # 5MP~LK
)
_NEXT_PRESS_3D = re.compile(r"(?:(?<=[ABKGP])|(?<=[ABKGP][\])]))[,~:]? ?(?=[\d\[(]*[ABKGP])")
_MOTION_TICKS = {"qcf": 3, "qcb": 3, "hcf": 5, "hcb": 5, "ff": 2, "fff": 3, "bb": 2}


def notation_of(commands: Iterable[str], has_overheads: bool, has_mids: bool) -> Notation:
    """That of most of the commands. The levels tell apart games that write them alike."""
    named = [_bare(command) for command in commands if command]

    def are_most(found: list[str]) -> bool:
        return 2 * len(found) > len(named)

    tekken = [name for name in named if not _NUMPAD.match(name) and _is_tekken(name)]
    if are_most(tekken) and not all(map(str.isdigit, tekken)):
        return "kombat" if has_overheads else "tekken"
    presses = [found[1] for name in named if (found := _NUMPAD_3D.fullmatch(name))]
    # A 2D game's P and K, or A and B, come with other buttons: S and H, or C.
    has_others = any(re.search(r"(\d|\b[cfj]\.)[SHCDLM]", name) for name in named)
    if has_mids and not has_others and are_most([p for p in presses if re.search("[ABKP]", p)]):
        return "numpad 3d"
    return "numpad" if are_most([name for name in named if _NUMPAD.match(name)]) else "words"


def _bare(command: str) -> str:
    """Without a closing remark: `qcf+2 (close)` gives `qcf+2`."""
    return _BRACKETS.sub("", command) if re.search(r"[a-z]{3}[^(]*$", command) else command


def first_way(command: str) -> str:
    """Of a Tekken command that may be given in several: `f,F+2 or FC.df+2`, `1+3 / f+1+3`."""
    return re.split(" or | _ |(?<=[1-4]) ?/", _bare(command))[0]


def earlier_presses(command: str, notation: Notation) -> Iterator[str]:
    """`1,1,2` gives `1` and `1,1`. A single press gives none."""
    if notation == "numpad 3d":
        keys = _NUMPAD_3D.fullmatch(_bare(command))
        places = _NEXT_PRESS_3D.finditer(command, *keys.span(1)) if keys else iter(())
    else:
        places = _NEXT_PRESS.finditer(command)
    return (command[: found.start()] for found in places)


def input_ticks(command: str) -> int:
    """A frame for each direction of a Tekken command but the last, which comes with the button."""
    motion = re.split(r"[1-4]", _PREFIXES.sub("", first_way(command)), maxsplit=1)[0].lower()
    return sum(_MOTION_TICKS.get(part.strip("+ "), 1) for part in motion.split(",")) - 1


def _is_tekken(name: str) -> bool:
    command = _PREFIXES.sub("", name)
    is_in_words = not all(map(_DIRECTION.fullmatch, re.findall(r"[^\W\d_]+", command)))
    return (
        bool(re.search("[1-4]", command)) and not re.search("[05-9]", command) and not is_in_words
    )
