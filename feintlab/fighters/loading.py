"""Fighters from a built-in name, a fighter file, a frame-data table, or clips."""

import logging
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tomlkit

from feintlab.animation.errors import AnimationError
from feintlab.assets.paths import FIGHTERS, RULES, bundled
from feintlab.clips.library import Library
from feintlab.errors import InputError, as_input_error
from feintlab.fighters import merge, source_files
from feintlab.fighters.derive import overlaid
from feintlab.fighters.from_numbers import tables_of, with_given_moves
from feintlab.fighters.proposals import proposer
from feintlab.fighters.reach import with_reach
from feintlab.fighters.roster import Roster, library_of
from feintlab.fighters.rules_file import changes_in, load_rules, rules_inputs, with_changes
from feintlab.fighters.sheet import (
    BORROWED,
    BOXER,
    PATH_KEYS,
    VERSION,
    AttackTable,
    Document,
    Sheet,
    is_built_in,
    is_table,
    moves_of,
    with_absolute_paths,
    with_relative_paths,
)
from feintlab.fighters.tables import Table, read_table
from feintlab.fighters.tables.notes import Note
from feintlab.fighters.written import WrittenFile
from feintlab.files.documents import checked, read_text, read_toml
from feintlab.files.output import check_replaceable, write_files
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.ring import equipped
from feintlab.strategy.fight.rules import Rules

_BLANK_ADVICE = """\
# No strike was found. For each clip that is an attack, uncomment its table, and give the limb
# (left_hand, right_hand, left_foot or right_foot) and the second at which it lands.
"""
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


def load_table(
    path: str | Path,
    *,
    rules: Rules | str | Path | None = None,
    moves: str | Sequence[str] | None = None,
) -> LoadedTable:
    """The fighter of a CSV file, with notes on every row left out and every cell not taken as is.

    `moves` chooses rows by name, by a pattern like `FLK.*`, or as `plain` (the default) or `all`.
    """
    table, file = read_table(path, rules=load_rules(rules), moves=moves), Path(path).resolve()
    head = {"name": file.stem, "source": str(file if is_table(file) else file.with_suffix(".csv"))}
    sheet = checked(Sheet, head | tables_of(table.fighter), path)
    return LoadedTable(moves_of(sheet, path), sheet, (file, *rules_inputs(rules)), table=table)


