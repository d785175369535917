"""Fighters from a built-in name, a fighter file, a clip or a folder of clips."""

import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from animation.errors import AnimationError
from feintlab.errors import InputError, blaming
from feintlab.fighter import merge
from feintlab.fighter.derive import Document, overlaid, worked_out
from feintlab.fighter.roster import BOXER, Roster, library_of
from feintlab.fighter.sheet import (
    BORROWED,
    VERSION,
    AttackTable,
    DefenceTable,
    FeintTable,
    Sheet,
    moves_of,
)
from feintlab.output import write_files
from feintlab.user_files import checked, read_text, read_toml
from strategy.fight.moves import Fighter
from strategy.fight.rules import Rules

_PATH_KEYS = ("source", "character")

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class LoadedFighter:
    """`sheet` says which clip shows each of `moves`. `inputs` are the files that were read."""

    moves: Fighter
    sheet: Sheet
    inputs: tuple[Path, ...]

    @property
    def origin(self) -> dict[str, Any]:
        """What a replay stores so that the fighter can be shown again."""
        return self.sheet.model_dump(mode="json", exclude_defaults=True)


def load_fighter(
    spec: str | Path = BOXER, *, rules: Rules | None = None, character: Path | str | None = None
) -> LoadedFighter:
    """`spec` is `boxer`, a fighter file, or clips, whose moves are then worked out unaided."""
    rules, path = rules or Rules(), Path(spec)
    if path.suffix.lower() != ".toml":
        return _derive(_head(spec, character), {}, rules, spec)[0]
    document = _anchored(read_toml(path, VERSION), path)
    if character:
        document["character"] = str(Path(character).resolve())
    sheet = checked(Sheet, {k: v for k, v in document.items() if k != merge.RECORD}, path)
    if merge.RECORD in document and _is_complete(sheet):
        return LoadedFighter(moves_of(sheet, path), sheet, (path,))
    head = {key: document[key] for key in ("name", *_PATH_KEYS) if key in document}
    fighter = _derive(head, document, rules, path)[0]
    return LoadedFighter(fighter.moves, fighter.sheet, (path, *fighter.inputs))


def write_fighter(
    source: str | Path,
    output: str | Path,
    *,
    character: Path | str | None = None,
    keep_timing: bool = False,
    rules: Rules | None = None,
    force: bool = False,
) -> LoadedFighter:
    """Work a fighter out and write its file. Edits in the file are kept; `force` starts afresh."""
    output = Path(output)
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: a fighter file ends in .toml")
    old = read_toml(output, VERSION) if output.exists() and not force else {}
    if old and not {merge.RECORD, "attacks", "source"} & old.keys():
        raise InputError(f"{output}: is not a fighter file; choose another name, or use --force")
    head = _head(source, character) | ({"timing": "clip"} if keep_timing else {})
    document = _anchored(old, output) if old else {}
    if "name" in old:
        del head["name"]
    fighter, proposed, final = _derive(
        head, document | head, rules or Rules(), output if old else source
    )
    for key in _PATH_KEYS:
        if final.get(key, BOXER) != BOXER:
            with suppress(ValueError):  # on another drive
                final[key] = Path(os.path.relpath(final[key], output.resolve().parent)).as_posix()
                final[key] = f"./{BOXER}" if final[key] == BOXER else final[key]
    text = merge.merged_text(read_text(output) if old else "", proposed, final)
    write_files({output: text.encode()}, force=True, inputs=fighter.inputs)
    return fighter


def _head(source: str | Path, character: Path | str | None) -> Document:
    if source == BOXER:
        return {"name": BOXER, "source": BOXER}
    if not Path(source).exists():
        raise InputError(f"{source}: no such file or folder; the built-in fighter is `{BOXER}`")
    path = Path(source).resolve()
    head = {"name": (path.name if path.is_dir() else path.stem) or "fighter", "source": str(path)}
    return head | ({"character": str(Path(character).resolve())} if character else {})


def _anchored(document: Document, file: Path) -> Document:
    """With a name, and with its paths, which count from the file's folder, made absolute."""
    paths = {
        key: str((file.parent / document[key]).resolve())
        for key in _PATH_KEYS
        if isinstance(document.get(key), str) and document[key] != BOXER
    }
    return {"name": file.stem} | document | paths


def _is_complete(sheet: Sheet) -> bool:
    tables: list[AttackTable | FeintTable | DefenceTable]
    tables = [*sheet.attacks.values(), *sheet.feints.values(), *sheet.defences.values()]
    leading: list[AttackTable | FeintTable] = [*sheet.attacks.values(), *sheet.feints.values()]
    named = {name for table in leading for name in (*table.cannot_lead_to, *table.bridge_ticks)}
    named |= {feint.attack for feint in sheet.feints.values()}
    filled = all(None not in dict(table).values() for table in tables if table.use)
    return filled and named <= sheet.attacks.keys()


def _derive(
    head: Document, document: Document, rules: Rules, blamed: str | Path
) -> tuple[LoadedFighter, Document, Document]:
    """The fighter, the values that feintlab proposes, and those with the user's edits on top."""
    edits = {"version": VERSION} | head | merge.edits_in(document)
    given = checked(Sheet, edits, blamed)
    library = library_of(given)
    roster = Roster(library, given.stance)
    with blaming(blamed, InputError, AnimationError):
        proposed = worked_out(roster, given, rules)
        if deleted := merge.deleted_moves(document, proposed):
            edits = overlaid(edits, deleted)
            proposed = worked_out(roster, checked(Sheet, edits, blamed), rules)
    top = {key: value for key, value in edits.items() if not isinstance(value, dict)}
    final = overlaid(top | proposed, edits)
    sheet = checked(Sheet, final, blamed)
    clips = {**{n: t.clip for n, t in sheet.defences.items() if t.use}, **dict(sheet.poses)}
    if lent := [name for name, clip in clips.items() if clip and clip.startswith(BORROWED)]:
        log.info("%s borrows the boxer's %s", sheet.name, ", ".join(lent))
    return LoadedFighter(moves_of(sheet, blamed), sheet, library.paths), proposed, final
