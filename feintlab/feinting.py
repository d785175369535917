"""Feints from a user's clips."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from animation.errors import AnimationError
from feint.batch import Order, cut_feints
from feint.measures import CONVINCING_TRAVEL
from feint.result import METHODS, Method, Pattern
from feint.style import Style, parse_amount
from feintlab.chaining import chain_of, follow_table, follow_ups
from feintlab.errors import InputError, blaming
from feintlab.feint_records import RefusalRecord
from feintlab.feint_set import Cutting, FeintSet
from feintlab.sources import Source, load_sources, select

MAX_LENGTHS = 100


@dataclass(frozen=True)
class _Request:
    methods: Sequence[Method]
    order: Order
    then: Sequence[str]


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
) -> FeintSet:
    """Cut feints from every strike in the clip files or folders, or in a fighter file.

    Each method gives three by default, or `lengths`, or the one that is cut at `cut`, or the one
    whose total is `length`. Those two and `hold` are written like `8f`, `250ms` or `60%`. `then`
    names attacks to bake onto each feint as a chain. Nothing is written until `FeintSet.save`.
    """
    if method not in (None, *METHODS):
        raise InputError(f"method: expected {', '.join(METHODS)}, not {method!r}")
    if pattern not in get_args(Pattern):
        raise InputError(f"pattern: expected {', '.join(get_args(Pattern))}, not {pattern!r}")
    if sum(choice is not None for choice in (lengths, cut, length)) > 1:
        raise InputError("give only one of --lengths, --cut and --length")
    if lengths is not None and not 1 <= lengths <= MAX_LENGTHS:
        raise InputError(f"--lengths: expected 1 to {MAX_LENGTHS}, not {lengths}")
    with blaming("the feint's timing", AnimationError):
        amounts = [None if text is None else parse_amount(str(text)) for text in (cut, length)]
        order = Order(
            amounts[0], amounts[1], lengths, Style(parse_amount(str(hold)), return_speed, pattern)
        )
    usual = METHODS if pattern == "single" else tuple(m for m in METHODS if m != "splice")
    request = _Request([method] if method else usual, order, then)

    paths = paths or ("boxer",)
    library, sources = load_sources(paths, character)
    with blaming(", ".join(map(str, paths)), InputError, AnimationError):
        cuttings = [_cut(source, sources, request) for source in select(library, sources, clip)]
    return FeintSet(tuple(cuttings), follow_table(sources), library)


def _cut(source: Source, sources: Sequence[Source], request: _Request) -> Cutting:
    attack, order = source.attack(), request.order
    feints, refusals = [], []
    for method in request.methods:
        made, refused = cut_feints(attack, method, order)
        feints += made
        refusals += [
            RefusalRecord(source=source.name, method=no.method, reason=no.reason) for no in refused
        ]
    if order.lengths and all(feint.measures.travel < CONVINCING_TRAVEL for feint in feints):
        feints = []  # twitches are offered only beside a feint that convinces
    chains = []
    if request.then:
        then = follow_ups(request.then, sources, source.entry.rig, attack.clip.fps)
        for feint in feints:
            chain = chain_of(attack, feint, then)
            if isinstance(chain, str):
                refusals.append(RefusalRecord(source=source.name, method="chain", reason=chain))
            else:
                chains.append(chain)
    return Cutting(source.entry.rig, attack, tuple(feints), tuple(chains), tuple(refusals))
