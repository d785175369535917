"""A fighter's clips with the strikes that its file gives them, so that a correction can be seen."""

from dataclasses import replace
from pathlib import Path

from feintlab.clips.arms import AS_FOUND, Arms
from feintlab.clips.library import Entry, Library
from feintlab.errors import InputError, as_input_error
from feintlab.feint.strikes.attack import Strike
from feintlab.fighters.loading import load_fighter
from feintlab.fighters.roster import strike_of


def corrected_library(file: Path, character: Path | None = None, arms: Arms = AS_FOUND) -> Library:
    """A strike that the file turns off is gone. One that it leaves alone keeps its confidence."""
    fighter = load_fighter(file, character=character, weapon=arms.weapon, shield=arms.shield)
    with as_input_error(file, InputError):
        if not any(table.clip for table in fighter.sheet.attacks.values()):
            raise InputError("its moves are only numbers, and name no clips")
        roster = fighter.roster
        listed: dict[Entry, list[Strike]] = {entry: [] for entry in roster.library.entries}
        for name, table in fighter.sheet.attacks.items():
            if table.use and table.clip:
                entry = roster.entry(table.clip)
                listed.setdefault(entry, []).append(_judged(strike_of(name, table, entry), entry))
    entries = tuple(entry.with_strikes(strikes) for entry, strikes in listed.items())
    return replace(roster.library, entries=entries)


def _judged(strike: Strike, entry: Entry) -> Strike:
    for found in entry.strikes:
        if (found.limb, found.contact) == (strike.limb, strike.contact):
            return replace(strike, confidence=found.confidence, doubt=found.doubt)
    return strike
