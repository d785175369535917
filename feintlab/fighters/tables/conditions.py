"""Why a row is not something that a player can simply do from neutral."""

import re

from feintlab.fighters.tables import cells
from feintlab.fighters.tables.grid import Grid, Row
from feintlab.fighters.tables.notation import first_way

Reason = tuple[str, str]  # The role of the column that shows it, and the words.

STANCE = "needs a stance"
JUMP = "needs a jump"
METER = "costs meter"
CONDITION = "has a condition"
POINT_BLANK = "is quicker than the jab, so it needs point-blank range"
STRING = "a string that is not guaranteed"
_OUTRUNNING_FRAMES = 3


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_IN_NAME = {
    METER: _any_of(
        r"^(?-i:[HR]\.[^.]*[1-4]|Heat\.)",  # Tekken's heat and rage
        r"\b(supers?|ultras?|overdrives?|critical arts?|v-?(trigger|reversal|shift))\b",
        r"\b(in|with) (rage|heat)\b",
        r"^(rage|heat)( (art|drive|smash|burst|dash|moves?)\b|$|\W*[1-4])",
        r"\bdrive (impact|rush|reversal)\b|\b(amplify|amplified|enhanced|fatal blow|x-ray)\b",
        r"\b(dead angle|alpha counter|guard cancel)\b",
        r"(?-i:\b(EX|OD|SA ?[1-3]|CA|DR|AMP|CE)\b)",
        r"(?-i:(\d{3}|[a-z]\+)(PP|KK)|^6?HP\+?HK$)",
        r"236236|214214|641236|236214|214236|^720|^1080|[qh]c[fb][, ]*([qh]c[fb]|x ?2)",
    ),
    CONDITION: _any_of(
        r"\b(during|after|while|when|if|vs|versus|against|otg|follow[- ]?up|riposte|wake[- ]?up)\b",
        r"\b(grounded|downed|airborne|(opponent|enemy)('s)?|(to|at|near|on) (the )?wall)\b",
        r"\bwall ?(stun|splat|jump|throw)|\b(left|right|side|air) throw\b|\b(frames|seconds?)\)",
        r"\((successful )?(parry|counter)[^)]*\)|\b(on|successful) parry|^parry ?[.>,~]",
        r"^after\S*\d|^\(.*\)\.|^(?-i:CH)\b|\bon (hit|block|ch)\b",
        r"[1-4] ?[,.~>] ?P\b|^(?-i:P[.:])[a-z,+/]*[1-4]",  # P is a parry that has succeeded.
    ),
    JUMP: _any_of(
        r"^[nfb]?j\.|^(?-i:j[1-9]?[A-Z]{1,2})$|^(neutral |forward |back )?jump(ing)?\b",
        r"\((in )?(mid-?)?air\)|^(?-i:[789][LMH][PK])$",
    ),
    STANCE: _any_of(
        r"^(([a-z]{1,6}\d?\.)+|(ws|wr|h?fc|bt|ss[lr]?)[ +]?)[a-z,+/]*[1-4](\+[1-4])*([,~:*#].*)?$",
        r"^(?-i:([A-Z]+\.)*[A-Z]{3}\.)\S",  # ALB.d
    ),
}
# Before a game's buttons: `WR A`, `lBT 2A`, `bt.P`. But `cr.MK` and `f.S` are done from neutral.
_NUMPAD_STANCE = re.compile(
    r"(?!(?i:st|cr|cl|far|hold|dash)\b|[LMH][PK]|[ABKGP]+ )(?:[a-z]?[A-Z]{2,4}[ .]|[a-z]{2,3}\.) ?"
    r"[\d\[]*(?:[LMH][PK]|[PKSHDABCG]+)\b"
)
# In a 2D game these are a throw backwards, and one of a standing opponent.
_THROW_IN_3D = _any_of(r"\b(back|ground) throw\b")
_IN_NOTES = {
    METER: _any_of(
        r"^(heat (burst|smash)|rage (art|drive)|super( art| move)?)$",
        r"^(costs?|consumes?|requires?|needs|spends?|uses) .{0,20}"
        r"\b(rage|meter|bars?|gauge|tension|stocks?)\b",
    ),
    CONDITION: _any_of(
        r"^(only (usable|available|possible|works|hits)|(can )?only be (used|done|performed))\b",
        r"^(only|available|usable) (after|during|when|while|against|in)\b",
        r"^(only )?once per (match|round)|^\d+ self[- ]damage",
        r"^(follow-?up (to|from|after)|(opponent|enemy) must|requires?)\b",
    ),
}
_IN_TYPE = {
    METER: _any_of(
        r"\b(super|ultra|overdrive|critical|ex|od|sa[1-3]?|drive|rage|heat)s?\b",
        r"\b(v-?trigger|vt[12]?|fatal)\b",
    ),
    JUMP: _any_of(r"\b(air|aerial|jump|jumping|hop)s?\b"),
    CONDITION: _any_of(
        r"\b(follow[- ]?up|parry|counter|reversal|stance|(get|wake)[- ]?up|flawless)s?\b"
    ),
}
_NO_CONDITION = _any_of(r"neutral|stand(ing)?|crouch(ing)?|ground|any|always|no|0")
_OUT_OF_REACH = _any_of(r"\bth?(row)? ?\((a|g|w|c|air|ground|wall|crouch)\)|^air\b|\bair throw")
_TEKKEN_STANCE = re.compile(r"[A-Za-z]{2}\d?\.|^(?i:ws|fc|bt|ss)[ +]")
# Another row's command and then a word holds only in some case: `qcf+2 (close)`, `236S Grinder`.
_SPECIAL_CASE = re.compile(r"(.+?) \(?(?!(?i:hold|held|charge))(?:CH\b|[A-Za-z][a-z]{2})")
_ONLY_ON_COUNTER = _any_of(r"\bcombos? (from|on) (1st|first) CH\b|(?-i:\bNCC\b)")
_GUARANTEED = _any_of(
    r"\bcombos? (from|on) (the )?(1st|first)( or \w+)? hit\b(?! (when|if|on|against|at|only)\b)",
    r"\bcombos? from (1st|first)( with\b|\s*$)",
    r"\bnatural combo\b(?! on)",
    r"(?-i:\bNC\b)", r"\bguaranteed on (normal )?hit\b",
)  # fmt: skip


