"""What the screens of `spar` say about the pupil."""

from pathlib import Path

from feintlab.strategy.npc.pupil.progress import (
    ATTACKS,
    DEFENCES,
    HEALTH,
    REACTION_TICKS,
    STATS,
    THINKING_TICKS,
    TOP_LEVEL,
    Progress,
    Stat,
    experience_for,
)
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.colours import GOLD, Colour
from feintlab.viewer.live.cards import Card, Gauge

_RULES = (
    "Dodge a low, parry a thrust. Either stops a high, which hurts more.",
    "Any other move cancels a wind-up. After a hit, a different attack skips its own.",
    "Hold Shift with a key to order the pupil to make that move.",
)
_TIPS: dict[Stat, str] = {
    **{stat: f"Land a {stat} on it, or order one and let it land." for stat in ATTACKS},
    **{stat: f"Let it see you {stat} an attack. Order the attack if need be." for stat in DEFENCES},
    "speed": "Show it combos: land an attack, then press a different one at once.",
    "reaction": "Give orders, with Shift. Nothing else quickens its reactions.",
    "health": "It toughens by taking damage, and most of all by losing.",
}


def welcome(progress: Progress, path: Path) -> Card:
    if not progress.fights:
        start = "It knows nothing yet. It learns a little by watching you, and more by doing."
        detail = f"Bring all eight of your pupil's stats to level {TOP_LEVEL}"
        return Card("SPARRING", detail, (start, *_RULES))
    return Card("SPARRING", _record(progress, path), _RULES, _gauges(progress, progress))


def between_fights(
    before: Progress, after: Progress, path: Path, title: str, colour: Colour
) -> Card:
    gauges, detail = _gauges(before, after), _record(after, path)
    if after.has_mastered_all:
        line = f"It has learned all there is. Enter it in a bout: feintlab bout {path.name} mettle"
        return Card(title, detail, (line,), gauges, GOLD)
    weakest = min(STATS, key=after.points)
    return Card(title, detail, (f"Next: {_TIPS[weakest]}",), gauges, colour)


def ability(stat: Stat, level: int) -> str:
    """What a level means, for the stats whose name does not say."""
    return {
        "speed": f"acts every {THINKING_TICKS[level] / TICKS_PER_SECOND:.2f} s",
        "reaction": f"reacts in {REACTION_TICKS[level] / TICKS_PER_SECOND:.2f} s",
        "health": f"{HEALTH[level]:g} health",
    }.get(stat, "" if level else "not learned")


def _record(progress: Progress, path: Path) -> str:
    return f"Fights: {progress.fights}. The pupil has won {progress.wins}. Saved in {path.name}"


def _gauges(before: Progress, after: Progress) -> list[Gauge]:
    gauges = []
    for stat in STATS:
        gain = after.points(stat) - before.points(stat)
        note = f"{f'+{gain} xp' if gain else ''}   {ability(stat, after.levels[stat])}".strip()
        gauges.append(Gauge(stat, _reached(before, stat), _reached(after, stat), TOP_LEVEL, note))
    return gauges


def _reached(progress: Progress, stat: Stat) -> float:
    level = progress.levels[stat]
    here, above = experience_for(level), experience_for(level + 1)
    return min(level + (progress.points(stat) - here) / (above - here), TOP_LEVEL)
