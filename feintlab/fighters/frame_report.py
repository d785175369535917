"""Any fighter's frame data, as a report and as a table that can be read back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from feintlab.errors import InputError
from feintlab.fighters.loading import LoadedFighter, load_sides, own_rules
from feintlab.fighters.rules_file import load_rules, rules_inputs
from feintlab.fighters.tables.cells import LEVEL_NAMES, TICKS_PER
from feintlab.fighters.tables.columns import title
from feintlab.fighters.tables.notes import Note
from feintlab.files.csv_files import csv_bytes
from feintlab.files.output import write_files
from feintlab.strategy.fight.frame_data import FrameData, frame_data
from feintlab.strategy.fight.rules import Rules

_TIMES = ("startup", "active", "recovery", "on_block", "on_hit", "visible_from")
_LISTS = ("punished_by", "traps_on_block", "traps_on_hit", "links_into")


@dataclass(frozen=True, eq=False)
class Frames:
    """`moves` has a record for each of `fighter`'s attacks. `unit` is `frames` or `ms`."""

    fighter: LoadedFighter
    opponent: LoadedFighter
    moves: tuple[FrameData, ...]
    unit: str
    inputs: tuple[Path, ...]

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.fighter.table.notes if self.fighter.table else ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "fighter": self.fighter.moves.name,
            "opponent": self.opponent.moves.name,
            "unit": self.unit,
            "health": self.fighter.moves.health,
            "moves": [self._record(move) for move in self.moves],
            "notes": [asdict(note) for note in self.notes],
        }

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write a CSV table. The columns that a source table had besides are kept."""
        if Path(path).suffix.lower() != ".csv":
            raise InputError(f"{path}: a frame-data table ends in .csv")
        rows = [self._cells(move) for move in self.moves]
        header, lines = list(rows[0]), [list(row.values()) for row in rows]
        if table := self.fighter.table:
            noted = defaultdict(list)
            for note in table.notes:
                noted[note.move].append(f"{note.column}: {note.text}")
            header.append("How it was read")
            kept = [at for at, heading in enumerate(table.other_headings) if heading not in header]
            header += [table.other_headings[at] for at in kept]
            for line, name in zip(lines, table.other_cells, strict=True):
                line += [" | ".join(noted[name]), *(table.other_cells[name][at] for at in kept)]
        write_files({Path(path): csv_bytes([header, *lines])}, force, self.inputs)

    def _record(self, move: FrameData) -> dict[str, Any]:
        attack = move.attack
        ticks = (
            attack.startup_ticks + 1,
            attack.active_ticks,
            attack.recovery_ticks,
            move.on_block_ticks,
            move.on_hit_ticks,
            attack.visible_tick + 1,
        )
        lists = move.punishers, move.traps_on_block, move.traps_on_hit, move.links
        return {
            "move": attack.name,
            "level": LEVEL_NAMES[attack.level],
            "damage": attack.damage,
            **{key: round(t / TICKS_PER[self.unit]) for key, t in zip(_TIMES, ticks, strict=True)},
            "knocks_down": move.knocks_down,
            "reacted_to": move.reaction_share,
            **{key: list(names) for key, names in zip(_LISTS, lists, strict=True)},
        }

    def _cells(self, move: FrameData) -> dict[str, object]:
        record = self._record(move) | ({"on_hit": "KND"} if move.knocks_down else {})
        return {
            "Move": record["move"],
            "Level": record["level"],
            "Damage": _plain(move.attack.damage),
            **{f"{title(key)} ({self.unit})": record[key] for key in _TIMES},
            "Reacted to": f"{move.reaction_share:.0%}",
            **{title(key): " | ".join(record[key]) for key in _LISTS},
            "Health": _plain(self.fighter.moves.health),
            "Use": "yes",
        }


def frames(
    fighter: str | Path | LoadedFighter = "boxer",
    opponent: str | Path | LoadedFighter | None = None,
    *,
    moves: str | Sequence[str] | None = None,
    milliseconds: bool = False,
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
) -> Frames:
    """Advantage, punishes, frame traps and reactions for each attack; by default against itself."""
    first, second, chosen = load_sides(
        fighter,
        opponent,
        rules=load_rules(rules, base=own_rules(fighter, opponent)),
        character=character,
        moves=moves,
    )
    return Frames(
        fighter=first,
        opponent=second,
        moves=frame_data(first.moves, second.moves, chosen),
        unit="ms" if milliseconds else "frames",
        inputs=(*first.inputs, *second.inputs, *rules_inputs(rules)),
    )


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number
