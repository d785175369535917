"""Making a replay: raw inputs are fed to the step tick by tick, and all that it does is noted."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from feintlab.strategy.bouts.replay import Bite, Contact, Exchange, Input, MoveSpan, Replay, Stun
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter, Move
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.step import HIT, NO_MOVE, NOTHING, Fight
from feintlab.strategy.plans.bout import PlayedBout

_KINDS = {Attack: "attack", Feint: "feint", Defence: "defence"}


def replay_of(bout: PlayedBout) -> Replay:
    fighters, rules = bout.matchup.fighters, bout.matchup.rules
    total_ticks = bout.result.tick + 1 + rules.closing_ticks
    inputs = [
        Input(tick=press.tick, side=press.side, move=fighters[press.side].moves[press.move].name)
        for press in bout.presses
    ]
    moves, contacts, stuns = timeline(fighters, rules, inputs, total_ticks)
    return Replay(
        fighters=fighters,
        rules=rules,
        seed=bout.seed,
        total_ticks=total_ticks,
        rounds=tuple(bout.rounds),
        exchanges=tuple(_exchanges(bout)),
        moves=moves,
        contacts=contacts,
        stuns=stuns,
        bites=tuple(_bites(bout)),
        inputs=tuple(inputs),
        result=bout.result,
    )


def timeline(
    fighters: tuple[Fighter, Fighter], rules: Rules, inputs: Iterable[Input], total_ticks: int
) -> tuple[tuple[MoveSpan, ...], tuple[Contact, ...], tuple[Stun, ...]]:
    """The moves, contacts and stuns that raw inputs lead to."""
    indices = [{move.name: at for at, move in enumerate(fighter.moves)} for fighter in fighters]
    pressed = {(press.tick, press.side): indices[press.side][press.move] for press in inputs}
    recorder = Recorder(fighters, rules)
    for tick in range(total_ticks):
        recorder.step(pressed.get((tick, 0), NO_MOVE), pressed.get((tick, 1), NO_MOVE))

    def closed(spans: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [span | {"end_tick": min(span["end_tick"], total_ticks)} for span in spans]

    return (
        tuple(MoveSpan(**span) for span in closed(recorder.moves)),
        tuple(recorder.contacts),
        tuple(Stun(**span) for span in closed(recorder.stuns)),
    )


class Recorder:
    """A fight that keeps its history. A span stays open to change until its end has passed."""

    def __init__(self, fighters: tuple[Fighter, Fighter], rules: Rules) -> None:
        self.fighters = fighters
        self.fight = Fight(fighters, rules)
        self.moves: list[dict[str, Any]] = []
        self.stuns: list[dict[str, Any]] = []
        self.contacts: list[Contact] = []

    def step(self, *inputs: int) -> None:
        tick, sides = self.fight.tick, self.fight.sides
        self.fight.step(*inputs)
        for side, index in enumerate(inputs):
            if index != NO_MOVE and sides["input_tick"][side] == tick:
                self._note_move(side, self.fighters[side].moves[index], tick)
        playing = (
            [_open(self.moves, side, tick) for side in (0, 1)] if sides["outcome"].any() else []
        )
        for side in np.flatnonzero(sides["outcome"] != NOTHING).tolist():
            self._note_contact(side, playing[side], playing[1 - side], tick)

    def _note_move(self, side: int, move: Move, tick: int) -> None:
        state, last = self.fight.sides[side], _open(self.moves, side, tick)
        span = {key: int(state[key]) for key in ("start_tick", "end_tick", "skipped_ticks")}
        what = {"side": side, "move": move.name, "kind": _KINDS[type(move)], "ending": "finished"}
        if span["start_tick"] < tick:  # A feint has taken its attack over.
            last.update(span | what)
        else:
            last.update(end_tick=tick, ending="linked" if state["combo_count"] > 1 else "cancelled")
            self.moves.append(span | what)

    def _note_contact(
        self, side: int, strike: dict[str, Any], answer: dict[str, Any], tick: int
    ) -> None:
        attacker, target = self.fight.sides[side], self.fight.sides[1 - side]
        attack = self.fighters[side].move(strike["move"])
        assert isinstance(attack, Attack)
        is_down = bool(target["up_tick"] > tick)
        if attacker["outcome"] == HIT:
            answer.update(end_tick=tick, ending="interrupted")
            outcome, defence_name, damage = "hit", None, attack.damage
            self._note_stun(
                1 - side, "out" if not target["health"] else "down" if is_down else "hit"
            )
        else:
            defence = self.fighters[1 - side].move(answer["move"])
            assert isinstance(defence, Defence)
            answer.update(end_tick=int(target["end_tick"]), ending="released")
            strike.update(end_tick=int(attacker["end_tick"]))
            outcome = "evaded" if defence.kind == "evade" else "blocked"
            defence_name, damage = defence.name, attack.damage * defence.chip
            if defence.kind == "block":
                self._note_stun(1 - side, "block")
        contact = {
            "tick": tick,
            "attacker": side,
            "move": attack.name,
            "level": attack.level,
            "outcome": outcome,
            "defence": defence_name,
            "damage": damage,
            "healths": self.fight.sides["health"].tolist(),
            "knockdown": is_down,
            "counter": answer.get("kind") in ("attack", "feint"),
        }
        self.contacts.append(Contact.model_validate(contact))

    def _note_stun(self, side: int, kind: str) -> None:
        tick, end_tick = self.fight.tick - 1, int(self.fight.sides["ready_tick"][side])
        _open(self.stuns, side, tick).update(end_tick=tick)
        self.stuns.append({"side": side, "kind": kind, "start_tick": tick, "end_tick": end_tick})


def _open(spans: list[dict[str, Any]], side: int, tick: int) -> dict[str, Any]:
    """The side's span that covers `tick`, or an empty stand-in."""
    last = next((span for span in reversed(spans) if span["side"] == side), None)
    return last if last is not None and tick < last["end_tick"] else {}


def _exchanges(bout: PlayedBout) -> Iterable[Exchange]:
    plans_a, plans_b = bout.matchup.plans
    for played in bout.exchanges:
        a, b = played.plans
        yield Exchange(
            start_tick=played.start_tick,
            end_tick=played.end_tick,
            situation=played.situation,
            plans=(plans_a[a].name, plans_b[b].name),
            probabilities=played.probabilities,
            score=played.score,
            predicted=played.predicted,
        )


def _bites(bout: PlayedBout) -> Iterable[Bite]:
    moves = [fighter.moves for fighter in bout.matchup.fighters]
    for tick, side, move, cause in bout.presses:
        if cause != NO_MOVE and isinstance(feint := moves[1 - side][cause], Feint):
            yield Bite(tick=tick, side=side, defence=moves[side][move].name, feint=feint.name)
