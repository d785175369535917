"""Keeping edits with their strikes, when a clip's strikes are no longer those that a file lists."""

from collections import defaultdict

from feintlab.fighters.merge import Fingerprint, recorded
from feintlab.fighters.roster import Roster
from feintlab.fighters.sheet import STRIKE_KEYS, Document, Sheet
from feintlab.fighters.source_files import changed_files
from feintlab.fighters.working_out.choose import found_attacks

_CHAIN_KEYS = ("cannot_lead_to", "bridge_ticks")


def edited_strikes(document: Document, edits: Document, roster: Roster, given: Sheet) -> Document:
    """Attack tables that keep the file's own strikes, in each such clip that the user edited.

    Going by the new names, an edit would be left without a strike, or pass to another one.
    The times are kept only while the clip is the one that they were measured in.
    """
    fingerprint = Fingerprint(document)
    if not (fingerprint and (edited := _attacks_named_in(edits))):
        return {}
    listed, found = _by_clip(document.get("attacks", {})), _by_clip(found_attacks(roster))
    found_names = {name for tables in found.values() for name in tables}
    changed = changed_files(given, recorded(document, "sources"))
    replaced = {entry.name for entry in roster.library.entries if entry.path in changed}
    kept: Document = {}
    for clip, tables in listed.items():
        ours = {name: t for name, t in tables.items() if fingerprint.has_move("attacks", name)}
        lost = ours.keys() - found_names
        gained = {name for name in found[clip] if not fingerprint.has_move("attacks", name)}
        if ours.keys() & edited and (lost or gained):
            kept |= {name: {"use": False} for name in gained}
            keys = ("use", "clip") if clip in replaced else ("use", "clip", *STRIKE_KEYS)
            kept |= {name: {k: t[k] for k in keys if k in t} for name, t in ours.items()}
    return kept


def _by_clip(attacks: Document) -> defaultdict[str, Document]:
    clips: defaultdict[str, Document] = defaultdict(dict)
    for name, table in attacks.items():
        if "clip" in table:
            clips[table["clip"]][name] = table
    return clips


def _attacks_named_in(edits: Document) -> set[str]:
    tables = [*edits.get("attacks", {}).values(), *edits.get("feints", {}).values()]
    chained = {name for table in tables for key in _CHAIN_KEYS for name in table.get(key, ())}
    return {*edits.get("attacks", {}), *chained, *(t["attack"] for t in tables if "attack" in t)}
