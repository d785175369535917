"""A frame-data table as a fighter."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.tables import cells
from feintlab.fighters.tables.attacks import CANNOT_USE, NO_ATTACK, NO_COLUMN, TOO_QUICK, RowReader
from feintlab.fighters.tables.columns import TIMES
from feintlab.fighters.tables.grid import Grid, read_grid
from feintlab.fighters.tables.notes import Note
from feintlab.fighters.tables.selection import JUMP, STANCE, STRING, THROW, left_out
from feintlab.files.documents import checked, read_text
from feintlab.strategy.fight import defaults
from feintlab.strategy.fight.moves import Attack, Fighter
from feintlab.strategy.fight.rules import Rules

_FAULTS_SHOWN = 5
_PLAYED = "played"
_GROUPS = {
    "plain rows": {
        _PLAYED: _PLAYED,
        NO_ATTACK: "without startup or damage",
        THROW: "throws",
        TOO_QUICK: "too quick",
    },
    "rows that need --moves": {STANCE: "stance moves", STRING: "strings", JUMP: "jumping attacks"},
}
_SLOWEST_QUICK_ATTACK_FRAMES = 100  # If no attack is quicker, the unit is hardly frames.


@dataclass(frozen=True, eq=False)
class Table:
    """`other_cells` holds, for each attack, its cells under `other_headings`: those not read."""

    fighter: Fighter
    notes: tuple[Note, ...]
    other_headings: tuple[str, ...]
    other_cells: dict[str, tuple[str, ...]]

    @property
    def summary(self) -> str:
        """The counts of the notes, then the first cells that could not be read at all."""
        counts = Counter(note.kind for note in self.notes if note.row)
        used = len(self.fighter.attacks)
        unread = [str(note) for note in self.notes if CANNOT_USE in note.text][:_FAULTS_SHOWN]
        counted = (
            f"using {used} of {used + counts['left out']} rows; cells simplified: "
            f"{counts['simplified']}, assumed: {counts['assumed']} (`feintlab frames` lists them)"
        )
        return "\n  ".join([counted, *self._division(), *self._missing(), *unread])

    def _missing(self) -> list[str]:
        """A heading that went unrecognised shows here, beside the column that it should be."""
        missing = dict.fromkeys(note.column for note in self.notes if NO_COLUMN in note.text)
        unread = f" (columns not read: {', '.join(self.other_headings)})"
        line = f"no column for {', '.join(missing)}, so defaults are used"
        return [line + unread * bool(self.other_headings)] if missing else []

    def _division(self) -> list[str]:
        """How the rows that were left out divide, where the default choice left some out."""
        reasons = Counter(
            NO_ATTACK if NO_ATTACK in note.text else note.text
            for note in self.notes
            if note.kind == "left out"
        )
        reasons[_PLAYED] = len(self.fighter.attacks)
        if not any(reasons[reason] for reason in (STANCE, STRING, JUMP, THROW)):
            return []
        return [
            f"{group}: {sum(reasons[reason] for reason in labels)} ("
            + ", ".join(f"{label} {reasons[r]}" for r, label in labels.items() if reasons[r])
            + ")"
            for group, labels in _GROUPS.items()
            if any(reasons[reason] for reason in labels)
        ]


def read_table(
    path: str | Path, *, rules: Rules | None = None, moves: str | Sequence[str] | None = None
) -> Table:
    """`moves` chooses rows by name, by a pattern, or as `plain` (the default) or `all`."""
    text = read_text(Path(path))
    with as_input_error(path, InputError, csv.Error):
        return _table(Path(path).stem, read_grid(text), rules or Rules(), moves)


def _table(name: str, grid: Grid, rules: Rules, moves: str | Sequence[str] | None) -> Table:
    _refuse_unclear_units(grid)
    columns, skipped = grid.columns, left_out(grid.rows, moves)
    read = {column.index for role, column in columns.items() if role != "character"}
    others = [at for at, heading in enumerate(grid.header) if at not in read and heading]
    _refuse_several_characters(grid, {row["character"] for row in grid.rows if row not in skipped})
    attacks: dict[str, Attack] = {}
    notes, other_cells = [], {}
    for row in grid.rows:
        reader, move = RowReader(row, grid, rules), row["move"]
        if move in attacks or any(move == defence.name for defence in defaults.TABLE_DEFENCES):
            move = f"{move} (row {row.number})"
        if row in skipped:
            reader.note("left out", *skipped[row])
        elif attack := reader.attack(move):
            attacks[move], other_cells[move] = attack, tuple(row.cells[at] for at in others)
            if move != row["move"]:
                reader.note("simplified", "move", f"the name is taken; played as {move!r}")
        notes += reader.notes
    if not attacks:
        first = next((note for note in notes if NO_ATTACK in note.text), notes[0])
        raise InputError(f"no row can be played as an attack; {first}")
    fighter, whole_notes = _fighter(name, list(attacks.values()), grid, rules)
    headings = tuple(grid.header[at] for at in others)
    return Table(fighter, (*notes, *whole_notes), headings, other_cells)


def _fighter(
    name: str, attacks: list[Attack], grid: Grid, rules: Rules
) -> tuple[Fighter, list[Note]]:
    taken = {attack.name for attack in attacks}
    feints = defaults.default_feints(defaults.most_reacted_to(attacks, rules), rules, taken=taken)
    feinted = "; ".join(dict.fromkeys(feint.attack for feint in feints))
    assumed = {
        "Defences": ", ".join(defence.name for defence in defaults.TABLE_DEFENCES),
        "Feints": f"of {feinted}" if feints else "none, as no attack is slow enough to react to",
    }
    health = _stated_health(grid)
    if health is None:
        health = defaults.default_health(attacks)
        assumed["Health"] = f"{health:g}, or {defaults.HITS_TO_KNOCK_OUT} hits of median damage"
    moves = {"attacks": attacks, "feints": feints, "defences": defaults.TABLE_DEFENCES}
    fighter = checked(Fighter, {"name": name, "health": health, **moves}, "the fighter")
    return fighter, [Note("assumed", None, "", topic, text) for topic, text in assumed.items()]


def _stated_health(grid: Grid) -> float | None:
    stated = {row["health"] for row in grid.rows if not cells.is_blank(row["health"])}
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


def _refuse_several_characters(grid: Grid, names: set[str]) -> None:
    if len(distinct := sorted({name.casefold() for name in names if name})) > 1:
        raise InputError(
            f"{grid.columns['character'].heading} names {len(distinct)} fighters, such as "
            f"{distinct[0]!r} and {distinct[1]!r}; keep one fighter in a file"
        )
