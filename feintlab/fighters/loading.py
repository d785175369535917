"""Fighters from a built-in name, a fighter file, a frame-data table, or clips."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from feintlab.animation.errors import AnimationError
from feintlab.assets.paths import FIGHTERS, RULES, bundled
from feintlab.clips.library import Library
from feintlab.errors import InputError, as_input_error
from feintlab.fighters import merge
from feintlab.fighters.derive import overlaid, worked_out
from feintlab.fighters.from_numbers import defaults_for, tables_of, with_given_moves
from feintlab.fighters.roster import Roster, library_of
from feintlab.fighters.rules_file import load_rules
from feintlab.fighters.sheet import (
    BORROWED,
    BOXER,
    VERSION,
    AttackTable,
    DefenceTable,
    Document,
    FeintTable,
    Sheet,
    is_built_in,
    is_table,
    moves_of,
)
from feintlab.fighters.tables import Table, load_table
from feintlab.files.documents import checked, read_text, read_toml
from feintlab.files.output import check_replaceable, write_files
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules

_PATH_KEYS = ("source", "character")
_NO_KNOCKDOWNS = {"knockdown_damage": 1e9}

log = logging.getLogger(__name__)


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

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process needs the numbers, and can read the clips if it wants them."""
        return LoadedFighter, (self.moves, self.sheet, self.inputs, self.table)

    @property
    def built_in(self) -> str | None:
        """The name of the bundled fighter file that it is, or was made from."""
        return self.sheet.source if self.sheet.source in bundled(FIGHTERS) else None

    @property
    def origin(self) -> dict[str, Any]:
        """What a replay stores so that the fighter can be shown again."""
        return self.sheet.model_dump(mode="json", exclude_defaults=True)


def load_fighter(
    spec: str | Path = BOXER,
    *,
    rules: Rules | None = None,
    character: Path | str | None = None,
    moves: str | Sequence[str] | None = None,
) -> LoadedFighter:
    """`spec` is a built-in name, a fighter file, a table, or clips, worked out unaided.

    `moves` chooses the rows of a table.
    """
    rules = rules or load_rules(base=own_rules(spec))
    if moves and not is_table(spec):
        raise InputError(f"--moves chooses rows of a .csv table, which {spec} is not")
    path = Path(spec)
    if is_built_in(spec) or path.suffix.lower() != ".toml":
        return _derive(_head(spec, character, moves), {}, rules, spec)[0]
    document = _anchored(read_toml(path, VERSION), path)
    if character:
        document["character"] = str(Path(character).resolve())
    sheet = checked(Sheet, {k: v for k, v in document.items() if k != merge.RECORD}, path)
    if merge.RECORD in document and _is_complete(sheet):
        return LoadedFighter(moves_of(sheet, path), sheet, (path,))
    head = {key: document[key] for key in ("name", *_PATH_KEYS) if key in document}
    fighter = _derive(head, document, rules, path)[0]
    return replace(fighter, inputs=(path, *fighter.inputs))


def fighter_from(
    clips: Library, paths: Sequence[Path | str], character: Path | str | None
) -> LoadedFighter:
    """The fighter that `clips` make, which were read from `paths`."""
    head = _head(paths[0], character, None) | ({"name": "fighter"} if paths[1:] else {})
    return _derive(head, {}, Rules(), ", ".join(map(str, paths)), clips)[0]


def load_sides(
    a: str | Path | LoadedFighter,
    b: str | Path | LoadedFighter | None,
    *,
    rules: Rules,
    character: Path | str | None = None,
    moves: str | Sequence[str] | None = None,
) -> tuple[LoadedFighter, LoadedFighter, Rules]:
    """Both sides of a fight, and the rules that it is fought under. `b` is `a` by default.

    A table states what each hit leaves behind, so in its fights damage alone knocks nobody down.
    """
    if moves and not (is_table(a) or is_table(b)):
        raise InputError("--moves chooses rows of a .csv table, and neither fighter is one")

    def loaded(spec: str | Path | LoadedFighter) -> LoadedFighter:
        if isinstance(spec, LoadedFighter):
            return spec
        rows = moves if is_table(spec) else None
        return load_fighter(spec, rules=rules, character=character, moves=rows)

    first = loaded(a)
    second = first if b is None or b == a else loaded(b)
    has_table = is_table(first.sheet.source) or is_table(second.sheet.source)
    return first, second, rules.model_copy(update=_NO_KNOCKDOWNS) if has_table else rules