def condition_of(row: Row, grid: Grid) -> Reason | None:
    """A string has the conditions of its first hit, and must be guaranteed all the way."""
    earlier = grid.lead_up_to(row)
    for part in (row, *earlier[:1]):
        if reason := _in_columns(part, grid) or _in_words(part, grid) or _implied(part, grid):
            return reason
    if not all(_GUARANTEED.search(p.remarks) for p in (*earlier, row) if grid.is_string(p)):
        return "command", STRING
    has_several_hits = cells.hits_in(row["level"]) > 1 and not _GUARANTEED.search(row.remarks)
    if has_several_hits and _ONLY_ON_COUNTER.search(row.remarks):
        return "notes", STRING
    return None


def titles_bear(grid: Grid) -> bool:
    """A 2D game's names say what its commands do not: `OD Hadoken`. Tekken's are only fancy."""
    return grid.notation in ("numpad", "kombat")


def _in_columns(row: Row, grid: Grid) -> Reason | None:
    if not cells.is_blank(row["condition"]) and not _NO_CONDITION.fullmatch(row["condition"]):
        return "condition", CONDITION
    if grid.has_meter_moves and cells.is_cost(row["meter"]):
        return "meter", METER
    return ("level", CONDITION) if _OUT_OF_REACH.search(row["level"]) else None


def _in_words(row: Row, grid: Grid) -> Reason | None:
    texts = [("command", row.command, _IN_NAME)]
    for role in ("type", "category"):  # `jumpingAttacks` is two words.
        texts.append((role, re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", row[role]), _IN_TYPE))
    texts += [("notes", line.strip("*•-. "), _IN_NOTES) for line in row.remarks.splitlines()]
    if titles_bear(grid):
        texts.append(("title", row["title"][:100], {METER: _IN_NAME[METER], JUMP: _IN_NAME[JUMP]}))
    for role, text, patterns in texts:
        for reason, pattern in patterns.items():
            if pattern.search(text):
                return role, reason
    section = grid.sections[row]
    reasons = (reason for reason, pattern in _IN_TYPE.items() if pattern.search(section))
    return next((("move", f"is under {section!r}, so it {reason}") for reason in reasons), None)


def _implied(row: Row, grid: Grid) -> Reason | None:
    """What only a player of its game would see."""
    if grid.notation == "tekken" and _TEKKEN_STANCE.search(first_way(row.command)):
        return "command", STANCE
    if grid.notation == "tekken" and not row["reach"] and _outruns_the_jab(row, grid):
        return "startup", POINT_BLANK
    if grid.notation.startswith("numpad") and _NUMPAD_STANCE.match(row.command):
        return "command", STANCE
    if "632146" in row.command and row.sort != "throw":  # Command throws are free.
        return "command", METER
    is_3d = not grid.is_2d and grid.notation != "kombat"
    if is_3d and _THROW_IN_3D.search(f"{row.command} {row['level']}"):
        return "command", CONDITION
    case = grid.notation != "words" and _SPECIAL_CASE.match(row.command)
    if case and case[1] in grid.by_command and grid.by_command[case[1]]["startup"]:
        return "command", CONDITION
    if grid.notation != "words" and row["startup"].startswith("~+"):  # After another move.
        return "startup", CONDITION
    is_never_blocked = "on_block" in grid.columns and cells.is_blank(row["on_block"])
    if is_never_blocked and row.sort == "strike" and row["damage"]:
        # The damage is that of the parry's answer.
        return ("notes", CONDITION) if "parr" in row.remarks.lower() else None
    return None


def _outruns_the_jab(row: Row, grid: Grid) -> bool:
    """With no distance in the fight, such a move would beat all others."""
    if "1" not in grid.by_command or grid.is_string(row) or not row["damage"]:
        return False
    own, jab = (re.match(r"i?(\d{1,3})\b", r["startup"]) for r in (row, grid.by_command["1"]))
    return bool(own and jab and int(own[1]) <= int(jab[1]) - _OUTRUNNING_FRAMES)
