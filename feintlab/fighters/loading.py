"""Fighters from a built-in name, a fighter file, a frame-data table, or clips."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from feintlab.animation.errors import AnimationError
from feintlab.assets.paths import FIGHTERS, RULES, bundled
from feintlab.clips.arms import Arms
from feintlab.clips.library import Library
from feintlab.errors import InputError, as_input_error
from feintlab.fighters import merge
from feintlab.fighters.from_recipe import is_recipe, recipe_as_fighter
from feintlab.fighters.loaded import LoadedFighter, LoadedTable
from feintlab.fighters.renumbered import edited_strikes
from feintlab.fighters.roster import Roster, library_of, with_named_clips
from feintlab.fighters.rules_file import load_rules, rules_inputs
from feintlab.fighters.sheet import (
    BORROWED,
    BOXER,
    PATH_KEYS,
    VERSION,
    AttackTable,
    Document,
    Sheet,
    file_and_sheet,
    is_built_in,
    is_table,
    moves_of,
    overlaid,
    with_absolute_paths,
)
from feintlab.fighters.tables import read_table
from feintlab.fighters.tables.fight_rules import table_rules
from feintlab.fighters.working_out.from_numbers import tables_of, with_given_moves
from feintlab.fighters.working_out.proposals import proposer
from feintlab.fighters.working_out.reach import with_reach
from feintlab.fighters.written import as_written
from feintlab.files.documents import checked, read_toml
from feintlab.strategy.fight.ring import equipped
from feintlab.strategy.fight.rules import Rules

log = logging.getLogger(__name__)


def load_table(
    path: str | Path,
    *,
    rules: Rules | str | Path | None = None,
    moves: str | Sequence[str] | None = None,
) -> LoadedTable:
    """The fighter of a table, with notes on every row left out and every cell not taken as is.

    `moves` chooses rows by name, by a pattern like `FLK.*`, or as `plain` (the default) or `all`.
    """
    file, part = file_and_sheet(path)
    table, file = read_table(file, rules=load_rules(rules), moves=moves, sheet=part), file.resolve()
    source = str(file if is_table(file) else file.with_suffix(".csv"))
    head = {"name": table.fighter.name, "source": source, "sheet": part}
    sheet = checked(Sheet, head | tables_of(table.fighter), path)
    return LoadedTable(moves_of(sheet, path), sheet, (file, *rules_inputs(rules)), table=table)


def load_fighter(
    spec: str | Path | LoadedFighter = BOXER,
    *,
    rules: Rules | str | Path | None = None,
    character: Path | str | None = None,
    weapon: Path | str | None = None,
    shield: Path | str | None = None,
    moves: str | Sequence[str] | None = None,
) -> LoadedFighter:
    """`spec` is a built-in name, a fighter file, a table, or clips, worked out unaided.

    `moves` chooses the rows of a table. `weapon` and `shield` are names or mesh files.
    """
    if isinstance(spec, LoadedFighter):
        return spec
    rules = load_rules(rules, base=own_rules(spec))
    if moves and not is_table(spec):
        raise InputError(f"--moves chooses rows of a table, which {spec} is not")
    path, held = Path(spec), Arms(weapon, shield).keys
    if is_built_in(spec) or path.suffix.lower() != ".toml":
        return derived(head_of(spec, character, moves) | held, {}, rules, spec)[0]
    document = fighter_document(path) | held
    if character:
        document["character"] = str(Path(character).resolve())
    if merge.Fingerprint(document):
        return as_written(document, rules, path)
    head = {key: document[key] for key in ("name", *PATH_KEYS) if key in document}
    fighter = derived(head, document, rules, path)[0]
    return replace(fighter, inputs=(path, *fighter.inputs))


def fighter_from(
    clips: Library, paths: Sequence[Path | str], character: Path | str | None
) -> LoadedFighter:
    """The fighter that `clips` make, which were read from `paths`."""
    head = head_of(paths[0], character, None) | ({"name": "fighter"} if paths[1:] else {})
    return derived(head | clips.arms.keys, {}, Rules(), ", ".join(map(str, paths)), clips)[0]


def load_sides(
    a: str | Path | LoadedFighter,
    b: str | Path | LoadedFighter | None,
    *,
    rules: Rules,
    character: Path | str | None = None,
    moves: str | Sequence[str] | None = None,
) -> tuple[LoadedFighter, LoadedFighter, Rules]:
    """Both sides of a fight, and the rules that it is fought under. `b` is `a` by default.

    A table brings rules of its own, and one that states no health gets its opponent's.
    """
    if moves and not (is_table(a) or is_table(b)):
        raise InputError("--moves chooses rows of a table, and neither fighter is one")

    def loaded(spec: str | Path | LoadedFighter) -> LoadedFighter:
        rows = moves if is_table(spec) else None
        return load_fighter(spec, rules=rules, character=character, moves=rows)

    first = loaded(a)
    sides = [first] if b is None or b == a else _with_even_health(first, loaded(b))
    if tables := [side.moves for side in sides if is_table(side.sheet.source)]:
        rules = table_rules(rules, *tables)
    sides = [_ready(side, rules) for side in sides]
    return sides[0], sides[-1], rules


def _with_even_health(*sides: LoadedFighter) -> list[LoadedFighter]:
    """Health that nobody stated is the opponent's, or the greater of two such."""

    def is_assumed(side: LoadedFighter) -> bool:
        table = side.table
        return bool(table and not table.states_health and side.moves.health == table.fighter.health)

    stated = [side for side in sides if not is_assumed(side)]
    health = {"health": max(side.moves.health for side in stated or sides)}
    return [
        replace(side, moves=side.moves.model_copy(update=health)) if is_assumed(side) else side
        for side in sides
    ]


