"""The account of what became of a table's rows and cells."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["left out", "simplified", "assumed"]


@dataclass(frozen=True)
class Note:
    """`row` is numbered as in a spreadsheet. It is None for a note on the whole table."""

    kind: Kind
    row: int | None
    move: str
    column: str
    text: str

    def __str__(self) -> str:
        row = f"row {self.row} ({self.move}), " if self.row else ""
        return f"{row}{self.column}: {self.text}"
