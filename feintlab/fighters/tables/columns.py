"""The headings that frame-data tables use, and their units."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from feintlab.errors import InputError

# For each role, its headings without spaces, punctuation and units. The first found is used.
HEADINGS = {
    "move": "move command movename attack attackname name input notation cmd numcmd plncmd "
    "action moves attacks technique skill ability",
    "level": "level hitlevel attacklevel atklvl atklevel height guard lvl target",
    "damage": "damage dmg basedamage hitdamage damagehp",
    "startup": "startup start impact imp exe windup speed firstactive anticipation execution",
    "active": "active",
    "recovery": "recovery recover rec endlag",
    "total": "total duration",
    "on_block": "onblock block blockadvantage advantageonblock onblockadvantage blockadv advblock "
    "advonblock onguard onshield ob grd guardadvantage",
    "on_hit": "onhit hit hitadvantage advantageonhit onhitadvantage hitadv advhit advonhit oh",
    "block_stun": "blockstun",
    "hit_stun": "hitstun",
    "visible": "visiblefrom visible",
    "on_counter": "oncounterhit counterhit oncounter onch ch counterhitadvantage chadv chhitadv "
    "counterhitadv counter",
    "counter_damage": "counterdamage counterhitdamage chdamage chdmg",
    "combo": "combodamage combodmg juggledamage launchdamage combo",
    "counter_combo": "countercombodamage counterhitcombodamage chcombodamage chcombo",
    "chip": "chip chipdamage chipdmg blockdamage",
    "reach": "reach reachm reachcm range rangem rangecm attackrange",
    "feint_cost": "feintcost",
    "break_rate": "breakrate",
    "health": "health maxhealth",
    "meter": "metercost supercost tensioncost gaugecost cost meter vtrigger",
    "condition": "condition conditions requires requirement stance variation",
    "type": "movetype type",
    "category": "category section",
    "notes": "notes note remarks properties info extrainfo",
    "tags": "tags",
    "use": "use",
    "character": "character characterid charactername fighter",
}
TIMES = (
    "startup", "active", "recovery", "total", "on_block", "on_hit", "block_stun", "hit_stun",
    "visible", "on_counter",
)  # fmt: skip
# These only say which rows to play, so an export keeps them as they are.
REMARKS = (
    "meter", "condition", "type", "category", "notes", "tags", "command", "title", "character",
)  # fmt: skip
_COMMANDS = ("command", "input", "notation", "cmd", "numcmd", "plncmd")
_SPELT_CHECKED = (*TIMES[:-1], "move", "level", "damage", "health", "feint_cost")
UNITS = {
    word: unit
    for unit, words in {
        "frames": "f fr frame frames tick ticks",
        "ms": "ms msec millisecond milliseconds",
        "s": "s sec secs second seconds",
    }.items()
    for word in words.split()
}
_ROLES = {heading: role for role, headings in HEADINGS.items() for heading in headings.split()}
_FILLERS = ("in", "time", "at", "60", "fps", "60fps", "points", "pts")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    unit: str | None


def roles_in(cells: Sequence[str]) -> set[str]:
    return {_ROLES[key] for cell in cells if (key := _split(cell)[0]) in _ROLES}


def find_columns(header: Sequence[str]) -> dict[str, Column]:
    """The column of each role that the header has. Raises InputError if it is unclear."""
    keyed: dict[str, Column] = {}
    for index, heading in enumerate(header):
        key, unit = _split(heading)
        if key in keyed and key in _ROLES and unit == keyed[key].unit:
            raise InputError(f"two columns are headed {heading!r}; rename or delete one")
        if key not in keyed or unit == "frames":
            keyed[key] = Column(index, heading, unit)
    columns = {
        role: keyed[found[0]]
        for role, headings in HEADINGS.items()
        if (found := [key for key in headings.split() if key in keyed])
    }
    names = [keyed[key] for key in HEADINGS["move"].split() if key in keyed]
    commands = [keyed[key] for key in _COMMANDS if key in keyed]
    if commands and names[1:]:  # One column has a move's name, and another its input.
        columns["command"] = commands[0]
        if titles := [column for column in names if column not in commands]:
            columns["title"] = titles[0]
    lacking = set(_SPELT_CHECKED) - columns.keys()
    wanted = [key for key, role in _ROLES.items() if role in lacking and len(key) > 4]
    for key, column in keyed.items():
        if key not in _ROLES and (close := difflib.get_close_matches(key, wanted, 1, 0.83)):
            meant = title(_ROLES[close[0]])
            raise InputError(
                f"unknown heading {column.heading!r}; did you mean {meant!r}? If not, rename it"
            )
    if "move" not in columns and not header[0]:
        columns["move"] = Column(0, title("move"), None)
    for role in ("move", "startup", "damage"):
        if role not in columns:
            raise InputError(f"no column is headed {title(role)!r}; rename the one that holds it")
    return columns


def title(role: str) -> str:
    return role.replace("_", " ").capitalize()


def _split(heading: str) -> tuple[str, str | None]:
    """`Start-up time (ms)` is ("startup", "ms")."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", heading[:80]).lower())
    unit = next((UNITS[word] for word in words if word in UNITS), None)
    return "".join(word for word in words if word not in UNITS and word not in _FILLERS), unit
