"""A game that follows "The fight" in docs/engines/npc-file.md, with npc.json and no feintlab.

Like most games it is not feintlab to the tick: a step counts before that tick's `decide`, a move
is dropped as soon as it is over, and an idle fighter is free from now.
"""

from dataclasses import dataclass

STOPS = {"block": ["strike"], "parry": ["strike"], "break": ["throw"]}


@dataclass
class Boxer:
    moves: list
    health: float
    place_mm: int
    move: dict | None = None
    start: int = 0
    free: int = 0
    end: int = 0
    up: int = 0

    def report(self, tick):
        index = self.move["index"] if self.move else -1
        return [index, max(self.free, tick), tick < self.up, self.place_mm]

    def lose(self, damage, least=0):
        self.health = max(self.health - damage, min(self.health, least))


class Game:
    def __init__(self, document):
        self.rules = document["rules"]
        self.mm = {key: round(1000 * m) for key, m in self.rules["distance"].items()}
        self.sides = [
            Boxer(
                [m | m["numbers"] | {"index": i} for i, m in enumerate(s["moves"])], s["health"], 0
            )
            for s in (document["fighter"], document["opponent"])
        ]
        self.had_contact = False

    def begin_round(self):
        for side in self.sides:
            side.place_mm = self.mm["start_gap_m"] // 2

    def end_moves(self, tick):
        back_mm = [0, 0]
        for n, side in enumerate(self.sides):
            if side.move and tick >= side.end:
                back_mm[n], side.move = -round(1000 * side.move.get("advance_m", 0)), None
        self._shift(back_mm)

    def step(self, tick, inputs):
        for side, index in zip(self.sides, inputs, strict=True):
            if index >= 0:
                self._start(side, side.moves[index], tick)
        blows = [self._blow(own, other, tick) for own, other in (self.sides, self.sides[::-1])]
        pushes_mm = [settle() if settle else 0 for settle in blows]
        self.had_contact = any(blows)
        self._shift(pushes_mm[::-1])
        if self.had_contact and any(down := [side.up > tick for side in self.sides]):
            lacking_mm = max(self.mm["start_gap_m"] - self._gap_mm, 0) * (not all(down))
            self._shift([lacking_mm * (not is_down) for is_down in down])
            for side in self.sides:
                side.free = max(side.free, *(each.up for each in self.sides))

    @property
    def _gap_mm(self):
        return sum(side.place_mm for side in self.sides)

    def _start(self, side, move, tick):
        if move.get("held") and side.move is move:
            side.end = tick + self.rules["beat_ticks"] + 1
            return
        if not (move["kind"] == "feint" and tick < side.free):
            side.start = tick
        side.move = move
        side.free, side.end = side.start + move["free_tick"], side.start + move["total_ticks"]
        side.lose(move.get("cost", 0), least=1)

    def _blow(self, own, other, tick):
        """None, or what settles it once both blows are judged, and returns the push."""
        attack, answer = own.move, other.move or {"kind": None, "levels": []}
        if not attack or attack["kind"] != "attack" or tick != own.start + attack["impact_tick"]:
            return None
        if self._gap_mm > 1000 * attack["reach_m"]:
            own.free = own.end = own.end + self.rules["distance"]["miss_ticks"]
            return None
        age, kind = tick - other.start, answer["kind"]
        since_up = age - answer.get("raise_ticks", 0)
        is_up = since_up >= 0 and (answer.get("held") or since_up < answer.get("cover_ticks", 0))
        is_right = kind == "evade" or attack["sort"] in STOPS.get(kind, [])
        is_counter = kind in ("attack", "feint") and age < answer["looks_until_tick"]
        prefix = "counter_" * is_counter

        def stop():
            own.free = own.end = own.end + answer["attacker_delay_ticks"]
            held_ticks = attack["block_stun_ticks"] if kind == "block" else answer["release_ticks"]
            other.free = tick + held_ticks
            other.end = other.free + answer["held"]
            chip = attack.get("chip", answer["chip"]) if kind == "block" else answer["chip"]
            other.lose(attack["damage"] * chip, least=1)
            return self.mm["block_push_m"] * (kind in ("block", "break"))

        def hit():
            other.lose(attack[f"{prefix}damage"])
            other.move, other.free = None, tick + attack[f"{prefix or 'hit_'}stun_ticks"]
            if attack[f"{prefix}knockdown"]:
                other.free = other.up = tick + self.rules["knockdown_ticks"]
            return self.mm["hit_push_m"]

        return stop if is_up and is_right and attack["levels"][0] in answer["levels"] else hit

    def _shift(self, back_mm):
        ropes_mm = self.mm["width_m"] // 2
        a, b = (min(mm, ropes_mm - s.place_mm) for mm, s in zip(back_mm, self.sides, strict=True))
        gap_mm = self._gap_mm + a + b
        mend_mm = min(max(gap_mm, self.mm["nearest_m"]), self.mm["furthest_m"]) - gap_mm
        if mend_mm and a * b > 0:
            return
        is_first = a < 0 if mend_mm > 0 else b > 0
        self.sides[0].place_mm += a + mend_mm * is_first
        self.sides[1].place_mm += b + mend_mm * (not is_first)
