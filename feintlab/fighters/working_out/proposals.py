"""What works out the values that a fighter's file leaves open, for each kind of source."""

import logging
from collections.abc import Callable
from pathlib import Path

from feintlab.assets.paths import FIGHTERS, bundled
from feintlab.clips.library import Library
from feintlab.fighters import merge
from feintlab.fighters.roster import Roster
from feintlab.fighters.sheet import VERSION, Document, Sheet, is_table
from feintlab.fighters.tables import Table, read_table
from feintlab.fighters.tables.fight_rules import table_rules
from feintlab.fighters.tables.loading import infinites
from feintlab.fighters.working_out.derive import worked_out
from feintlab.fighters.working_out.from_numbers import defaults_for, tables_of
from feintlab.files.documents import read_toml
from feintlab.strategy.fight.frame_data import frame_data
from feintlab.strategy.fight.rules import Rules

log = logging.getLogger(__name__)


def proposer(
    given: Sheet, rules: Rules, clips: Library | None
) -> tuple[Callable[[Sheet], Document], tuple[Path, ...], Table | None]:
    """What works out this kind of source, the files that it read, and the table if it is one."""
    if clips:
        roster = Roster(clips, given.stance)
        return lambda sheet: worked_out(roster, sheet, rules), clips.paths, None
    if given.source is None:
        return lambda sheet: defaults_for(sheet, rules), (), None
    if is_table(given.source):
        table = read_table(Path(given.source), rules=rules, moves=given.moves, sheet=given.sheet)
        log.info("%s: %s", given.sheet or Path(given.source).name, table.summary)
        if loops := infinites(frame_data(table.fighter, table.fighter, table_rules(rules))):
            log.warning("%s: %s", given.name, loops)
        return lambda _: tables_of(table.fighter), (Path(given.source),), table
    file = bundled(FIGHTERS)[given.source]
    own = {k: v for k, v in read_toml(file, VERSION).items() if k not in ("name", "source")}
    return lambda _: {group: {} for group in merge.MOVE_GROUPS} | own, (file,), None
