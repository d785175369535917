"""Feints from a user's clips."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from feintlab.animation.errors import AnimationError
from feintlab.clips.library import Library
from feintlab.engines.carrier import Carrier, with_root_motion
from feintlab.engines.checking import compared
from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError, as_input_error
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feint.cuts.measures import CONVINCING_TRAVEL
from feintlab.feint.cuts.result import METHODS, Method, Pattern
from feintlab.feint.cuts.style import Style, parse_amount
from feintlab.feints.chaining import chain_of, follow_table, follow_ups
from feintlab.feints.feint_set import Cutting, FeintSet
from feintlab.feints.sources import Footage, Source, load_footage, select
from feintlab.fighters.sheet import BOXER
from feintlab.files.feint_records import Comparison, RefusalRecord

MAX_LENGTHS = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FeintRequest:
    """Which feints to cut from each attack, or from those of `clip`, and how to write them."""

    methods: Sequence[Method] = METHODS
    order: Order = field(default_factory=Order)
    then: Sequence[str] = ()
    export: ExportOptions = field(default_factory=ExportOptions)
    clip: str | None = None


def make_feints(
    *paths: Path | str,
    clip: str | None = None,
    method: Method | None = None,
    lengths: int | None = None,
    cut: str | None = None,
    length: str | None = None,
    hold: str = "0",
    return_speed: float = 1.0,
    pattern: Pattern = "single",
    then: Sequence[str] = (),
    character: Path | str | None = None,
    export: ExportOptions | None = None,
) -> FeintSet:
    """Cut feints from every strike in the clip files or folders, or in a fighter file.

    Each method gives three by default, or `lengths`, or the one that is cut at `cut`, or the one
    whose total is `length`. Those two and `hold` are written like `8f`, `250ms` or `60%`. `then`
    names attacks to bake onto each feint as a chain. `export` says how the clips are written, and
    for Unreal also solves the fighter that they make. Nothing is written until `FeintSet.save`.
    """
    if method not in (None, *METHODS):
        raise InputError(f"method: expected {', '.join(METHODS)}, not {method!r}")
    if pattern not in get_args(Pattern):
        raise InputError(f"pattern: expected {', '.join(get_args(Pattern))}, not {pattern!r}")
    if sum(choice is not None for choice in (lengths, cut, length)) > 1:
        raise InputError("give only one of --lengths, --cut and --length")
    if lengths is not None and not 1 <= lengths <= MAX_LENGTHS:
        raise InputError(f"--lengths: expected 1 to {MAX_LENGTHS}, not {lengths}")
    with as_input_error("the feint's timing", AnimationError):
        amounts = [None if text is None else parse_amount(str(text)) for text in (cut, length)]
        order = Order(
            amounts[0], amounts[1], lengths, Style(parse_amount(str(hold)), return_speed, pattern)
        )
    usual = METHODS if pattern == "single" else tuple(m for m in METHODS if m != "splice")
    methods = [method] if method else usual
    request = FeintRequest(methods, order, then, export or ExportOptions(), clip)
    return feints_from(load_footage(paths or (BOXER,), character), request)


def feints_from(footage: Footage, request: FeintRequest) -> FeintSet:
    library, sources, export = footage.library, footage.sources, request.export
    with as_input_error(", ".join(map(str, footage.paths)), InputError, AnimationError):
        carried = _carried(sources, export)
        cuttings = [_cut(s, carried, request) for s in select(library, carried, request.clip)]
    comparisons = _character_check(library) if footage.character else ()
    made = FeintSet(tuple(cuttings), follow_table(sources), library, export, comparisons)
    return _with_npc(made, footage) if export.engine == "unreal" else made


def _carried(sources: list[Source], export: ExportOptions) -> list[Source]:
    """Root motion is settled before cutting, so that feints are measured as they are written."""
    if export.root_motion == "keep":
        return sources
    rigs = dict.fromkeys(source.entry.rig for source in sources)
    carriers = {rig: Carrier(rig, export.root_motion) for rig in rigs}
    return [replace(s, entry=carriers[s.entry.rig].entry(s.entry)) for s in sources]


def _character_check(library: Library) -> tuple[Comparison, ...]:
    if library.host is None:
        return ()
    rigs = [rig for rig in library.rigs if rig is not library.host]
    comparisons = compared(rigs, library.host)
    alike: dict[tuple[str, bool], list[Path]] = {}
    for rig, found in zip(rigs, comparisons, strict=True):
        if found.differences:
            stays = any(entry.rig is rig for entry in library.entries)
            alike.setdefault((found.summary, stays), []).append(rig.path)
    for (summary, stays), paths in alike.items():
        files = f"{paths[0]}" + (f" and {len(paths) - 1} more" if paths[1:] else "")
        outcome = "stay on their own skeleton" if stays else "are retargeted"
        log.warning("%s, against %s: %s. The clips %s.", files, library.host.path, summary, outcome)
    return comparisons


def _with_npc(made: FeintSet, footage: Footage) -> FeintSet:
    from feintlab.engines.npc import make_npc  # The solver is slow to import.
    from feintlab.solutions.solving import solve

    taken = (record.name for record in made.manifest.clips)
    try:
        return replace(made, npc=make_npc(solve(footage.fighter), made.export, taken=taken))
    except InputError as error:
        log.warning("no DataTables are written, since the clips make no fighter: %s", error)
        return made


def _cut(source: Source, sources: Sequence[Source], request: FeintRequest) -> Cutting:
    rig, order = source.entry.rig, request.order
    attack = source.attack(fps=request.export.rate)
    feints, refusals = [], []
    for method in request.methods:
        made, refused = cut_feints(attack, method, order)
        feints += made
        refusals += [
            RefusalRecord(source=source.name, method=no.method, reason=no.reason) for no in refused
        ]
    if order.lengths and all(feint.measures.travel < CONVINCING_TRAVEL for feint in feints):
        feints = []  # twitches are offered only beside a feint that convinces
    chains, strikes = [], {}
    if request.then:
        then = follow_ups(request.then, sources, rig, attack.clip.fps)
        struck = (s for s in sources if s.name in {part.clip.name for part in then})
        strikes = {s.name: s.attack(rig, attack.clip.fps).strike for s in struck}
        for feint in feints:
            chain = chain_of(attack, feint, then)
            if isinstance(chain, str):
                refusals.append(RefusalRecord(source=source.name, method="chain", reason=chain))
            else:
                clip = with_root_motion(rig, chain.clip, request.export.root_motion)
                chains.append(replace(chain, clip=clip))
    start_s = source.entry.strikes[0].start / source.entry.clip.fps
    return Cutting(rig, attack, start_s, tuple(feints), tuple(chains), tuple(refusals), strikes)
