"""The account of what became of a table's rows and cells."""

from dataclasses import dataclass
from typing import Literal

from feintlab.fighters.tables.cells import is_blank
from feintlab.fighters.tables.columns import title
from feintlab.fighters.tables.grid import Grid, Row

Kind = Literal["left out", "simplified", "assumed", "not used"]

CANNOT_USE, NO_COLUMN = "cannot use", "no such column"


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


class RowNotes:
    """The base of what reads a row, and gathers `notes` as it does."""

    def __init__(self, row: Row, grid: Grid) -> None:
        self.row, self.columns, self.grid = row, row.columns, grid
        self.notes: list[Note] = []

    def note(self, kind: Kind, role: str, text: str) -> None:
        self.notes.append(Note(kind, self.row.number, self.row["move"], self.heading(role), text))

    def replace_note(self, role: str, text: str) -> None:
        self.notes = [note for note in self.notes if note.column != self.heading(role)]
        self.note("simplified", role, text)

    def fault(self, role: str) -> str:
        if role not in self.columns:
            return NO_COLUMN
        cell = self.row[role]
        return "blank" if is_blank(cell) else f"{CANNOT_USE} {cell!r:.40}"

    def heading(self, role: str) -> str:
        role = "move" if role == "command" and role not in self.columns else role
        return self.columns[role].heading if role in self.columns else title(role)

    def place(self, role: str) -> str:
        return f"row {self.row.number} ({self.row['move']}), {self.heading(role)}"
