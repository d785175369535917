"""A fighter that has been read: its numbers, its sheet and its clips."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from feintlab.assets.paths import FIGHTERS, bundled
from feintlab.clips.library import Library
from feintlab.fighters import source_files
from feintlab.fighters.roster import Roster, library_of
from feintlab.fighters.sheet import (
    Sheet,
    is_table,
)
from feintlab.fighters.tables import Table
from feintlab.fighters.tables.notes import Note
from feintlab.strategy.fight.moves import Fighter


@dataclass(frozen=True, eq=False)
class LoadedFighter:
    """`sheet` says which clip shows each of `moves`. `inputs` are the files that were read.

    A fighter from a frame-data table has that `table`, with its notes. One that was worked out
    from clips keeps them as `clips`, so that no later step reads them again.
    """

    moves: Fighter
    sheet: Sheet
    inputs: tuple[Path, ...]
    table: Table | None = None
    clips: Library | None = None

    @cached_property
    def roster(self) -> Roster:
        """The clips that show it, which are read now if they have not been."""
        return Roster(self.clips or library_of(self.sheet), self.sheet.stance)

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the files of its source, to tell later whether they have changed."""
        return source_files.digests_of(self.sheet, self.inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process needs the numbers, and can read the clips if it wants them."""
        return LoadedFighter, (self.moves, self.sheet, self.inputs, self.table)

    @property
    def built_in(self) -> str | None:
        """The name of the bundled fighter file that it is, or was made from."""
        return self.sheet.source if self.sheet.source in bundled(FIGHTERS) else None

    @property
    def origin(self) -> dict[str, Any]:
        """What a replay stores so that the fighter can be shown again. Only clips need a path."""
        sheet = self.sheet
        if is_table(sheet.source):
            sheet = sheet.model_copy(update={"source": Path(str(sheet.source)).name})
        unused = set() if sheet.has_own_clips else {"character"}
        return sheet.model_dump(mode="json", exclude_defaults=True, exclude=unused)


@dataclass(frozen=True, eq=False)
class LoadedTable(LoadedFighter):
    """A frame-data table, which can stand wherever a fighter can."""

    table: Table = field(kw_only=True)

    @property
    def fighter(self) -> Fighter:
        return self.moves

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.table.notes

    @property
    def summary(self) -> str:
        return self.table.summary
