"""Why a row is not something that a player can simply do from neutral."""

import re

from feintlab.fighters.tables import cells
from feintlab.fighters.tables.grid import Grid, Row
from feintlab.fighters.tables.notation import earlier_presses, is_string

Reason = tuple[str, str]  # The role of the column that shows it, and the words.

STANCE = "needs a stance"
JUMP = "needs a jump"
METER = "costs meter"
CONDITION = "has a condition"
STRING = "a string that is not guaranteed"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_IN_NAME = {
    METER: _any_of(
        r"^(?-i:[HR]\.[^.]*[1-4]|Heat\.)",  # Tekken's heat and rage
        r"\b(super|ultra|overdrive|critical art|rage|heat|v-?trigger)\b",
        r"\bdrive (impact|rush|reversal)\b",
        r"(?-i:\b(EX|OD|SA ?[1-3]|CA|DR)\b)",
        r"(?-i:\d{3}(PP|KK)|^6?HP\+?HK$)",
        r"236236|214214|632146|641236|236214|214236|^720|^1080",
    ),
    CONDITION: _any_of(
        r"\b(during|after|while|when|if|vs|versus|against|otg|follow[- ]?up|riposte|wake[- ]?up)\b",
        r"\b(grounded|downed|airborne|(opponent|enemy)('s)?|(to|at|near|on) (the )?wall)\b",
        r"\bwall ?(stun|splat|jump|throw)|\b(back|left|right|side|air|ground) throw\b",
        r"\((successful )?(parry|counter)[^)]*\)|\b(on|successful) parry|^parry ?[.>,~]",
        r"^after\S*\d|^\(.*\)\.|[1-4] ?[,.~>] ?P\b",  # P is a parry that has succeeded.
    ),
    JUMP: _any_of(r"^[nfb]?j\.|^(?-i:j[1-9]?[A-Z]{1,2})$|^(neutral )?jump(ing)?\b|\((in )?air\)"),
    STANCE: _any_of(
        r"^(([a-z]{1,6}\d?\.)+|(ws|wr|h?fc|bt|ss[lr]?)[ +]?)[a-z,+/]*[1-4](\+[1-4])*([,~:*#].*)?$",
        r"^(?-i:([A-Z]+\.)*[A-Z]{3}\.)\S",  # ALB.d
    ),
}
_IN_NOTES = {
    METER: _any_of(
        r"^(heat (burst|smash)|rage (art|drive)|super( art| move)?)$",
        r"^(costs?|consumes?|requires?|needs|spends?|uses) .{0,20}"
        r"\b(rage|meter|bars?|gauge|tension|stocks?)\b",
    ),
    CONDITION: _any_of(
        r"^(only (usable|available|possible|works|hits)|(can )?only be (used|done|performed))\b",
        r"^(only|available|usable) (after|during|when|while|against|in)\b",
        r"^(follow-?up (to|from|after)|(opponent|enemy) must|requires?)\b",
    ),
}
_IN_TYPE = {
    METER: _any_of(r"\b(super|ultra|overdrive|critical|ex|od|sa[1-3]?|drive|rage|heat)\b"),
    JUMP: _any_of(r"\b(air|aerial|jump|jumping)\b"),
    CONDITION: _any_of(r"\b(follow[- ]?up|parry|counter|reversal|stance)\b"),
}
_NO_CONDITION = _any_of(r"neutral|stand(ing)?|crouch(ing)?|ground|any|always|no|0")
_OUT_OF_REACH = _any_of(r"\bth?(row)? ?\((a|g|w|c|air|ground|wall|crouch)\)|\b(air|ground) throw")
_GUARANTEED = _any_of(
    r"\bcombos? (from|on) (the )?(1st|first)( or \w+)? hit\b(?! (when|if|on|against|at|only)\b)",
    r"\bnatural combo\b(?! on)",
    r"(?-i:\bNC\b)", r"\bguaranteed on (normal )?hit\b",
)  # fmt: skip


def condition_of(row: Row, grid: Grid) -> Reason | None:
    """A string has the conditions of its first hit, and must be guaranteed all the way."""
    name = row["command"][:100]
    earlier = [grid.by_command[part] for part in earlier_presses(name) if part in grid.by_command]
    for part in (row, *earlier[:1]):
        if reason := _own_condition(part, grid):
            return reason
    strings = [part for part in (*earlier, row) if is_string(part["command"][:100])]
    if not all(_GUARANTEED.search(part.remarks) for part in strings):
        return "command", STRING
    has_several_hits = "," in row["level"] and not _GUARANTEED.search(row.remarks)
    if has_several_hits and re.search(r"(?i)\bcombos? (from|on) (1st|first) CH\b", row.remarks):
        return "notes", STRING
    return None


def _own_condition(row: Row, grid: Grid) -> Reason | None:
    if not cells.is_blank(row["condition"]) and not _NO_CONDITION.fullmatch(row["condition"]):
        return "condition", CONDITION
    if grid.has_meter_moves and cells.is_cost(row["meter"]):
        return "meter", METER
    if _OUT_OF_REACH.search(row["level"]):
        return "level", CONDITION
    texts = [("command", row["command"][:100], _IN_NAME), ("type", row["type"], _IN_TYPE)]
    texts += [("notes", line.strip("*-. "), _IN_NOTES) for line in row.remarks.splitlines()]
    if grid.notation == "numpad":  # Its names say what a command does not: `OD Hadoken`.
        texts.append(("title", row["title"], {METER: _IN_NAME[METER]}))
    for role, text, patterns in texts:
        for reason, pattern in patterns.items():
            if pattern.search(text):
                return role, reason
    is_never_blocked = "on_block" in grid.columns and cells.is_blank(row["on_block"])
    is_strike = cells.sort(row["level"]) == "strike"
    if is_never_blocked and is_strike and row["damage"] and "parr" in row.remarks.lower():
        return "notes", CONDITION  # The damage is that of the parry's answer.
    return None
