"""`edit`: the workbench's window on a folder's recipe."""

from importlib.util import find_spec
from pathlib import Path

from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError
from feintlab.feints.recipe.file import arms_of, as_stored
from feintlab.feints.recipe.strikes import corrected_sources
from feintlab.feints.recipe.tables import EXPORT_KEYS
from feintlab.feints.sources import load_footage, select
from feintlab.fighters.sheet import BOXER
from feintlab.files.output import check_replaceable
from feintlab.viewer import window
from feintlab.viewer.display import has_display
from feintlab.viewer.errors import GraphicsError
from feintlab.viewing.watch import check_size
from feintlab.workbench.draft import Draft, Stock
from feintlab.workbench.history import History
from feintlab.workbench.session import Session


def edit(
    *paths: Path | str,
    folder: Path | str,
    guard: Path | str | None = None,
    character: Path | str | None = None,
    weapon: Path | str | None = None,
    shield: Path | str | None = None,
    export: ExportOptions | None = None,
    size: tuple[int, int] | None = None,
) -> None:
    """Tune the feints of these clips in a window, until it is closed.

    Each edit is saved at once to `folder`'s feints.toml, which `make_feints(folder=...)` follows.
    So are `guard`, `weapon`, `shield`, and the engine, frame rate and root motion of `export`.
    """
    check_size(size)
    if not has_display():
        raise InputError(
            "there is no display for the workbench; write the recipe by hand, and run `feint`"
        )
    if find_spec("slimgui") is None:
        raise InputError(
            "the workbench needs slimgui, which has no build for Intel Macs; write the recipe by "
            "hand, or elsewhere run: pip install slimgui"
        )
    from feintlab.viewer.workbench import widgets
    from feintlab.viewer.workbench.bench import Workbench

    session = open_session(paths, Path(folder), guard, character, weapon, shield, export)
    try:
        with widgets.started():
            window.run(Workbench(session, size))
    except GraphicsError as error:
        raise InputError(str(error)) from error


def open_session(
    paths: tuple[Path | str, ...],
    folder: Path,
    guard: Path | str | None = None,
    character: Path | str | None = None,
    weapon: Path | str | None = None,
    shield: Path | str | None = None,
    export: ExportOptions | None = None,
) -> Session:
    history = History(folder)
    check_replaceable([history.path], force=True)
    settings = {key: getattr(export, key) for key in EXPORT_KEYS if export}
    words = {"guard": guard, "weapon": weapon, "shield": shield}
    settings |= {key: as_stored(folder, str(word)) for key, word in words.items() if word}
    recipe = history.recipe.model_copy(update=settings)
    arms = arms_of(recipe, folder)
    stock = Stock(load_footage(paths or (BOXER,), character, arms), history.path, arms)
    corrected_sources(stock.footage, recipe, history.path)  # It warns of attacks that are not here.
    recipe = recipe if recipe == history.recipe else stock.with_origin(recipe)
    draft = Draft(stock, recipe)
    if not (draft.sources or draft.others):
        select(stock.footage.library, [], None)  # It raises, with the reason.
    draft.cut_short_lists()
    history.start_from(recipe)
    return Session(draft, history)
