"""Telling the user's edits to a fighter file from what feintlab wrote, and keeping them.

The file ends with a fingerprint: a short digest of each key and value as it was worked out. A value
whose digest is not there is the user's, and so is the absence of a table whose digest is.
"""

import base64
import hashlib
import json
import textwrap
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import tomlkit

from feintlab.fighters.sheet import Document

KeyPath = tuple[str, ...]

RECORD = "worked_out"
MOVE_GROUPS = ("attacks", "feints", "defences")
_DIGEST_LETTERS = 6
_NAMING_KEYS = ("attack", "style", "reveal_share")  # a table is not valid without them

_HEADER = """\
# A feintlab fighter. Change any value: your edits win, and `feintlab fighter` keeps them when it
# works the rest out again. Remove a line to have it worked out. A tick is 1/60 s.
"""
_RECORD_HEAD = f"""\
[{RECORD}]
# Leave this be. It tells your edits from the values that feintlab wrote.
fingerprint = """


def edits_in(document: Document) -> Document:
    """The user's part of a file."""
    digests = _digests(document)
    edits: Document = {}
    for path, value in _leaves(document):
        if _digest(path, value) not in digests:
            _table_at(edits, path[:-1])[path[-1]] = value
    for group in MOVE_GROUPS:
        for name, table in (
            edits.get(group, {}).items() if isinstance(edits.get(group), dict) else ()
        ):
            if isinstance(table, dict):
                table |= _naming(document[group][name])
    return edits


def deleted_moves(document: Document, proposed: Document) -> Document:
    """Edits that set `use = false` on each move whose table the user has removed."""
    digests = _digests(document)
    edits: Document = {}
    for group in MOVE_GROUPS:
        for name, table in proposed[group].items():
            if _digest((group, name), None) in digests and name not in document.get(group, {}):
                _table_at(edits, (group, name)).update(_naming(table), use=False)
    return edits


def merged_text(old_text: str, proposed: Document, final: Document) -> str:
    """The old file, comments and order kept, holding `final` and the fingerprint of `proposed`."""
    document = tomlkit.parse(old_text or _HEADER)
    _update(document, final, depth=0)
    digests = {_digest(path, value) for path, value in _leaves(proposed)}
    digests |= {_digest((group, name), None) for group in MOVE_GROUPS for name in proposed[group]}
    fingerprint = tomlkit.string(textwrap.fill("".join(sorted(digests)), 96), multiline=True)
    if isinstance(record := document.get(RECORD), MutableMapping):
        record["fingerprint"] = fingerprint
        return tomlkit.dumps(document)
    document.pop(RECORD, None)
    return f"{tomlkit.dumps(document).rstrip()}\n\n{_RECORD_HEAD}{fingerprint.as_string()}\n"


def _update(table: MutableMapping[str, Any], wanted: Mapping[str, Any], depth: int) -> None:
    for key in [key for key in table if key not in wanted and (depth or key != RECORD)]:
        del table[key]
    for key, value in wanted.items():
        if _is_table(key, value):
            if key not in table:
                table[key] = tomlkit.table(is_super_table=depth == 0 and key in MOVE_GROUPS)
            _update(table[key], value, depth + 1)
        elif key not in table or table[key] != value:
            inline = tomlkit.inline_table()
            inline.update(value if isinstance(value, Mapping) else {})
            table[key] = inline if isinstance(value, Mapping) else value


def _naming(table: Document) -> Document:
    return {key: value for key, value in table.items() if key in _NAMING_KEYS}


def _is_table(key: str, value: object) -> bool:
    return isinstance(value, Mapping) and key != "bridge_ticks"


def _leaves(table: Mapping[str, Any], path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    for key, value in table.items():
        if not path and key == RECORD:
            continue
        if _is_table(key, value) and len(path) < 2:
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), value


def _table_at(document: Document, path: KeyPath) -> Document:
    for key in path:
        document = document.setdefault(key, {})
    return document


def _digests(document: Document) -> set[str]:
    record = document.get(RECORD)
    text = "".join(str(record.get("fingerprint", "")).split()) if isinstance(record, dict) else ""
    return {text[at : at + _DIGEST_LETTERS] for at in range(0, len(text), _DIGEST_LETTERS)}


def _digest(path: KeyPath, value: object) -> str:
    text = json.dumps([path, value], sort_keys=True, default=str)
    return base64.b64encode(hashlib.sha256(text.encode()).digest())[:_DIGEST_LETTERS].decode()
