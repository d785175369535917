"""Short routines of the kind that beat the minimax NPC, played through a `BatchEnv`."""

from collections.abc import Callable

import numpy as np

from feintlab.env import BatchEnv
from feintlab.strategy.fight.moves import Attack


class Sight:
    """A tick's observations by name, and the actions that the scripts are made of."""

    def __init__(self, env: BatchEnv) -> None:
        fighter = env.fighters[0].moves
        self._columns = {name: at for at, name in enumerate(env.feature_names())}
        self.action = {name: at for at, name in enumerate(env.action_names())}
        self._reaction_ticks = env.batch.agents[0].reaction_ticks
        self._threats = env.fighters[1].moves.attacks
        strikes = [attack for attack in fighter.attacks if attack.sort == "strike"]
        self.jab = min(strikes, key=lambda attack: attack.startup_ticks)
        self.kick = max(
            strikes, key=lambda attack: (round(attack.reach_m, 1), -attack.startup_ticks)
        )
        self._strikes = sorted(strikes, key=lambda attack: attack.damage)
        bait = next((attack for attack in strikes if attack.level != self.jab.level), self.kick)
        self.feint = next(self.action[f.name] for f in fighter.feints if f.attack == bait.name)
        self.high, self.low, self.slip, self.tech = (
            next(
                self.action[d.name]
                for d in fighter.defences
                if d.kind == kind and level in d.levels
            )
            for kind, level in (
                ("block", "head"),
                ("block", "body"),
                ("evade", "head"),
                ("break", "body"),
            )
        )
        self.observations = np.zeros((env.count, len(self._columns)))
        self.last_action = np.zeros(env.count, int)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.observations[:, self._columns[name]]

    def coming(self, is_wanted: Callable[[Attack], bool]) -> np.ndarray:
        """Whether such an attack is seen, and has yet to land. It may land on this very tick."""
        age_ticks = self["seen_age_s"] * 60 + self._reaction_ticks
        found = np.zeros(len(age_ticks), bool)
        for attack in filter(is_wanted, self._threats):
            found |= (self[f"seeing {attack.name}"] > 0) & (age_ticks < attack.startup_ticks + 0.5)
        return found

    def within(self, attack: Attack) -> np.ndarray:
        return self["gap_m"] <= attack.reach_m

    def close_in(self, attack: Attack, action: np.ndarray | int) -> np.ndarray:
        return np.where(self.within(attack), action, self.action["step_in"])

    def guard(self) -> np.ndarray:
        """High, unless something else is seen coming."""
        action = np.where(self.coming(lambda attack: attack.level != "head"), self.low, self.high)
        return np.where(self.coming(lambda attack: attack.sort == "throw"), self.tech, action)

    def punish(self, otherwise: np.ndarray | int) -> np.ndarray:
        """The hardest blow that would land before the opponent is free."""
        action, is_safe = otherwise, ~self.coming(lambda _: True)
        for attack in self._strikes:
            is_open = self["seen_free_in_s"] * 60 >= attack.startup_ticks - 0.5
            is_sure = is_open & self.within(attack) & is_safe
            action = np.where(is_sure, self.action[attack.name], action)
        return action


def jab_loop(sight: Sight) -> np.ndarray:
    return sight.close_in(sight.jab, sight.action[sight.jab.name])


def feint_and_jab(sight: Sight) -> np.ndarray:
    has_feinted = sight.last_action == sight.feint
    return sight.close_in(
        sight.jab, np.where(has_feinted, sight.action[sight.jab.name], sight.feint)
    )


def late_evasion_and_jab(sight: Sight) -> np.ndarray:
    is_late = sight["seen_impact_in_s"] * 60 <= 14
    evasion = np.where(
        sight.coming(lambda attack: attack.level == "head"), sight.slip, sight.guard()
    )
    answer = np.where(
        sight["defended"] * (sight["since_contact_s"] < 0.3), sight.action[sight.jab.name], 0
    )
    return np.where(
        sight.coming(lambda _: True) & is_late, evasion, sight.close_in(sight.jab, answer)
    )


def guard_and_punish(sight: Sight) -> np.ndarray:
    has_blocked = (
        (sight["defended"] > 0) & (sight["since_contact_s"] < 0.2) & sight.within(sight.jab)
    )
    guard = sight.guard()
    guard = np.where(sight.coming(lambda _: True), guard, sight.close_in(sight.jab, guard))
    return sight.punish(np.where(has_blocked, sight.action[sight.jab.name], guard))


def turtle(sight: Sight) -> np.ndarray:
    return sight.punish(sight.guard())


def keep_away_and_kick(sight: Sight) -> np.ndarray:
    retreat = np.where(sight["room_m"] > 0, sight.action["step_out"], sight.guard())
    kick = np.where(sight.within(sight.kick), sight.action[sight.kick.name], 0)
    action = np.where(sight.within(sight.jab), retreat, kick)
    return np.where(sight.coming(lambda _: True), sight.guard(), action)


SCRIPTS = (
    jab_loop,
    feint_and_jab,
    late_evasion_and_jab,
    guard_and_punish,
    turtle,
    keep_away_and_kick,
)


def win_share(env: BatchEnv, choose: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> float:
    """Over each first bout, with a draw as half. `choose` takes observations and masks."""
    (observations, masks), outcomes = env.reset(), np.full(env.count, np.nan)
    while np.isnan(outcomes).any():
        observations, masks, _, done, ended = env.step(choose(observations, masks))
        outcomes = np.where(done & np.isnan(outcomes), ended, outcomes)
    return float(outcomes.mean() + 1) / 2


def blind_loop_share(env: BatchEnv, feint: str) -> float:
    """Of that feint and the quickest attack in turn, each as soon as it can start."""
    jab = min(env.fighters[0].moves.attacks, key=lambda attack: attack.startup_ticks)
    loop = np.array([env.action_names().index(name) for name in (feint, jab.name)])
    counts = np.zeros(env.count, int)

    def choose(_: np.ndarray, masks: np.ndarray) -> np.ndarray:
        actions = loop[counts % 2]
        counts[:] += masks[np.arange(env.count), actions] > 0
        return actions

    return win_share(env, choose)


def script_share(
    env: BatchEnv, script: Callable[[Sight], np.ndarray], offset_ticks: int | None
) -> float:
    """The script presses only so many ticks after each beat, or with None on every tick."""
    sight, bouts = Sight(env), np.arange(env.count)

    def choose(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        sight.observations = observations
        actions = script(sight)
        if offset_ticks is not None:
            is_due = env.batch.clocks["tick"] % env.batch.rules.beat_ticks == offset_ticks
            actions = actions * is_due
        sight.last_action = np.where(
            (actions > 0) & (masks[bouts, actions] > 0), actions, sight.last_action
        )
        return actions

    return win_share(env, choose)