def load_fighter(
    spec: str | Path | LoadedFighter = BOXER,
    *,
    rules: Rules | str | Path | None = None,
    character: Path | str | None = None,
    moves: str | Sequence[str] | None = None,
) -> LoadedFighter:
    """`spec` is a built-in name, a fighter file, a table, or clips, worked out unaided.

    `moves` chooses the rows of a table.
    """
    if isinstance(spec, LoadedFighter):
        return spec
    rules = load_rules(rules, base=own_rules(spec))
    if moves and not is_table(spec):
        raise InputError(f"--moves chooses rows of a .csv table, which {spec} is not")
    path = Path(spec)
    if is_built_in(spec) or path.suffix.lower() != ".toml":
        return _derive(_head(spec, character, moves), {}, rules, spec)[0]
    document = _anchored(read_toml(path, VERSION), path)
    if character:
        document["character"] = str(Path(character).resolve())
    if merge.Fingerprint(document):
        return _as_written(document, rules, path)
    head = {key: document[key] for key in ("name", *PATH_KEYS) if key in document}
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

    A table states what each hit leaves behind, so in its fights damage alone knocks nobody down,
    unless the rules ask for that.
    """
    if moves and not (is_table(a) or is_table(b)):
        raise InputError("--moves chooses rows of a .csv table, and neither fighter is one")

    def loaded(spec: str | Path | LoadedFighter) -> LoadedFighter:
        if isinstance(spec, LoadedFighter):
            return _ready(spec, rules)
        rows = moves if is_table(spec) else None
        return _ready(load_fighter(spec, rules=rules, character=character, moves=rows), rules)

    first = loaded(a)
    second = first if b is None or b == a else loaded(b)
    has_table = is_table(first.sheet.source) or is_table(second.sheet.source)
    if has_table and "knockdown_damage" not in rules.model_fields_set:
        rules = rules.model_copy(update=_NO_KNOCKDOWNS)
    return first, second, rules


def _ready(fighter: LoadedFighter, rules: Rules) -> LoadedFighter:
    """With the reach, the moves and the timing that the rules call for."""
    moves = fighter.moves
    if rules.distance:
        with as_input_error(moves.name, InputError, AnimationError):
            moves = with_reach(moves, fighter.sheet, lambda: fighter.roster)
    moves = equipped(moves, rules)
    return fighter if moves == fighter.moves else replace(fighter, moves=moves)


def write_fighter(
    source: str | Path,
    output: str | Path,
    *,
    character: Path | str | None = None,
    keep_timing: bool = False,
    moves: str | Sequence[str] | None = None,
    rules: Rules | str | Path | None = None,
    force: bool = False,
) -> LoadedFighter | None:
    """Work a fighter out and write its file. Edits in the file are kept; `force` starts afresh.

    Clips in which no strike is found give None, and a file in which to describe their strikes.
    """
    output = Path(output)
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: a fighter file ends in .toml")
    check_replaceable([output], force=True, inputs=rules_inputs(rules))
    old = read_toml(output, VERSION) if output.exists() and not force else {}
    if old and not {merge.RECORD, "attacks", "source"} & old.keys():
        raise InputError(f"{output}: is not a fighter file; choose another name, or use --force")
    head = _head(source, character, moves) | ({"timing": "clip"} if keep_timing else {})
    document = _anchored(old, output) if old else {}
    if "name" in old:
        del head["name"]
    chosen = load_rules(rules, base=own_rules(source))
    rules = chosen if rules else _rules_of(document, chosen, output)
    clips = None
    if not old and (sheet := checked(Sheet, head, source)).has_own_clips:
        clips = library_of(sheet)
        shown = [entry for entry in clips.entries if entry.rig.body]
        if shown and not any(entry.strikes for entry in shown):
            _write_blank(head, clips, output)
            return None
    blamed = output if old else source
    fighter, proposed, final = _derive(head, document | head, rules, blamed, clips)
    record = {
        "rules": changes_in(rules),
        "sources": source_files.digests_of(fighter.sheet, fighter.clips),
    }
    final = with_relative_paths(final, output)
    text = merge.merged_text(read_text(output) if old else "", proposed, final, record)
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
    return {"name": file.stem} | with_absolute_paths(document, file)


def _rules_of(document: Document, rules: Rules, file: Path) -> Rules:
    """The rules that the file was worked out under, but for those that `rules` change."""
    return with_changes(
        with_changes(rules, merge.recorded(document, "rules"), file), changes_in(rules), file
    )


def _as_written(document: Document, rules: Rules, file: Path) -> LoadedFighter:
    """The fighter of a file that feintlab wrote: its moves and no others, with its numbers."""
    written = WrittenFile(document, file)
    sheet, digests = written.sheet(), merge.recorded(document, "sources")
    inputs = (file, *source_files.files_of(sheet, digests))
    clips = table = None
    with as_input_error(file, InputError, AnimationError):
        changed = source_files.changed_files(sheet, digests)
        if changed:
            log.warning(
                "%s has changed since %s was written. The file's frame data is played; to work "
                "it out again, run `feintlab fighter %s -o %s`",
                ", ".join(path.name for path in changed), file, sheet.source, file,
            )  # fmt: skip
        repointed = written.repointed()
        may_be_stale = changed or repointed or not digests
        is_at_hand = sheet.has_own_clips and Path(str(sheet.source)).exists()
        if (may_be_stale and is_at_hand) or (repointed and sheet.source == BOXER):
            clips = library_of(sheet)
            written.follow(source_files.moved_strikes(sheet, clips, digests, repointed))
    rules = _rules_of(document, rules, file)
    if written.missing():
        sheet = written.sheet()
        with as_input_error(file, InputError, AnimationError):
            if sheet.has_own_clips or sheet.source == BOXER:
                clips = clips or library_of(sheet)
            propose, _, table = proposer(sheet, rules, clips)
            proposed = propose(sheet)
            if unlisted := proposed["attacks"].keys() - sheet.attacks.keys():
                left_out = dict.fromkeys(unlisted, AttackTable(use=False))
                proposed = propose(sheet.model_copy(update={"attacks": sheet.attacks | left_out}))
        written.fill(with_given_moves(proposed, sheet, rules))
    elif is_table(sheet.source) and digests and not changed and inputs[1:]:
        table = read_table(inputs[1], rules=rules, moves=sheet.moves)  # For its notes.
    sheet = checked(Sheet, written.document, file)
    inputs += clips.paths if clips else ()
    return LoadedFighter(moves_of(sheet, file), sheet, tuple(dict.fromkeys(inputs)), table, clips)


def _write_blank(head: Document, clips: Library, output: Path) -> None:
    """A file for clips in which no strike was found, with a table to fill in for each."""
    tables = (
        tomlkit.dumps({"attacks": {e.name: {"clip": e.name, "limb": "right_hand"}}})
        + f"contact_s = ?  # from 0 to {e.clip.duration_s:.2f}"
        for e in clips.entries
        if e.rig.body
    )
    keys = tomlkit.dumps({"version": VERSION} | with_relative_paths(head, output))
    text = "\n\n".join(textwrap.indent(table, "# ") for table in tables)
    content = f"{merge.HEADER}{keys}\n{_BLANK_ADVICE}\n{text}\n".encode()
    write_files({output.resolve(): content}, force=True, inputs=clips.paths)
    log.warning("no strike was found; give each attack's limb and contact_s in %s", output)


def _derive(
    head: Document,
    document: Document,
    rules: Rules,
    blamed: str | Path,
    clips: Library | None = None,
) -> tuple[LoadedFighter, Document, Document]:
    """The fighter, the values that feintlab proposes, and those with the user's edits on top."""
    edits = {"version": VERSION} | head | merge.edits_in(document)
    given = _given(edits, document, blamed)
    if given.has_own_clips or given.source == BOXER:
        clips = clips or library_of(given)
    propose, inputs, table = proposer(given, rules, clips)
    with as_input_error(blamed, InputError, AnimationError):
        proposed = propose(given)
        if deleted := merge.deleted_moves(document, proposed):
            edits = overlaid(edits, deleted)
            given = _given(edits, document, blamed)
            proposed = propose(given)
    proposed = with_given_moves(proposed, given, rules)
    top = {key: value for key, value in edits.items() if not isinstance(value, dict)}
    final = overlaid(top | proposed, edits)
    sheet = checked(Sheet, final, blamed)
    shown = {**{n: t.clip for n, t in sheet.defences.items() if t.use}, **dict(sheet.poses)}
    if sheet.has_own_clips and (idle := sheet.poses.idle) and not idle.startswith(BORROWED):
        log.info("%s's idle is %r", sheet.name, idle)
    if lent := [name for name, clip in shown.items() if clip and clip.startswith(BORROWED)]:
        log.info("%s borrows the boxer's %s", sheet.name, ", ".join(lent))
    return LoadedFighter(moves_of(sheet, blamed), sheet, inputs, table, clips), proposed, final


def _given(edits: Document, document: Document, blamed: str | Path) -> Sheet:
    """The edits, with an empty table for each other attack that the file has in use."""
    given = checked(Sheet, edits, blamed)
    tables = document.get("attacks", {})
    in_use = {name: AttackTable() for name, table in tables.items() if table.get("use", True)}
    return given.model_copy(update={"attacks": in_use | given.attacks})
