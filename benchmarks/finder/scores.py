"""How the finder does on labelled clips. `judges` has the weights for each pack, if not its own."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from benchmarks.finder.labelled import AS_IT_IS, Labelled
from benchmarks.table import row, table
from feintlab.feint.strikes.judging.contest import FITTED, Judge
from feintlab.feint.strikes.kinds import sort_clip


def scores(groups: Mapping[str, Sequence[Labelled]], judges: Mapping[str, Judge]) -> str:
    """A cell is the attacks found rightly, then the other clips taken for attacks."""
    rows: dict[str, dict[str, Counter[tuple[bool, bool]]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for group, clips in groups.items():
        for varied in (each for clip in clips for each in clip.variations()):
            for names, each in ("named", varied), ("names hidden", varied.nameless):
                is_right = each.is_found_rightly(judges.get(each.pack, FITTED))
                rows[f"{group}, {names}"][each.variation][bool(each.limbs), is_right] += 1
    lines = []
    for title, columns in rows.items():
        plain = columns[AS_IT_IS]
        attacks, others = (plain[kind, True] + plain[kind, False] for kind in (True, False))
        cells = (f"{count[True, True]}, {count[False, False]}" for count in columns.values())
        lines.append(row(title, "{}", f"{attacks}, {others}", *cells))
    return table(["Clips", "Out of", *columns], *lines)


def calibration(clips: Sequence[Labelled], judges: Mapping[str, Judge]) -> str:
    """How often a clip's strikes are all right, named or not, by whether any is doubted."""
    verdicts = defaultdict(list)
    for each in (each for clip in clips for each in (clip, clip.nameless)):
        if strikes := sort_clip(each.track, judges[each.pack]).strikes:
            is_doubted = any(strike.doubt for strike in strikes)
            verdicts[is_doubted].append(each.is_found_rightly(judges[each.pack]))
    sure, doubted = (f"{sum(verdicts[k])} of {len(verdicts[k])}" for k in (False, True))
    return f"Sure finds are right in {sure}, and doubtful ones in {doubted}."
