"""The command `frames`."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from feintlab.cli.common import CharacterOption, ForceOption, JsonOption, print_json, print_table
from feintlab.cli.fight import FighterA, FighterB, MovesOption, RulesOption

if TYPE_CHECKING:
    from collections.abc import Sequence

    from feintlab.fighters.tables.notes import Note

_HEADER = (
    "Move", "Level", "Damage", "Startup", "Active", "Recovery", "Block", "Hit", "Counter",
    "Reacted to", "Punished by", "Trap on block", "Trap on hit", "Links into",
)  # fmt: skip


def frames(
    a: FighterA = None,
    b: FighterB = None,
    moves: MovesOption = None,
    ms: Annotated[bool, typer.Option("--ms", help="Give times in milliseconds.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.csv", help="Write the table.")
    ] = None,
    rules: RulesOption = None,
    character: CharacterOption = None,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Show frame data: advantage, punishes, frame traps, and what can be reacted to."""
    from feintlab.fighters.frame_report import frames

    found = frames(
        "boxer" if a is None else a,
        b,
        moves=moves,
        milliseconds=ms,
        rules=rules,
        character=character,
    )
    if output:
        found.save(output, force=force)
        typer.echo(f"Wrote {output}", err=True)
    if json:
        print_json(found.to_dict())
        return
    print_table(_HEADER, map(_line, found.to_dict()["moves"]))
    print(f"\nTimes are in {found.unit}; startup includes the first active frame.")
    print("Lists show the most damaging move; --json and -o give them all.")
    _print_notes(found.notes)


def _line(move: dict[str, Any]) -> list[object]:
    lists = (move[key] for key in ("punished_by", "traps_on_block", "traps_on_hit", "links_into"))
    return [
        move["move"],
        move["guard"],
        f"{move['damage']:g}",
        *(move[key] for key in ("startup", "active", "recovery")),
        f"{move['on_block']:+}" if move["sort"] == "strike" else "",
        move["hit"],
        move["counter_hit"],
        f"{move['reacted_to']:.0%}",
        *(f"{n[0]} ({len(n) - 1} more)" if n[1:] else "".join(n) for n in lists),
    ]


def _print_notes(notes: "Sequence[Note]") -> None:
    """Rows with the same note share a line."""
    for kind in ("left out", "simplified", "assumed"):
        alike = defaultdict(list)
        for note in notes:
            if note.kind == kind:
                alike[note.column, note.text].append(note)
        if alike:
            print("", kind.capitalize(), *map(_shared_line, alike.values()), sep="\n")


def _shared_line(notes: "Sequence[Note]") -> str:
    first, rows = notes[0], ", ".join(f"{note.row} ({note.move})" for note in notes)
    return f"  {first.column}: {first.text}: rows {rows}" if notes[1:] else f"  {first}"
