"""A frame-data table as a fighter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.tables import cells
from feintlab.fighters.tables.attacks import NO_ATTACK, RowReader
from feintlab.fighters.tables.columns import REMARKS, TIMES
from feintlab.fighters.tables.conditions import STRING, titles_bear
from feintlab.fighters.tables.effects import NO_COMBO
from feintlab.fighters.tables.fight_rules import table_rules
from feintlab.fighters.tables.grid import Grid
from feintlab.fighters.tables.notes import CANNOT_USE, NO_COLUMN, Note
from feintlab.fighters.tables.selection import left_out
from feintlab.fighters.tables.sources import grid_in
from feintlab.files.documents import checked
from feintlab.strategy.fight import defaults
from feintlab.strategy.fight.frame_data import FrameData
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules

NO_STRINGS = "No string is played, so punishes may be too weak; note `NC` on those that combo"
_NAMES_SHOWN = 5
_SLOWEST_QUICK_ATTACK_FRAMES = 100  # If no attack is quicker, the unit is hardly frames.


@dataclass(frozen=True, eq=False)
class Table:
    """`other_cells` holds, for each attack, its cells under `other_headings`: those not played."""

    fighter: Fighter
    notes: tuple[Note, ...]
    other_headings: tuple[str, ...]
    other_cells: dict[str, tuple[str, ...]]
    is_2d: bool
    states_health: bool

    @property
    def summary(self) -> str:
        """The counts of the notes, and then the `omissions`."""
        counts = Counter(note.kind for note in self.notes if note.row)
        used = len(self.fighter.attacks)
        counted = (
            f"using {used} of {used + counts['left out']} rows; cells simplified: "
            f"{counts['simplified']}, assumed: {counts['assumed']} (`feintlab frames` lists them)"
        )
        return "\n  ".join([counted, *self.omissions])

    @property
    def omissions(self) -> list[str]:
        """What the table has or lacks that could change a verdict, the weightiest first."""
        reasons = Counter(
            "no startup or damage" if NO_ATTACK in note.text else note.text
            for note in self.notes
            if note.kind == "left out"
        )
        missing = dict.fromkeys(n.column for n in self.notes if NO_COLUMN in n.text)
        launchers = list(dict.fromkeys(n.move for n in self.notes if n.text == NO_COMBO))
        lines = {
            "Rows left out: {}": ", ".join(f"{why} ({n})" for why, n in reasons.most_common()),
            "{}": NO_STRINGS * any(note.text == NO_STRINGS for note in self.notes),
            "Launchers count for their own damage alone, for want of a Combo damage or CH combo "
            "damage: {}": some_of(launchers),
            "No column for {}, so defaults are used": ", ".join(missing),
            "Columns not used: {}": ", ".join(n.column for n in self.notes if n.kind == "not used"),
            "Cells not understood: {}": some_of(
                [str(n) for n in self.notes if CANNOT_USE in n.text]
            ),
        }
        return [line.format(listed) for line, listed in lines.items() if listed]


def some_of(names: Sequence[str]) -> str:
    """The first few, parted by semicolons, since commands hold commas."""
    more = len(names) - _NAMES_SHOWN
    return "; ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def infinites(moves: Sequence[FrameData]) -> str:
    """A warning, if there are any."""
    looping = [data.attack.name for data in moves if data.loops]
    return (
        f"Infinite: {some_of(looping)} can link for ever, unless pushback ends it. Fights here end "
        "every combo at its first link"
    ) * bool(looping)


def read_table(
    path: str | Path,
    *,
    rules: Rules | None = None,
    moves: str | Sequence[str] | None = None,
    sheet: str | None = None,
) -> Table:
    """The fighter of a table, with notes on every row left out and every cell not taken as is.

    `moves` chooses rows by name, by a pattern like `FLK.*`, or as `plain` (the default) or `all`.
    `sheet` chooses among the fighters in the file.
    """
    grid = grid_in(Path(path), sheet)
    with as_input_error(f"{path}:{sheet}" if sheet else path, InputError):
        return _table(sheet or Path(path).stem, grid, table_rules(rules or Rules()), moves)


def _table(name: str, grid: Grid, rules: Rules, moves: str | Sequence[str] | None) -> Table:
    _refuse_unclear_units(grid)
    skipped = left_out(grid, moves)
    played = {column.index for role, column in grid.columns.items() if role not in REMARKS}
    others = [at for at, heading in enumerate(grid.header) if at not in played and heading]
    defences = defaults.DEFENCES_2D if grid.is_2d else defaults.DEFENCES_3D
    attacks: dict[str, Attack] = {}
    notes, singles, other_cells, feint_costs = [], [], {}, {}
    for row in grid.rows:
        reader, move = RowReader(row, grid, rules), row["move"]
        if move in attacks or any(move == defence.name for defence in defences):
            move = f"{move} (row {row.number})"
        if row in skipped:
            reader.note("left out", *skipped[row])
        elif attack := reader.attack(move):
            attacks[move], other_cells[move] = attack, tuple(row.cells[at] for at in others)
            feint_costs[move] = reader.amount("feint_cost")
            singles += [] if grid.is_string(row) else [attack]
            if move != row["move"]:
                reader.note("simplified", "move", f"the name is taken; played as {move!r}")
        notes += reader.notes
    if not attacks:
        first = next((note for note in notes if NO_ATTACK in note.text), notes[0])
        raise InputError(f"no row can be played as an attack; {first}")
    feints, about_feints = _feints(list(attacks.values()), feint_costs, grid, rules)
    stated_health = _stated_health(grid)
    health = stated_health or defaults.default_health(singles or list(attacks.values()))
    assumed = {
        "Defences": ", ".join(defence.name for defence in defences)
        + ("; nothing is ducked, as in a 2D game" if grid.is_2d else "; crouching ducks highs"),
        "Feints": about_feints,
    }
    if len(singles) == len(attacks) and any(note.text == STRING for note in notes):
        assumed["Strings"] = NO_STRINGS
    if not stated_health:
        assumed["Health"] = (
            f"{health:g}, or {defaults.HITS_TO_KNOCK_OUT} of the quickest strike; in a fight, "
            "both sides have the same"
        )
    notes += [Note("assumed", None, "", topic, text) for topic, text in assumed.items()]
    notes += [Note("not used", None, "", heading, "not used") for heading in _unused(grid)]
    numbers = {"attacks": list(attacks.values()), "feints": feints, "defences": defences}
    fighter = checked(Fighter, {"name": name, "health": health, **numbers}, "the fighter")
    headings = tuple(grid.header[at] for at in others)
    return Table(fighter, tuple(notes), headings, other_cells, grid.is_2d, bool(stated_health))


def _unused(grid: Grid) -> list[str]:
    """The headings over cells that have no bearing on the fighter."""
    is_idle = {"title": not titles_bear(grid), "meter": not grid.has_meter_moves}
    read = {column.index for role, column in grid.columns.items() if not is_idle.get(role)}
    return [
        heading or f"column {at + 1}"
        for at, heading in enumerate(grid.header)
        if at not in read and (heading or any(row.cells[at] for row in grid.rows))
    ]


def _feints(
    attacks: list[Attack], costs: dict[str, float | None], grid: Grid, rules: Rules
) -> tuple[list[Feint], str]:
    """The feints, and how they were chosen. Unless the rules limit them, each row decides alone."""
    feinted = [attack for attack in attacks if defaults.draws_a_defence(attack, rules)]
    why = "none, as no attack is slow enough to react to"
    if "feint_cost" in grid.columns:
        feinted = [attack for attack in attacks if costs[attack.name] is not None]
        why = "none, as no row has a feint cost"
    elif "timing" in rules.model_fields_set:
        feinted = defaults.quickest(sorted(feinted, key=lambda attack: attack.name), rules)
    elif grid.notation != "words":
        feinted, why = [], "none, as the game that these commands are from has none of its own"
    feints = [
        feint.model_copy(update={"cost": costs[feint.attack] or 0.0})
        for feint in defaults.default_feints(feinted, rules, taken=costs)
    ]
    return feints, f"of {'; '.join(attack.name for attack in feinted)}" if feints else why


def _stated_health(grid: Grid) -> float | None:
    """From a column, or from a row that is named `Health`."""
    stated = {row["health"] for row in grid.rows if not cells.is_blank(row["health"])}
    for row in grid.rows:
        if row["move"].lower() in ("health", "vitality"):
            stated.update([c for r in ("command", "startup", "damage") if (c := row[r]).isdigit()])
    if not stated:
        return None
    with as_input_error("Health", InputError):
        found = cells.damage(min(stated), commas_part_hits=False)
        if len(stated) > 1 or not found or not found[1]:
            raise InputError("expected one number for the whole fighter")
    return found[0]


def _refuse_unclear_units(grid: Grid) -> None:
    """Times that name no unit are frames, unless the table gives cause for doubt."""
    times = {role: grid.columns[role] for role in TIMES if role in grid.columns}
    units = {column.unit for column in times.values()}
    units |= {cells.unit_in(row[role]) for row in grid.rows for role in times}
    for role, column in times.items():
        if column.unit:
            continue
        unmarked = [row[role] for row in grid.rows if not cells.unit_in(row[role])]
        bare = [found.ticks for cell in unmarked if (found := cells.time(cell, "frames"))]
        is_slow = role == "startup" and min(bare, default=0) >= _SLOWEST_QUICK_ATTACK_FRAMES
        if any(bare) and (is_slow or units & {"ms", "s"}):
            raise InputError(
                f"the column {column.heading!r} could be in frames or milliseconds; head it "
                f"'{column.heading} (frames)' or '{column.heading} (ms)'"
            )