def _ready(fighter: LoadedFighter, rules: Rules) -> LoadedFighter:
    """With the reach, the moves and the timing that the rules call for."""
    moves = fighter.moves
    if rules.distance:
        with as_input_error(moves.name, InputError, AnimationError):
            moves = with_reach(moves, fighter.sheet, rules, lambda: fighter.roster)
    moves = equipped(moves, rules)
    return fighter if moves == fighter.moves else replace(fighter, moves=moves)


def own_rules(
    a: str | Path | LoadedFighter, b: str | Path | LoadedFighter | None = None
) -> str | None:
    """The name of the rules that a built-in fighter brings when it meets itself, if it has any."""
    first, second = _source(a), _source(b or a)
    return next((name for name in bundled(RULES) if name == first == second), None)


def is_from_clips(fighter: str | Path | LoadedFighter) -> bool:
    """Whether its moves are worked out from clips, as the boxer's are."""
    source = fighter.sheet.source if isinstance(fighter, LoadedFighter) else _source(fighter)
    return source == BOXER or not (source is None or is_built_in(source) or is_table(source))


def _source(fighter: str | Path | LoadedFighter) -> object:
    """A fighter file that was made from a built-in fighter keeps that one's rules."""
    if not isinstance(fighter, str | Path):
        return fighter.built_in
    if Path(fighter).suffix.lower() == ".toml":
        return fighter_document(Path(fighter)).get("source")
    return fighter


def head_of(
    source: str | Path, character: Path | str | None, moves: str | Sequence[str] | None
) -> Document:
    if is_built_in(source):
        return {"name": source, "source": source}
    file, part = file_and_sheet(source)
    if not file.exists():
        names = ", ".join([BOXER, *bundled(FIGHTERS)])
        raise InputError(f"{source}: no such file or folder; the built-in fighters are {names}")
    path = file.resolve()
    head: Document = {
        "name": part or (path.name if path.is_dir() else path.stem) or "fighter",
        "source": str(path),
    }
    if part:
        head["sheet"] = part
    if moves:
        head["moves"] = moves if isinstance(moves, str) else list(moves)
    return head | ({"character": str(Path(character).resolve())} if character else {})


def fighter_document(file: Path) -> Document:
    return recipe_as_fighter(file) if is_recipe(file) else anchored(read_toml(file, VERSION), file)


def anchored(document: Document, file: Path) -> Document:
    """With a name, and with its paths, which count from the file's folder, made absolute."""
    return {"name": file.stem} | with_absolute_paths(document, file)


def derived(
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
        if kept := edited_strikes(document, edits, Roster(clips, given.stance), given):
            edits = overlaid({"attacks": kept}, edits)
            given = _given(edits, document, blamed)
            clips = with_named_clips(clips, given)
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
