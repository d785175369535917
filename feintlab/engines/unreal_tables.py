"""An NPC as DataTable CSVs, whose columns are the members of the structs in FeintlabRows.h.

Rows are named after clips, whose names are plain identifiers. Users' own text stands only in the
`Label` column.
"""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path

from feintlab.engines.npc_file import MoveRecord, NpcFile, StepRecord
from feintlab.engines.scripts import sidecar
from feintlab.files.csv_files import guarded
from feintlab.strategy.fight.moves import LEVELS, Level

TABLE_FILES = ("FeintlabRows.h", *(f"DT_Feintlab{n}.csv" for n in ("Moves", "Plans", "Reactions")))
_NUMBERS = (
    *("startup_ticks", "active_ticks", "recovery_ticks", "damage"),
    *("hit_stun_ticks", "block_stun_ticks", "raise_ticks", "cover_ticks"),
    *("release_ticks", "chip", "attacker_delay_ticks", "cost", "lockout_ticks"),
)
_AGES = ("free_tick", "total_ticks", "visible_tick", "looks_until_tick", "impact_tick")


def table_files(folder: Path, npc: NpcFile, assets: str) -> dict[Path, bytes]:
    """`assets` is the folder of the project in which import_into_unreal.py makes the montages."""
    row_names = {move.name: str(move.clip) for move in npc.fighter.moves}
    moves = (_move_row(move, assets) for move in npc.fighter.moves)
    plans = (
        {
            "Name": f"{situation}_{number}",
            "Label": _text(plan.name),
            "Situation": situation,
            "Weight": f"{plan.weight:.9f}",
            "Steps": _group(_step(step, row_names) for step in plan.steps),
        }
        for situation, mix in npc.situations.items()
        for number, plan in enumerate(mix.plans, start=1)
    )
    reactions = (
        {
            "Name": f"reaction_{number}",
            "Ticks": ticks,
            "Weight": f"{weight:.9f}",
            "MarginTicks": npc.reaction.margin_ticks,
            "LeadTicks": npc.lead_ticks,
            **_defences(npc.reaction.resting_defences, row_names),
        }
        for number, (ticks, weight) in enumerate(
            zip(npc.reaction.ticks, npc.reaction.weights, strict=True), start=1
        )
    )
    header, *names = TABLE_FILES
    tables = zip(names, (_csv(moves), _csv(plans), _csv(reactions)), strict=True)
    return sidecar(folder, header) | {folder / name: table for name, table in tables}


def _move_row(move: MoveRecord, assets: str) -> dict[str, object]:
    return {
        "Name": move.clip,
        "Label": _text(move.name),
        "Kind": move.kind,
        "Montage": f"{assets}/AM_{move.clip}.AM_{move.clip}",
        "Levels": _names(move.levels),
        **{_member(key): getattr(move, key) or 0 for key in _AGES},
        **{_member(key): move.numbers.get(key, 0) for key in _NUMBERS},
    }


def _step(step: StepRecord, row_names: Mapping[str, str]) -> str:
    members = [f"WaitTicks={step.wait_ticks}"]
    if step.moves:
        members.append(f"Moves={_names(row_names[name] for name in step.moves)}")
    members += [f'{key}="{name}"' for key, name in _defences(step.defences, row_names).items()]
    return _group(members)


def _defences(defences: Mapping[Level, str], row_names: Mapping[str, str]) -> dict[str, str]:
    return {
        f"{level.title()}Defence": row_names[defences[level]] if level in defences else "None"
        for level in LEVELS
    }


def _member(key: str) -> str:
    return key.title().replace("_", "")


def _group(members: Iterable[str]) -> str:
    return f"({','.join(members)})"


def _names(names: Iterable[str]) -> str:
    return _group(f'"{name}"' for name in names)


def _text(name: str) -> str:
    """On one line, and no formula to a spreadsheet."""
    return guarded(" ".join(name.split()))


def _csv(rows: Iterable[Mapping[str, object]]) -> bytes:
    sheet, listed = io.StringIO(), list(rows)
    writer = csv.DictWriter(sheet, listed[0], quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(listed)
    return sheet.getvalue().encode("utf-8-sig")
