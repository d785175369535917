"""Draws the glossary's timeline: the boxer's shortest jab feint, played out by the fight's step."""

from pathlib import Path

import feintlab
from feintlab.reports.plots import AMBER, BLUE, GREY, INK, PINK, RED, SKY, new_figure
from feintlab.strategy.plans.dual_action import DualAction

REACTION_TICKS = 13
ATTACKER, SIGHT, DEFENDER = 4, 2, 0  # The height of each row.


def draw(file: Path) -> None:
    boxer, rules = feintlab.load_fighter("boxer").moves, feintlab.load_rules()
    jab, feint, block = boxer.attacks[0], boxer.feints[0], boxer.defences[0]
    duel = DualAction(boxer, feint, boxer, rules, REACTION_TICKS).play(jab, None)
    assert duel.bitten
    assert duel.fate == "landed"
    bite = next(press.tick for press in duel.presses if press.side == 1)
    thrown = [press.tick for press in duel.presses if press.side == 0][1]
    hit, covered = thrown + jab.startup_ticks, bite + block.raise_ticks
    lapsed = covered + block.cover_ticks
    free = lapsed + block.recovery_ticks
    seen, seen_through = jab.visible_tick + REACTION_TICKS, feint.reveal_tick + REACTION_TICKS
    seen_again = thrown + seen

    figure = new_figure(9, 3.7)
    axes = figure.subplots()

    def bar(row: int, start: int, end: int, colour: str, words: str = "") -> None:
        axes.barh(row, end - start, 0.7, start, color=colour, edgecolor="white")
        ink = "white" if colour in (BLUE, RED) else INK
        axes.text((start + end) / 2, row, words, ha="center", va="center", color=ink, size=9)

    def mark(row: int, tick: int, words: str) -> None:
        axes.plot([tick, tick], [row + 0.35, row + 0.55], color=INK, linewidth=1)
        axes.text(tick, row + 0.6, f"{words}\n{tick}", ha="center", va="bottom", size=9)

    bar(ATTACKER, 0, feint.reveal_tick, PINK, "feint: same as a jab")
    bar(ATTACKER, feint.reveal_tick, thrown, GREY, "pulls back")
    bar(ATTACKER, thrown, hit, RED, "the real jab's startup")
    mark(ATTACKER, jab.visible_tick, "visible")
    mark(ATTACKER, feint.reveal_tick, "reveal")
    mark(ATTACKER, thrown, "cancel")
    mark(ATTACKER, jab.startup_ticks, "the feinted jab would land")
    mark(ATTACKER, hit, "hit")
    bar(SIGHT, seen, seen_through, AMBER, "a jab")
    bar(SIGHT, seen_again, hit, AMBER, "another jab")
    for start, end in ((jab.visible_tick, seen), (feint.reveal_tick, seen_through)):
        line = {"arrowstyle": "->", "color": INK, "linestyle": ":"}
        axes.annotate("", (end, SIGHT + 0.35), (start, ATTACKER - 0.35), arrowprops=line)
    axes.text(13, SIGHT + 0.75, f"reaction: {REACTION_TICKS} ticks", ha="right", size=9)
    bar(DEFENDER, 0, bite, GREY, "watches")
    bar(DEFENDER, bite, covered, SKY, "raise")
    bar(DEFENDER, covered, lapsed, BLUE, "the block covers nothing")
    bar(DEFENDER, lapsed, free, SKY, "recovery")
    mark(DEFENDER, bite, "bite")
    mark(DEFENDER, free, "free, too late")
    axes.set_yticks([ATTACKER, SIGHT, DEFENDER], ["A does", "B sees", "B does"], weight="bold")
    axes.set(xlim=(0, hit + 3), ylim=(-0.6, 5.4), xlabel="Ticks, 60 a second")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    figure.savefig(file, dpi=100)