def write_fighter(
    source: str | Path,
    output: str | Path,
    *,
    character: Path | str | None = None,
    keep_timing: bool = False,
    moves: str | Sequence[str] | None = None,
    rules: Rules | None = None,
    force: bool = False,
) -> LoadedFighter:
    """Work a fighter out and write its file. Edits in the file are kept; `force` starts afresh."""
    output = Path(output)
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: a fighter file ends in .toml")
    check_replaceable([output], force=True)
    old = read_toml(output, VERSION) if output.exists() and not force else {}
    if old and not {merge.RECORD, "attacks", "source"} & old.keys():
        raise InputError(f"{output}: is not a fighter file; choose another name, or use --force")
    head = _head(source, character, moves) | ({"timing": "clip"} if keep_timing else {})
    document = _anchored(old, output) if old else {}
    if "name" in old:
        del head["name"]
    fighter, proposed, final = _derive(
        head,
        document | head,
        rules or load_rules(base=own_rules(source)),
        output if old else source,
    )
    for key in _PATH_KEYS:
        if key in final and not is_built_in(final[key]):
            with suppress(ValueError):  # on another drive
                relative = Path(os.path.relpath(final[key], output.resolve().parent)).as_posix()
                final[key] = f"./{relative}" if is_built_in(relative) else relative
    text = merge.merged_text(read_text(output) if old else "", proposed, final)
    write_files({output.resolve(): text.encode()}, force=True, inputs=fighter.inputs)
    return fighter


def own_rules(
    a: str | Path | LoadedFighter, b: str | Path | LoadedFighter | None = None
) -> str | None:
    """The name of the rules that a built-in fighter brings when it meets itself, if it has any."""
    first, second = _source(a), _source(b or a)
    return next((name for name in bundled(RULES) if name == first == second), None)


def _source(fighter: str | Path | LoadedFighter) -> object:
    """A fighter file that was made from a built-in fighter keeps that one's rules."""
    if not isinstance(fighter, str | Path):
        return fighter.built_in
    if Path(fighter).suffix.lower() == ".toml":
        return read_toml(Path(fighter), VERSION).get("source")
    return fighter


def _head(
    source: str | Path, character: Path | str | None, moves: str | Sequence[str] | None
) -> Document:
    if is_built_in(source):
        return {"name": source, "source": source}
    if not Path(source).exists():
        names = ", ".join([BOXER, *bundled(FIGHTERS)])
        raise InputError(f"{source}: no such file or folder; the built-in fighters are {names}")
    path = Path(source).resolve()
    head: Document = {
        "name": (path.name if path.is_dir() else path.stem) or "fighter",
        "source": str(path),
    }
    if moves:
        head["moves"] = moves if isinstance(moves, str) else list(moves)
    return head | ({"character": str(Path(character).resolve())} if character else {})


def _anchored(document: Document, file: Path) -> Document:
    """With a name, and with its paths, which count from the file's folder, made absolute."""
    paths = {
        key: str((file.parent / document[key]).resolve())
        for key in _PATH_KEYS
        if isinstance(document.get(key), str) and not is_built_in(document[key])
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
    head: Document,
    document: Document,
    rules: Rules,
    blamed: str | Path,
    clips: Library | None = None,
) -> tuple[LoadedFighter, Document, Document]:
    """The fighter, the values that feintlab proposes, and those with the user's edits on top."""
    edits = {"version": VERSION} | head | merge.edits_in(document)
    given = checked(Sheet, edits, blamed)
    if given.has_own_clips or given.source == BOXER:
        clips = clips or library_of(given)
    propose, inputs, table = _proposer(given, rules, clips)
    with as_input_error(blamed, InputError, AnimationError):
        proposed = propose(given)
        if deleted := merge.deleted_moves(document, proposed):
            edits = overlaid(edits, deleted)
            given = checked(Sheet, edits, blamed)
            proposed = propose(given)
    proposed = with_given_moves(proposed, given, rules)
    top = {key: value for key, value in edits.items() if not isinstance(value, dict)}
    final = overlaid(top | proposed, edits)
    sheet = checked(Sheet, final, blamed)
    shown = {**{n: t.clip for n, t in sheet.defences.items() if t.use}, **dict(sheet.poses)}
    if lent := [name for name, clip in shown.items() if clip and clip.startswith(BORROWED)]:
        log.info("%s borrows the boxer's %s", sheet.name, ", ".join(lent))
    return LoadedFighter(moves_of(sheet, blamed), sheet, inputs, table, clips), proposed, final


def _proposer(
    given: Sheet, rules: Rules, clips: Library | None
) -> tuple[Callable[[Sheet], Document], tuple[Path, ...], Table | None]:
    """What works out this kind of source, the files that it read, and the table if it is one."""
    if clips:
        roster = Roster(clips, given.stance)
        return lambda sheet: worked_out(roster, sheet, rules), clips.paths, None
    if given.source is None:
        return lambda sheet: defaults_for(sheet, rules), (), None
    if is_table(given.source):
        table = load_table(Path(given.source), rules=rules, moves=given.moves)
        log.info("%s: %s", Path(given.source).name, table.summary)
        return lambda _: tables_of(table.fighter), (Path(given.source),), table
    file = bundled(FIGHTERS)[given.source]
    own = {k: v for k, v in read_toml(file, VERSION).items() if k not in ("name", "source")}
    return lambda _: {group: {} for group in merge.MOVE_GROUPS} | own, (file,), None
