"""A fighter file that feintlab wrote, as the user has left it: what it says, and what it lacks."""

import logging
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from feintlab.animation.errors import AnimationError
from feintlab.errors import InputError, as_input_error
from feintlab.fighters import source_files
from feintlab.fighters.loaded import LoadedFighter
from feintlab.fighters.merge import MOVE_GROUPS, NAMING_KEYS, RECORD, Fingerprint, KeyPath, recorded
from feintlab.fighters.roster import library_of
from feintlab.fighters.rules_file import changes_in, with_changes
from feintlab.fighters.sheet import (
    BOXER,
    STRIKE_KEYS,
    AttackTable,
    DefenceTable,
    Document,
    FeintTable,
    Poses,
    Sheet,
    is_table,
    moves_of,
)
from feintlab.fighters.tables import read_table
from feintlab.fighters.working_out.from_numbers import with_given_moves
from feintlab.fighters.working_out.proposals import proposer
from feintlab.files.documents import checked
from feintlab.strategy.fight.moves import Attack, Defence
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.record import Record

_MODELS: dict[str, type[Record]] = {
    "attacks": AttackTable,
    "feints": FeintTable,
    "defences": DefenceTable,
}
# What no move can do without. Any other key is missing only if the fingerprint shows that it was
# once there, so a key that is newer than the file keeps its default. Do not add such keys here.
_NEEDED = {
    "attacks": "level damage startup_ticks active_ticks recovery_ticks visible_tick "
    "hit_stun_ticks block_stun_ticks",
    "feints": "attack reveal_share cancel_delay_ticks return_ticks",
    "defences": "style kind levels raise_ticks cover_ticks recovery_ticks release_ticks chip "
    "attacker_delay_ticks",
}
_OPTIONS = {*Attack.OPTIONS, *Defence.OPTIONS}  # Only some moves of a group have these.

log = logging.getLogger(__name__)


def rules_of(document: Document, rules: Rules, file: Path) -> Rules:
    """The rules that the file was worked out under, but for those that `rules` change."""
    return with_changes(
        with_changes(rules, recorded(document, "rules"), file), changes_in(rules), file
    )


def as_written(document: Document, rules: Rules, file: Path) -> LoadedFighter:
    """The fighter of a file that feintlab wrote: its moves and no others, with its numbers."""
    written = WrittenFile(document, file)
    sheet, digests = written.sheet(), recorded(document, "sources")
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
        newer = set() if digests else source_files.newer_files(sheet, file)
        may_be_stale = changed or repointed or newer
        is_at_hand = sheet.has_own_clips and Path(str(sheet.source)).exists()
        if (may_be_stale and is_at_hand) or (repointed and sheet.source == BOXER):
            clips = library_of(sheet)
            written.follow(source_files.moved_strikes(sheet, clips, digests, repointed, newer))
    rules = rules_of(document, rules, file)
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
        table = read_table(
            inputs[1], rules=rules, moves=sheet.moves, sheet=sheet.sheet
        )  # For its notes.
    sheet = checked(Sheet, written.document, file)
    inputs += clips.paths if clips else ()
    return LoadedFighter(moves_of(sheet, file), sheet, tuple(dict.fromkeys(inputs)), table, clips)


