"""How many strikes are found rightly in the real clips beside the checkout, in ../shared.

An attack is right if its strikes have the labelled limbs and count. A throw is no attack.
"""

from collections import Counter
from collections.abc import Iterator

from benchmarks.finder.labelled import shared_clips, survey
from benchmarks.finder.scores import scores
from benchmarks.table import MISSED


def results() -> Iterator[str]:
    surveyed = list(survey())
    yield (
        "A cell is the attacks found with the right limb and count, then the other clips taken for "
        "attacks. The finder was fitted to these model-labelled clips. The survey's are from "
        "ACCAD, Bandai Namco and Mixamo."
    )
    yield scores({"Survey": surveyed, "Other set": list(shared_clips())}, {})
    wrong = Counter(bool(clip.limbs) for clip in surveyed if not clip.is_found_rightly())
    if wrong[True] > 2 or wrong[False]:
        yield f"The survey should have at most two attacks wrong, and no false one: {MISSED}."
