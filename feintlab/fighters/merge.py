"""Telling the user's edits to a fighter file from what feintlab wrote, and keeping them.

The file ends with a fingerprint: a short digest of each key and value as it was worked out. A value
whose digest is not there is the user's, and so is the absence of a table or key whose digest is.
Beside it stand the rules that it was worked out under, and digests of the files that it came from.
"""

import base64
import hashlib
import json
import re
import textwrap
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, cast

import tomlkit

from feintlab.fighters.sheet import Document

KeyPath = tuple[str, ...]

RECORD = "worked_out"
MOVE_GROUPS = ("attacks", "feints", "defences")
_DIGEST_LETTERS = 6
NAMING_KEYS = ("attack", "style", "reveal_share")  # a table is not valid without them

HEADER = """\
# A feintlab fighter. What is written here is what is played. Change any value: `feintlab fighter`
# keeps your edits when it works the rest out again. Remove a line to have it worked out.
# A tick is 1/60 s.
"""
_RECORD_HEAD = f"""\
[{RECORD}]
# Leave this be. It tells your edits from the values that feintlab wrote.
"""


class Fingerprint:
    """What feintlab wrote into a file."""

    def __init__(self, document: Document) -> None:
        record = document.get(RECORD)
        text = str(record.get("fingerprint", "")) if isinstance(record, dict) else ""
        self._digests = set(re.findall(f".{{{_DIGEST_LETTERS}}}", "".join(text.split())))

    def __bool__(self) -> bool:
        return bool(self._digests)

    def has_value(self, path: KeyPath, value: object) -> bool:
        return _digest(path, value) in self._digests

    def has_move(self, group: str, name: str) -> bool:
        return self.has_value((group, name), None)

    def has_key(self, path: KeyPath) -> bool:
        """For a move's key, whether any move of its group was given one."""
        return self.has_value(_key_of(path), None)


def recorded(document: Document, key: str) -> Document:
    """The record's `rules` or `sources`."""
    record = document.get(RECORD)
    found = record.get(key) if isinstance(record, dict) else None
    return found if isinstance(found, dict) else {}


def edits_in(document: Document) -> Document:
    """The user's part of a file."""
    fingerprint = Fingerprint(document)
    edits: Document = {}
    for path, value in _leaves(document):
        if not fingerprint.has_value(path, value):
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
    fingerprint = Fingerprint(document)
    edits: Document = {}
    for group in MOVE_GROUPS:
        for name, table in proposed[group].items():
            if fingerprint.has_move(group, name) and name not in document.get(group, {}):
                _table_at(edits, (group, name)).update(_naming(table), use=False)
    return edits


def merged_text(old_text: str, proposed: Document, final: Document, record: Document) -> str:
    """The old file, comments and order kept, holding `final`.

    Its record gets the fingerprint of `proposed`, and the tables of `record`.
    """
    document = tomlkit.parse(old_text or HEADER)
    _update(document, final, depth=0)
    if not isinstance(document.get(RECORD), MutableMapping):
        document.pop(RECORD, None)
        document = tomlkit.parse(f"{tomlkit.dumps(document).rstrip()}\n\n{_RECORD_HEAD}")
    digests = {_digest(path, value) for path, value in _leaves(proposed)}
    digests |= {_digest(_key_of(path), None) for path, _ in _leaves(proposed)}
    digests |= {_digest((group, name), None) for group in MOVE_GROUPS for name in proposed[group]}
    fingerprint = tomlkit.string(textwrap.fill("".join(sorted(digests)), 96), multiline=True)
    tables = {key: table for key, table in record.items() if table}
    _update(cast(Document, document[RECORD]), {"fingerprint": fingerprint, **tables}, depth=1)
    return tomlkit.dumps(document)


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
    return {key: value for key, value in table.items() if key in NAMING_KEYS}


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


def _key_of(path: KeyPath) -> KeyPath:
    return (path[0], "", path[2]) if len(path) == 3 else path


def _digest(path: KeyPath, value: object) -> str:
    text = json.dumps([path, value], sort_keys=True, default=str)
    return base64.b64encode(hashlib.sha256(text.encode()).digest())[:_DIGEST_LETTERS].decode()
