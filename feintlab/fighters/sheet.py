"""A fighter as its file has it: each move's clip, and the numbers that play it."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from feintlab.animation.limb import Limb
from feintlab.assets.paths import FIGHTERS, bundled
from feintlab.clips.arms import Arms, GripTable, is_mesh_file
from feintlab.errors import InputError, as_input_error
from feintlab.files.documents import WORKBOOKS, checked
from feintlab.strategy.fight.moves import Attack, Defence, DefenceKind, Feint, Fighter, Level, Sort
from feintlab.strategy.fight.rules import DefenceStyle
from feintlab.strategy.record import Metres, Points, PositiveTicks, Record, Share, Ticks

VERSION = 1
BOXER = "boxer"
BORROWED = "boxer:"  # before a clip's name, it means the bundled boxer's clip
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOKS)
PATH_KEYS = ("source", "character", "weapon", "shield")
STRIKE_KEYS = ("limb", "start_s", "contact_s", "release_s", "end_s")  # measured in the clip

Document = dict[str, Any]  # a fighter file, or one of its tables, before it is checked
Stance = Literal["orthodox", "southpaw"]
Seconds = Annotated[float, Field(ge=0, le=1e6)]


class AttackTable(Record):
    """What is left out is worked out from `clip`."""

    use: bool = True
    clip: str | None = None
    limb: Limb | None = None
    start_s: Seconds | None = None
    contact_s: Seconds | None = None
    release_s: Seconds | None = None
    end_s: Seconds | None = None
    level: Level | None = None
    damage: Points | None = None
    startup_ticks: PositiveTicks | None = None
    active_ticks: PositiveTicks | None = None
    recovery_ticks: Ticks | None = None
    visible_tick: Ticks | None = None
    hit_stun_ticks: PositiveTicks | None = None
    block_stun_ticks: PositiveTicks | None = None
    sort: Sort | None = None
    reach_m: Metres | None = None
    chip: Share | None = None
    knockdown: bool | None = None
    counter_damage: Points | None = None
    counter_stun_ticks: PositiveTicks | None = None
    counter_knockdown: bool | None = None
    ducked: bool | None = None
    escape: Share | None = None
    input_ticks: Ticks | None = None
    cannot_lead_to: tuple[str, ...] = ()
    bridge_ticks: dict[str, Ticks] = Field(default_factory=dict)


class FeintTable(Record):
    """Timed from its reveal, which is a share of the startup, so that it follows its attack."""

    use: bool = True
    attack: str
    reveal_share: Annotated[float, Field(ge=0, lt=1)]
    cancel_delay_ticks: PositiveTicks | None = None
    return_ticks: PositiveTicks | None = None
    cost: Points = 0.0
    lockout_ticks: Ticks = 0
    cannot_lead_to: tuple[str, ...] = ()
    bridge_ticks: dict[str, Ticks] = Field(default_factory=dict)


class DefenceTable(Record):
    """Numbers that are left out are those of `style` in the rules."""

    use: bool = True
    clip: str | None = None
    style: DefenceStyle
    kind: DefenceKind | None = None
    levels: tuple[Level, ...] | None = None
    raise_ticks: Ticks | None = None
    cover_ticks: PositiveTicks | None = None
    recovery_ticks: Ticks | None = None
    release_ticks: PositiveTicks | None = None
    chip: Share | None = None
    attacker_delay_ticks: Ticks | None = None
    held: bool | None = None
    crouches: bool | None = None


class Poses(Record):
    """The clips that are no moves."""

    idle: str | None = None
    hit_head: str | None = None
    hit_head_left: str | None = None
    hit_head_right: str | None = None
    hit_centre: str | None = None
    hit_body: str | None = None
    knockdown: str | None = None
    get_up: str | None = None
    knockout: str | None = None
    victory: str | None = None
    prepare: str | None = None
    step_in: str | None = None
    pivot: str | None = None


class Sheet(Record):
    """`source` is a built-in name, a table, a clip file or a folder; without one, numbers alone.

    `sheet` chooses a table in a file that holds several, and `moves` its rows.
    """

    version: int = VERSION
    name: str = Field(min_length=1)
    source: str | None = None
    sheet: str | None = None
    moves: str | tuple[str, ...] | None = None
    character: str | None = None
    weapon: str | None = None
    shield: str | None = None
    stance: Stance | None = None
    timing: Literal["game", "clip"] = "game"
    health: Annotated[float, Field(gt=0, le=1e9)] = 100.0
    joints: dict[str, str] = Field(default_factory=dict)
    grip: GripTable = GripTable()
    shield_grip: GripTable = GripTable()
    attacks: dict[str, AttackTable] = Field(default_factory=dict)
    feints: dict[str, FeintTable] = Field(default_factory=dict)
    defences: dict[str, DefenceTable] = Field(default_factory=dict)
    poses: Poses = Poses()

    @property
    def arms(self) -> Arms:
        return Arms(self.weapon, self.shield, self.grip, self.shield_grip)

    @property
    def has_own_clips(self) -> bool:
        return not (self.source is None or is_built_in(self.source) or is_table(self.source))


def is_built_in(spec: object) -> bool:
    return isinstance(spec, str) and (spec == BOXER or spec in bundled(FIGHTERS))


def is_table(spec: object) -> bool:
    """JSON and every workbook count, so that they are refused as tables and not as clips."""
    if not isinstance(spec, str | Path):
        return False
    return file_and_sheet(spec)[0].suffix.lower() in (*TABLE_SUFFIXES, ".json")


def file_and_sheet(spec: str | Path) -> tuple[Path, str | None]:
    """`roster.xlsx:Ken` is one fighter of that file."""
    suffixes = "|".join(map(re.escape, TABLE_SUFFIXES))
    found = re.fullmatch(rf"(.*?(?:{suffixes})):(.+)", str(spec), re.IGNORECASE)
    return (Path(found[1]), found[2]) if found else (Path(spec), None)


def overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> Document:
    """`under` with the values of `over`, table by table."""
    merged = dict(under)
    for key, value in over.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overlaid(merged[key], value) if nested and key != "bridge_ticks" else value
    return merged


def with_absolute_paths(document: Document, file: Path) -> Document:
    """A sheet's paths count from the folder of the `file` that holds it, or from `~/`."""
    return document | {
        key: str(_absolute(path, file.resolve().parent)) for key, path in _paths(document).items()
    }


