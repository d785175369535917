"""Options and printing that the commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from feintlab.cli.terminal import printable

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace files that feintlab did not write, or you edited.")
]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
CharacterOption = Annotated[
    Path | None, typer.Option(help="The skinned character that carries clips without a mesh.")
]
WeaponOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help="sword, greatsword, spear, axe, a mesh file, one of the character's own, or none.",
    ),
]
ShieldOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE", help="round, a mesh file, one of the character's own, or none."
    ),
]


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1, allow_nan=False))


def print_table(header: "Sequence[str]", rows: "Iterable[Sequence[object]]") -> None:
    """Cells are plain text: users' names are never read as markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for title in header:
        table.add_column(Text(printable(title)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)
