"""Reading one cell as people write it: `i13~14`, `-11c`, `+21a (+6)`, `3(5)3`, `250 ms`, `5, 18`.

Each reader gives None for a cell that it does not understand, and never a zero in its place.
"""

import math
import re
import unicodedata
from typing import NamedTuple

from feintlab.errors import InputError
from feintlab.fighters.tables.columns import UNITS
from feintlab.strategy.fight.moves import Level, Sort
from feintlab.strategy.record import TICKS_PER_SECOND

TICKS_PER = {"frames": 1.0, "ms": TICKS_PER_SECOND / 1000, "s": float(TICKS_PER_SECOND)}
LEVEL_NAMES: dict[Level, str] = {"head": "high", "body": "mid", "legs": "low"}

_LEVEL_WORDS: dict[Level, str] = {
    "head": "h hi high head all any hl lh sl sm",
    "body": "m mid middle body overhead oh",
    "legs": "l lo low leg legs",
}
_LEVELS = {word: level for level, words in _LEVEL_WORDS.items() for word in words.split()}
_SPECIAL = ("sl", "sm")  # Special lows and mids, which either block stops.
_EITHER_BLOCK = {"all", "any", "hl", "lh"}
_GUARDS: dict[str, Level] = {"h": "body", "hi": "body", "high": "body", "m": "head", "mid": "head"}
_THROWS = {"t", "th", "throw", "grab"}
_UNBLOCKABLES = {"u", "ub", "unblockable", "unblock"}
_LAUNCH = r"\b(launch\w*|lnc|jg|juggle|cs|crumple)\b"
_FALL = r"\b([hs]?kn?d|knock ?(down|back)|down|d|th|throw|tumble|wall ?(splat|bounce))(?![a-z])"
_LAUNCHING_LEAD_TICKS = 25  # Less leaves no time for a juggle.
_SIGNS = str.maketrans("\u2212\u2013\u2014\u00b1", "---+")
_TIME = re.compile(
    r"(?:[ir~]|(?:[hs]?kn?d|d|knockdown|crumple|launch)[ :(]{0,2})?"
    r"(?P<number>(?:[-+] ?)?(?:\d{1,9}(?:\.\d+)?|\.\d+))(?![\d.])"
    r"(?: ?(?:[~-]|to) ?i?(?P<until>\d{1,9})(?![\d.]))?"
    rf"(?: ?(?P<unit>{'|'.join(UNITS)})\b)?(?P<rest>.*)"
)
_DATE = re.compile(r"\d+([-/.])\d+\1\d+|\d+[- ]?(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)")
_AMOUNT = r"\d{1,9}(?:\.\d+)?"
# `20*3` is three hits of 20, but Street Fighter's `40*60` is one of 40 and one of 60.
_HIT = rf"({_AMOUNT})(?: ?(?:[x\u00d7]|\*(?= ?\d(?![\d*]))) ?(\d{{1,3}}))?"
_HITS = re.compile(rf"{_HIT}(?: ?[,+*] ?{_HIT})*")


class Time(NamedTuple):
    """`until` ends a range such as `i13~14`. `is_whole` is False if the cell said any more."""

    ticks: int
    until: int | None
    is_whole: bool


def is_blank(cell: str) -> bool:
    return _plain(cell).strip("-? ") in ("", "n/a", "na", "none", "null")


def is_knockdown(cell: str) -> bool:
    """`KND`, `KD +40`, `Launch`, or Tekken's `+13a` (airborne) and `+4d` (down)."""
    first = re.split(r"(?<=\d) ?/", _plain(cell))[0]
    return bool(re.search(rf"{_LAUNCH}|{_FALL}|^[-+]?[-+~\d]*\d\??[ad]\b", first))


def is_state(cell: str) -> bool:
    """A game's code for what a hit leaves its victim in, in place of a lead: `KFUD`, `STN`."""
    return bool(re.fullmatch(r"s?[A-Z]{2,5}\??", cell)) and not is_blank(cell)


def is_launch(cell: str) -> bool:
    """Whether a combo would follow. In `+34a (+24)`, the second lead is against a quick rise."""
    airborne = re.match(r"\+?(\d{1,4})\??(?:a|(?= ?\()|$)(?: ?\(([-+]?\d{1,4}))?", _plain(cell))
    if airborne:
        return int(airborne[2] or airborne[1]) >= _LAUNCHING_LEAD_TICKS - 5 * bool(airborne[2])
    return bool(re.search(_LAUNCH, _plain(cell)))


def is_guardable(cell: str) -> bool:
    """Tekken's `+17g` and `+17s`: the victim cannot attack, but can guard."""
    return bool(re.match(r"\+?\d+\??(g|sp?)\b", _plain(cell)))


def is_cost(cell: str) -> bool:
    return bool(re.search(r"[1-9]|^(yes|y|true|x)$", _plain(cell)))


def names_either_block(cell: str) -> bool:
    return bool(_EITHER_BLOCK & set(_words(cell)))


def sort(cell: str, on_block: str) -> Sort:
    """That of the first hit. An unblockable is marked `m!` or `ub(m)`, or as `UB` on block."""
    first = cell.split(",")[0]
    if _THROWS & set(_words(first)[:2]):
        return "throw"
    is_marked = "!" in first or _UNBLOCKABLES & {*_words(first), _plain(on_block)}
    return "unblockable" if is_marked else "strike"


def hits_in(cell: str) -> int:
    """How many hits a cell of levels names."""
    return max(sum(word in _LEVELS for word in _level_words(cell)), cell.count(",") + 1)


