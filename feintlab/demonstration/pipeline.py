"""The whole pipeline in one call."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from feintlab.assets import BOXER_GLB
from feintlab.clips.arms import Arms
from feintlab.demonstration.report import FeintWorth, ShownBouts, demo_report
from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError
from feintlab.feints.feint_set import REPORT, FeintSet
from feintlab.feints.making import feints_from
from feintlab.feints.requests import FeintRequest
from feintlab.feints.sources import Footage, footage_of, load_footage
from feintlab.fighters.from_recipe import is_recipe, source_of
from feintlab.fighters.loading import load_fighter
from feintlab.fighters.sheet import BOXER, is_built_in, is_table
from feintlab.fights.bouts import BoutSeries, bout, play_bouts, replay_bytes
from feintlab.files.earlier_files import write_feint_files
from feintlab.files.feint_records import MANIFEST
from feintlab.files.output import check_replaceable
from feintlab.solutions.solving import MATRIX_FILE, STRATEGY_FILE, solve
from feintlab.strategy.reactive.levels import SOLVED
from feintlab.viewer.performer import Performer
from feintlab.viewing import bout_pictures, has_display, show_bout
from feintlab.viewing.casting import performers_of

BOUTS = 50
REPLAY_FILE = "replay.json"
_FEINT_REPORT, _FILMSTRIP, _FILM = _SHOWN = ("feints.html", "bout.png", "bout.gif")
_RING = ("ring-replay.json", "ring.png", "ring.gif")

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Demo:
    """`bouts` are between the paper's NPCs. Only the boxer's demo has `reactive` ones as well."""

    report: Path
    feints: FeintSet
    bouts: BoutSeries
    worth: FeintWorth
    cast: tuple[Performer, Performer]
    reactive: ShownBouts | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "report": str(self.report),
            "feints": len(self.feints.manifest.feints),
            "feint_worth": vars(self.worth),
            "solve": self.bouts.solution.to_dict(),
            "bout": self.bouts.to_dict(),
            "reactive_bout": self.reactive and self.reactive.bouts.to_dict(),
        }

    def show(self) -> None:
        """Play a bout in a window, if one can be opened: the reactive one, if there is one."""
        shown = self.reactive or self
        try:
            if has_display():
                show_bout(shown.bouts.replay, shown.cast)
        except InputError as error:
            log.warning("%s", error)


def demo(
    path: Path | str = "boxer",
    output: Path | str = "feintlab-demo",
    *,
    character: Path | str | None = None,
    weapon: Path | str | None = None,
    shield: Path | str | None = None,
    seed: int = 0,
    force: bool = False,
) -> Demo:
    """Write feints, the strategy, a replay, pictures of it and report.html into `output`."""
    folder = Path(output)
    is_boxer = path == BOXER and not (character or weapon or shield)
    names = REPORT, REPLAY_FILE, STRATEGY_FILE, MATRIX_FILE, MANIFEST, *_SHOWN, *_RING * is_boxer
    check_replaceable([folder / name for name in names], force)
    log.info("Cutting feints")
    footage = _footage(path, character, Arms(weapon, shield))
    request = FeintRequest(
        given_export=ExportOptions(), folder=Path(path).parent if is_recipe(path) else None
    )
    feints, fighter = feints_from(footage, request), footage.fighter
    log.info("Solving the fight")
    solution = solve(fighter)
    worth = FeintWorth(
        seen=solve(fighter, feints="a").value,
        unseen=solve(fighter, feints="a", invisible_feints=True).value,
    )
    bouts = play_bouts(solution, count=BOUTS, seed=seed)
    log.info("Drawing the bout")
    shown = _drawn(bouts)
    if shown.pictures.advice:
        log.warning("%s", shown.pictures.advice)
    reactive = _reactive_bout(seed) if is_boxer else None

    files = feints.files(folder)
    files[folder / _FEINT_REPORT] = files[folder / REPORT]
    files |= solution.files(folder)
    files |= _bout_files(folder, (REPLAY_FILE, _FILMSTRIP, _FILM), shown)
    if reactive:
        files |= _bout_files(folder, _RING, reactive)
    files[folder / REPORT] = demo_report(feints, bouts, worth, shown.pictures, reactive)
    write_feint_files(folder, files, force, fighter.inputs)
    return Demo(folder / REPORT, feints, bouts, worth, shown.cast, reactive)


def _drawn(bouts: BoutSeries) -> ShownBouts:
    cast = performers_of(*bouts.fight.fighters)
    return ShownBouts(bouts, cast, bout_pictures(bouts.replay, cast))


def _bout_files(folder: Path, names: tuple[str, str, str], shown: ShownBouts) -> dict[Path, bytes]:
    bouts, pictures = shown.bouts, shown.pictures
    replay, filmstrip, film = (folder / name for name in names)
    files = {replay: replay_bytes(bouts.replay, replay), filmstrip: pictures.filmstrip}
    return files | ({film: pictures.gif} if pictures.gif else {})


def _reactive_bout(seed: int) -> ShownBouts:
    """The boxer's solution ships with the package. Other fighters' take minutes to find.

    The ring times his moves differently, so he is another fighter there, from the same clips.
    """
    log.info("Playing the reactive NPC")
    return _drawn(bout(BOXER, npc=SOLVED, seed=seed))


def _footage(path: Path | str, character: Path | str | None, arms: Arms) -> Footage:
    """A fighter without clips of its own is shown with the boxer's feints."""
    if not (is_built_in(path) or is_table(path) or Path(path).suffix.lower() == ".toml"):
        return load_footage([path], character, arms)
    fighter = load_fighter(path, character=character, weapon=arms.weapon, shield=arms.shield)
    if is_recipe(path):  # Its feints are cut from all that it was edited on, as `feint` cuts them.
        clips = load_footage([source_of(Path(path))], fighter.sheet.character, fighter.sheet.arms)
        return replace(clips, given=fighter)
    if fighter.sheet.has_own_clips:
        return footage_of(fighter, path, character)
    return replace(load_footage([BOXER_GLB], character, fighter.sheet.arms), given=fighter)