class WrittenFile:
    """`document` is the file's less its record, and allows for renamed or deleted attacks."""

    def __init__(self, document: Document, file: Path) -> None:
        self._file, self._fingerprint = file, Fingerprint(document)
        self.document = deepcopy({key: value for key, value in document.items() if key != RECORD})
        self._old_names: dict[str, str] = {}
        sheet = self.sheet()
        leading: list[AttackTable | FeintTable] = [*sheet.attacks.values(), *sheet.feints.values()]
        named = {name for table in leading for name in (*table.cannot_lead_to, *table.bridge_ticks)}
        named |= {feint.attack for feint in sheet.feints.values()}
        for name in sorted(named - sheet.attacks.keys()):
            if self._fingerprint.has_move("attacks", name):
                self._follow_lost_attack(name)

    def sheet(self) -> Sheet:
        """Checked, and without the moves that have yet to be told what they are."""
        whole = {
            group: {name: t for name, t in tables.items() if not _lacks_naming_key(group, t)}
            for group in MOVE_GROUPS
            if isinstance(tables := self.document.get(group), dict)
        }
        return checked(Sheet, self.document | whole, self._file)

    def missing(self) -> list[KeyPath]:
        keys: list[KeyPath] = [(key,) for key in Sheet.model_fields if key not in self.document]
        poses = self.document.get("poses", {})
        keys += [("poses", key) for key in Poses.model_fields if key not in poses]
        lost = [path for path in keys if path == ("health",) or self._fingerprint.has_key(path)]
        return [*lost, *self._missing_from_moves()]

    def fill(self, proposed: Document) -> None:
        """Take from `proposed` what is missing, and nothing else."""
        for *tables, key in self.missing():
            own, offered = self.document, proposed
            for name in tables:
                own = own.setdefault(name, {})
                offered = offered.get(name) or offered.get(self._old_names.get(name, ""), {})
            if key in offered:
                own[key] = offered[key]

    def repointed(self) -> set[str]:
        """The attacks that were given another clip, and still have times from their old one."""
        return {
            name
            for name, table in self._in_use("attacks")
            if not self._is_unedited(name, table, "clip") and "clip" in table
            if any(self._is_unedited(name, table, key) for key in STRIKE_KEYS)
        }

    def follow(self, strikes: dict[str, Document]) -> None:
        """Give attacks the limb and times that their clips now have, where the user set none."""
        for name, strike in strikes.items():
            table = self.document["attacks"][name]
            stale = [key for key in STRIKE_KEYS if self._is_unedited(name, table, key)]
            if any(table[key] != strike.get(key) for key in stale):
                log.warning("%s: attacks.%s takes its limb and times from its new clip",
                            self._file, name)  # fmt: skip
            for key in stale:
                del table[key]
                table |= {key: strike[key]} if key in strike else {}

    def _in_use(self, group: str) -> list[tuple[str, Document]]:
        tables = self.document.get(group, {})
        return [(name, table) for name, table in tables.items() if table.get("use", True)]

    def _is_unedited(self, name: str, table: Document, key: str) -> bool:
        path = "attacks", self._old_names.get(name, name), key
        return key in table and self._fingerprint.has_value(path, table[key])

    def _missing_from_moves(self) -> Iterator[KeyPath]:
        source = self.document.get("source")
        has_clips = source is not None and not is_table(source)
        for group, model in _MODELS.items():
            needed = _NEEDED[group].split()
            needed += ["clip", *STRIKE_KEYS] if has_clips and group == "attacks" else []
            for name, table in self._in_use(group):
                is_ours = self._fingerprint.has_move(group, self._old_names.get(name, name))
                is_new = group == "attacks" and "startup_ticks" not in table
                for key in model.model_fields:
                    was_there = (is_ours or is_new) and self._fingerprint.has_key((group, "", key))
                    if key in _OPTIONS:
                        was_there = self._fingerprint.has_value((group, name, key), True)
                    if key not in table and (key in needed or was_there):
                        yield group, name, key

    def _follow_lost_attack(self, old: str) -> None:
        """It was renamed if a table of the user's has most of its values, and else deleted."""
        attacks = self.document.setdefault("attacks", {})
        shares = {
            name: sum(self._fingerprint.has_value(("attacks", old, k), v) for k, v in table.items())
            / len(table)
            for name, table in attacks.items()
            if table and name not in self._old_names
            if not self._fingerprint.has_move("attacks", name)
        }
        new = max(shares, key=shares.__getitem__, default=None)
        if new is None or shares[new] <= 0.5:
            attacks[old] = {"use": False}
            return
        self._old_names[new] = old
        for table in (*attacks.values(), *self.document.get("feints", {}).values()):
            if table.get("attack") == old:
                table["attack"] = new
            if old in table.get("cannot_lead_to", ()):
                table["cannot_lead_to"] = [new if n == old else n for n in table["cannot_lead_to"]]
            if old in table.get("bridge_ticks", ()):
                table["bridge_ticks"][new] = table["bridge_ticks"].pop(old)


def _lacks_naming_key(group: str, table: object) -> bool:
    keys = _MODELS[group].model_fields.keys() & NAMING_KEYS
    return isinstance(table, dict) and not keys <= table.keys()