def is_high(cell: str) -> bool:
    """Whether the first level is a true high, and not another that either block stops."""
    named = [word for word in _level_words(cell) if word in _LEVELS]
    return not named or named[0] in ("h", "hi", "high", "head")


def amount(cell: str) -> float | None:
    """The first number, which is never negative."""
    cell = re.sub(r"^(\d+),(\d\d?)(?=\s*(c?m|%))", r"\1.\2", re.sub(r"^\.", "0.", cell))
    found = damage(cell, commas_part_hits=False)
    return found[0] if found else None


def unit_in(cell: str) -> str | None:
    """The `s` of an advantage such as `+6s` is Tekken's mark for a stagger, and no unit."""
    found = _TIME.match(_plain(cell))
    if found and found["unit"] == "s" and re.fullmatch(r"[-+] ?\d+", found["number"]):
        return None
    return UNITS[found["unit"]] if found and found["unit"] else None


def time(cell: str, unit: str) -> Time | None:
    """The first number, to the nearest tick."""
    text = _plain(cell)
    unit = unit_in(text.replace(",", ".")) or unit
    if unit == "ms":
        _refuse_thousands(text)
    if unit != "frames" or re.fullmatch(r"[-+]?\d+,0+", text):
        text = re.sub(r"^([-+]?\d+),(?=\d)", r"\1.", text)
    found = _TIME.fullmatch(text)
    if not found or _DATE.match(text):
        return None
    exact = float(found["number"].replace(" ", "")) * TICKS_PER[unit]
    until = _nearest(float(found["until"]) * TICKS_PER[unit]) if found["until"] else None
    has_mark = found["rest"] or (found["unit"] == "s" and unit != "s")
    is_whole = not has_mark and abs(exact - _nearest(exact)) < 0.05
    return Time(_nearest(exact), until, is_whole)


def active_time(cell: str, unit: str) -> Time | None:
    """`3(5)3` runs from its first active frame to its last, and `10-12` counts those frames."""
    if re.fullmatch(r"\d{1,4}(( ?\(\d{1,4}\) ?|, ?|\*)[1-9]\d{0,3})+", cell) and unit == "frames":
        return Time(sum(map(int, re.findall(r"\d+", cell))), None, False)
    return time(cell, unit)


def recovery_time(cell: str, unit: str) -> Time | None:
    """`25+15` and `25+15 land` are the recovery in the air and then that of the landing."""
    if total_time(cell) is not None:
        return None
    parts = re.match(r"(\d{1,4}) ?\+ ?(\d{1,4})(?![\d.])", _plain(cell))
    if parts and unit == "frames" and "ms" not in cell:
        return Time(int(parts[1]) + int(parts[2]), None, False)
    return time(cell, unit)


def total_time(cell: str) -> int | None:
    """A projectile's recovery is given as `Total 46` or `46 total`."""
    found = re.match(r"total:? ?(\d{1,4})\b|(\d{1,4})f? total", _plain(cell))
    return int(found[1] or found[2]) if found else None


def damage(cell: str, *, commas_part_hits: bool) -> tuple[float, bool] | None:
    """The sum of the hits, and whether the cell said no more than that number."""
    cell = _plain(cell)
    if not commas_part_hits or "," not in cell:
        _refuse_thousands(cell)
        cell = re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", cell)
    found = _HITS.match(cell.lstrip("[(~+ "))
    if not found or _DATE.match(cell):
        return None
    total = sum(float(amount) * int(times or 1) for amount, times in re.findall(_HIT, found[0]))
    return total, bool(re.fullmatch(_AMOUNT, cell))


def level(cell: str, *, names_guards: bool) -> tuple[Level, bool] | None:
    """The first level named, and whether the cell said no more than that.

    In a column that `names_guards`, high is what must be blocked standing, and either stops a mid.
    """
    words = _level_words(cell)
    named = [word for word in words if word in _LEVELS]
    if not named:
        return None
    if names_guards and named[0] in _GUARDS:
        return _GUARDS[named[0]], False
    return _LEVELS[named[0]], len(words) == 1 and words[0] not in _SPECIAL


def proves_decimal_point(cell: str) -> bool:
    """`0.300` and `2.5` do, but `1.350` might be a thousand and more."""
    return bool(re.fullmatch(r"0\.\d+|\d+\.(\d\d?|\d{4,})", cell))


def _plain(cell: str) -> str:
    """In lower case, with the ways that spreadsheets format a number undone."""
    text = unicodedata.normalize("NFKC", cell).translate(_SIGNS).lower()
    if re.fullmatch(r"[-+]?\d(\.\d+)?e[-+]?\d{1,2}", text):
        return f"{float(text):f}".rstrip("0").rstrip(".")
    negative = re.fullmatch(rf"\(({_AMOUNT})\)|({_AMOUNT})-", text)
    return f"-{negative[1] or negative[2]}" if negative else text


def _level_words(cell: str) -> list[str]:
    if re.fullmatch(r"[HMLhml]{2,}", cell) and not names_either_block(cell):  # One letter a hit.
        return list(cell.lower())
    return _words(re.sub(r"(?i)\bs(?:pecial |\.)([ml])[a-z]*", r"s\1", cell))


def _words(cell: str) -> list[str]:
    return re.findall(r"[a-z]+", _plain(cell))


def _nearest(ticks: float) -> int:
    return int(math.copysign(math.floor(abs(ticks) + 0.5), ticks))


def _refuse_thousands(cell: str) -> None:
    if re.match(r"[-+]?([1-9]\d{0,2}[, ']\d{3}|[1-9]\.\d\d0)\b", cell):
        raise InputError(f"{cell!r:.40} may or may not mark thousands; write it with no such mark")
