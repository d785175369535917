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
from feintlab.fighters.tables.loading import infinites
from feintlab.fighters.tables.notes import Note
from feintlab.files.csv_files import csv_bytes
from feintlab.files.output import write_files
from feintlab.strategy.fight.frame_data import FrameData, frame_data
from feintlab.strategy.fight.moves import Attack
from feintlab.strategy.fight.rules import Rules

_TIMES = ("startup", "active", "recovery", "on_block", "on_hit", "visible_from")
_GUARDS_2D = {"head": "all", "body": "overhead", "legs": "low"}
_LISTS = ("punished_by", "traps_on_block", "traps_on_hit", "links_into")


@dataclass(frozen=True, eq=False)
class Frames:
    """`moves` has a record for each of `fighter`'s attacks. `unit` is `frames` or `ms`."""

    fighter: LoadedFighter
    opponent: LoadedFighter
    moves: tuple[FrameData, ...]
    unit: str
    rules: Rules
    inputs: tuple[Path, ...]

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.fighter.table.notes if self.fighter.table else ()

    @property
    def caveats(self) -> list[str]:
        """What could change a verdict on this fighter, the weightiest first."""
        omissions = self.fighter.table.omissions if self.fighter.table else []
        return list(filter(None, [infinites(self.moves), *omissions]))

    @property
    def _is_2d(self) -> bool:
        return bool(self.fighter.table and self.fighter.table.is_2d)

    def to_dict(self) -> dict[str, Any]:
        return {
            "fighter": self.fighter.moves.name,
            "opponent": self.opponent.moves.name,
            "unit": self.unit,
            "health": self.fighter.moves.health,
            "moves": [self._record(move) for move in self.moves],
            "caveats": self.caveats,
            "notes": [asdict(note) for note in self.notes],
        }

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write a CSV table. The columns that a source table had besides are kept."""
        if Path(path).suffix.lower() != ".csv":
            raise InputError(f"{path}: a frame-data table ends in .csv")
        rows = [self._cells(move) for move in self.moves]
        header = [key for key in rows[0] if any(row[key] is not None for row in rows)]
        lines = [[row[key] for key in header] for row in rows]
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
            "guard": self._guard(attack),
            "sort": attack.sort,
            "damage": attack.damage,
            **{key: round(t / TICKS_PER[self.unit]) for key, t in zip(_TIMES, ticks, strict=True)},
            "knocks_down": move.knocks_down,
            "hit": self._lead(move.on_hit_ticks, attack.hit_stun_ticks, move.knocks_down, attack),
            "counter_hit": self._counter_hit(attack),
            "chip": round((attack.chip or 0) * attack.damage, 6),
            "reach_m": attack.reach_m,
            "infinite": move.loops,
            "reacted_to": move.reaction_share,
            **{key: list(names) for key, names in zip(_LISTS, lists, strict=True)},
        }

    def _guard(self, attack: Attack) -> str:
        """Its level and sort, in the words of its own kind of game."""
        if attack.sort == "throw" and attack.level == "head":
            return "throw"
        is_special = self.fighter.table and attack.level == "head" and not attack.ducked
        level = "special mid" if is_special else LEVEL_NAMES[attack.level]
        level = _GUARDS_2D[attack.level] if self._is_2d else level
        return level if attack.sort == "strike" else f"{attack.sort} {level}"

    def _lead(self, ticks: int, stun_ticks: int | None, falls: bool, attack: Attack) -> str:
        """As a table has it: `+5`, `KD +40`, or `KND` where no advantage was given."""
        lead = f"{round(ticks / TICKS_PER[self.unit]):+}"
        is_timed = attack.knockdown is not None or attack.counter_knockdown is not None
        is_timed = is_timed and stun_ticks not in (None, self.rules.knockdown_ticks)
        return lead if not falls else f"KD {lead}" if is_timed else "KND"

    def _counter_hit(self, attack: Attack) -> str:
        stun_ticks, falls = attack.counter_stun_ticks, bool(attack.counter_knockdown)
        if stun_ticks is None and not falls:
            return ""
        lead_ticks = (stun_ticks or 0) - attack.active_ticks - attack.recovery_ticks
        return self._lead(lead_ticks, stun_ticks, falls, attack)

    def _cells(self, move: FrameData) -> dict[str, object]:
        attack, record = move.attack, self._record(move)
        record |= {"on_hit": record["hit"]} if move.knocks_down else {}
        costs = [feint.cost for feint in self.fighter.moves.feints if feint.attack == attack.name]
        return {
            "Move": record["move"],
            "Guard" if self._is_2d else "Level": record["guard"],
            "Damage": _plain(attack.damage),
            **{f"{title(key)} ({self.unit})": record[key] for key in _TIMES},
            f"On counter hit ({self.unit})": record["counter_hit"].removeprefix("+") or None,
            "Counter damage": _plain(attack.counter_damage),
            "Chip": _plain(record["chip"] or None),
            "Reach (m)": attack.reach_m,
            "Break rate": f"{100 * attack.escape:g}%" if attack.sort == "throw" else None,
            "Feint cost": _plain(costs[0]) if costs and self.fighter.table else None,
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
        rules=chosen,
        inputs=(*first.inputs, *second.inputs, *rules_inputs(rules)),
    )


def _plain(number: float | None) -> float | None:
    return int(number) if number is not None and number.is_integer() else number
