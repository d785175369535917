"""`fighter`: writing a fighter's file, or bringing it up to date."""

import logging
import textwrap
from collections.abc import Sequence
from pathlib import Path

import tomlkit

from feintlab.clips.arms import Arms
from feintlab.clips.library import Library
from feintlab.errors import InputError
from feintlab.fighters import merge
from feintlab.fighters.from_recipe import is_recipe, recipe_as_fighter
from feintlab.fighters.loaded import LoadedFighter
from feintlab.fighters.loading import anchored, derived, head_of, own_rules
from feintlab.fighters.roster import library_of
from feintlab.fighters.rules_file import changes_in, load_rules, rules_inputs
from feintlab.fighters.sheet import (
    VERSION,
    Document,
    Sheet,
    overlaid,
    with_relative_paths,
)
from feintlab.fighters.written import rules_of
from feintlab.files.documents import checked, read_text, read_toml
from feintlab.files.output import check_replaceable, write_files
from feintlab.strategy.fight.rules import Rules

_BLANK_ADVICE = """\
# No strike was found. For each clip that is an attack, uncomment its table, and give the limb
# (left_hand, right_hand, left_foot or right_foot) and the second at which it lands.
"""

log = logging.getLogger(__name__)


def write_fighter(
    source: str | Path,
    output: str | Path,
    *,
    character: Path | str | None = None,
    weapon: Path | str | None = None,
    shield: Path | str | None = None,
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
    edits = recipe_as_fighter(Path(source)) if is_recipe(source) else {}
    source = edits.pop("source", source)
    head = head_of(source, character, moves) | ({"timing": "clip"} if keep_timing else {})
    head |= Arms(weapon, shield).keys
    document = overlaid(anchored(old, output) if old else {}, edits)
    if "name" in old:
        head["name"] = old["name"]
    chosen = load_rules(rules, base=own_rules(source))
    rules = chosen if rules else rules_of(document, chosen, output)
    clips = None
    if not document and (sheet := checked(Sheet, head, source)).has_own_clips:
        clips = library_of(sheet)
        shown = [entry for entry in clips.entries if entry.rig.body]
        if shown and not any(entry.strikes for entry in shown):
            _write_blank(head, clips, output)
            return None
    blamed = output if old else source
    fighter, proposed, final = derived(head, document | head, rules, blamed, clips)
    record = {
        "rules": changes_in(rules),
        "sources": fighter.digests,
    }
    final = with_relative_paths(final, output)
    text = merge.merged_text(read_text(output) if old else "", proposed, final, record)
    write_files({output.resolve(): text.encode()}, force=True, inputs=fighter.inputs)
    return fighter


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
