"""Which of a user's idles their attacks are thrown from."""

from collections.abc import Callable, Iterable

from feintlab.clips.library import Entry

# Heights from an idle to the attacks' stance; more if it is named for fighting.
_GAP, _FIGHTING_GAP = 0.14, 0.3
_FIGHTING_WORDS = ("fight", "combat", "guard", "box", "stance", "unarmed")
_SHORTEST_S = 0.7


def nearest_idle(
    entries: Iterable[Entry], gap: Callable[[Entry], float], suits: Callable[[Entry], bool] = bool
) -> Entry | None:
    """The idle that is nearest to the stance, if it is near at all. Of equals, the first.

    `gap` gives the distance from an entry's first pose to the stance, in heights. One that `suits`
    refuses is passed over; it is asked only about the nearest.
    """
    near = {}
    for entry in entries:
        if entry.purpose == "idle" and entry.clip.duration_s >= _SHORTEST_S:
            fighting = any(word in entry.name.casefold() for word in _FIGHTING_WORDS)
            if (found := gap(entry)) < (_FIGHTING_GAP if fighting else _GAP):
                near[entry] = round(found / (2 if fighting else 1), 2)
    return next(filter(suits, sorted(near, key=near.__getitem__)), None)
