"""An NPC as DataTable CSVs, whose columns are the members of the structs in FeintlabRows.h.

Rows are named after clips, whose names are plain identifiers. Users' own text stands only in the
`Label` column.
"""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path

from feintlab.engines.npc_file import NpcFile, PlanNpcFile, Side, StepRecord
from feintlab.engines.scripts import sidecar
from feintlab.files.csv_files import guarded
from feintlab.strategy.fight.moves import LEVELS, Level

_TABLES = ("Moves", "OpponentMoves", "Plans", "Reactions")
TABLE_FILES = ("FeintlabRows.h", *(f"DT_Feintlab{name}.csv" for name in _TABLES))
_NUMBERS = (
    *("startup_ticks", "active_ticks", "recovery_ticks", "damage"),
    *("hit_stun_ticks", "block_stun_ticks", "raise_ticks", "cover_ticks"),
    *("release_ticks", "chip", "attacker_delay_ticks", "cost", "lockout_ticks"),
    *("reach_m", "advance_m", "counter_damage", "counter_stun_ticks"),
)
_FLAGS = ("knockdown", "counter_knockdown", "held")
_AGES = ("free_tick", "total_ticks", "visible_tick", "looks_until_tick", "impact_tick")
_Rows = Iterable[Mapping[str, object]]


def table_files(folder: Path, npc: NpcFile, assets: str) -> dict[Path, bytes]:
    """`assets` is the folder of the project in which import_into_unreal.py makes the montages."""
    tables = {"Moves": _move_rows(npc.fighter, assets)}
    if isinstance(npc, PlanNpcFile):
        tables |= _plan_tables(npc)
    else:
        tables["OpponentMoves"] = _move_rows(npc.opponent, assets)
    files = {folder / f"DT_Feintlab{name}.csv": _csv(rows) for name, rows in tables.items()}
    return sidecar(folder, TABLE_FILES[0]) | files


def _plan_tables(npc: PlanNpcFile) -> dict[str, _Rows]:
    row_names = {move.name: str(move.clip) for move in npc.fighter.moves}
    mixes = {situation: mix.plans for situation, mix in npc.situations.items()}
    mixes |= {f"lead_{mix.lead_ticks}": mix.plans for mix in npc.leads}
    plans = (
        {
            "Name": f"{situation}_{number}",
            "Label": _text(plan.name),
            "Situation": situation,
            "Weight": f"{plan.weight:.9f}",
            "Steps": _group(_step(step, row_names) for step in plan.steps),
        }
        for situation, mix in mixes.items()
        for number, plan in enumerate(mix, start=1)
    )
    reactions = (
        {
            "Name": f"reaction_{number}",
            "Ticks": ticks,
            "Weight": f"{weight:.9f}",
            "MarginTicks": npc.reaction.margin_ticks,
            "LeadTicks": npc.lead_ticks,
            "RushedLeadTicks": npc.rushed_lead_ticks,
            **_defences(npc.reaction.resting_defences, row_names),
        }
        for number, (ticks, weight) in enumerate(
            zip(npc.reaction.ticks, npc.reaction.weights, strict=True), start=1
        )
    )
    return {"Plans": plans, "Reactions": reactions}


def _move_rows(side: Side, assets: str) -> _Rows:
    """The opponent's moves have no clips, so their rows are numbered."""
    inputs = {move.name: index for index, move in enumerate(side.moves)}
    for index, move in enumerate(side.moves):
        yield {
            "Name": move.clip or f"move_{index}",
            "Label": _text(move.name),
            "Kind": move.kind,
            "Montage": f"{assets}/AM_{move.clip}.AM_{move.clip}" if move.clip else "None",
            "Levels": _names(move.levels),
            **{_member(key): getattr(move, key) or 0 for key in _AGES},
            **{_member(key): move.numbers.get(key, 0) for key in _NUMBERS},
            **{"b" + _member(key): bool(move.numbers.get(key)) for key in _FLAGS},
            "bOwnChip": move.kind == "attack" and "chip" in move.numbers,
            "Sort": move.numbers.get("sort", "None"),
            "Input": index,
            "FeintOf": inputs[str(move.numbers["attack"])] if move.kind == "feint" else -1,
            "Forbids": _group(str(inputs[name]) for name in move.forbids),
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


def _csv(rows: _Rows) -> bytes:
    sheet, listed = io.StringIO(), list(rows)
    writer = csv.DictWriter(sheet, listed[0], quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(listed)
    return sheet.getvalue().encode("utf-8-sig")