def with_relative_paths(document: Document, file: Path) -> Document:
    """As they are stored in `file`, so that a project can move, and does not name its user."""
    return document | {
        key: _relative(Path(path), file.resolve().parent) for key, path in _paths(document).items()
    }


def _absolute(path: str, folder: Path) -> Path:
    with as_input_error(repr(path), ValueError, RuntimeError):
        return (Path(path).expanduser() if path.startswith("~/") else folder / path).resolve()


def _relative(path: Path, folder: Path) -> str:
    with suppress(RuntimeError):  # There is no home.
        home = Path.home().resolve()
        if path.is_relative_to(home) and not folder.is_relative_to(home):
            return f"~/{path.relative_to(home).as_posix()}"
    try:
        relative = Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return str(path)
    return f"./{relative}" if is_built_in(relative) or relative.startswith("~") else relative


def _paths(document: Document) -> dict[str, str]:
    """Those of the keys that may be paths which are, and do not name something built in."""
    return {
        key: value
        for key in PATH_KEYS
        if isinstance(value := document.get(key), str)
        and (is_mesh_file(value) if key in ("weapon", "shield") else not is_built_in(value))
    }


def numbers_of(name: str, table: Record, move: type[Record]) -> dict[str, object]:
    """The keys of a table that a move of the fight model also has, where they are given."""
    return {"name": name} | table.model_dump(include=set(move.model_fields), exclude_none=True)


def moves_of(sheet: Sheet, source: object) -> Fighter:
    """The numbers of a sheet in which nothing is left to work out. Errors name `source`."""
    attacks = {name: table for name, table in sheet.attacks.items() if table.use}
    if not attacks:
        raise InputError(f"{source}: no attack is in use")
    for name, feint in sheet.feints.items():
        if feint.attack not in sheet.attacks:
            raise InputError(f"{source}: feints.{name}: there is no attack named {feint.attack!r}")
    feints = {
        n: table for n, table in sheet.feints.items() if table.use and table.attack in attacks
    }
    leading: dict[str, AttackTable | FeintTable] = {**attacks, **feints}

    def starting_as(first: str, attack: str) -> list[str]:
        """A feint starts in the pose of its attack, so a rule for one holds for both."""
        if attack not in sheet.attacks:
            raise InputError(f"{source}: {first} names {attack!r}, which is no attack")
        own = [attack] if attack in attacks else []
        return own + [name for name, feint in feints.items() if feint.attack == attack]

    document = {
        "name": sheet.name,
        "health": sheet.health,
        "attacks": [numbers_of(name, table, Attack) for name, table in attacks.items()],
        "feints": [_feint(name, table, attacks[table.attack]) for name, table in feints.items()],
        "defences": [
            numbers_of(n, table, Defence) for n, table in sheet.defences.items() if table.use
        ],
        "forbidden_chains": [
            (first, second)
            for first, table in leading.items()
            for attack in table.cannot_lead_to
            for second in starting_as(first, attack)
        ],
        "bridge_ticks": [
            (first, second, ticks)
            for first, table in leading.items()
            for attack, ticks in table.bridge_ticks.items()
            for second in starting_as(first, attack)
        ],
    }
    return checked(Fighter, document, str(source))


def reveal_tick(feint: FeintTable, startup_ticks: int) -> int:
    return min(round(feint.reveal_share * startup_ticks), startup_ticks - 1)


def _feint(name: str, table: FeintTable, attack: AttackTable) -> dict[str, object]:
    reveal = reveal_tick(table, attack.startup_ticks or 1)
    delay = table.cancel_delay_ticks or 1
    return numbers_of(name, table, Feint) | {
        "reveal_tick": reveal,
        "cancel_tick": reveal + delay,
        "total_ticks": reveal + max(table.return_ticks or 1, delay),
    }
