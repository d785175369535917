"""Working a fighter out from its clips. What the user has set is taken as given at every step."""

from collections.abc import Iterator

from feintlab.errors import InputError, as_input_error
from feintlab.feint.chains import Posture, link, posture_at
from feintlab.feint.retime import visible_frame
from feintlab.feint.strikes.attack import AttackClip
from feintlab.fighters.game_clips import feint_revealed_by, in_game_time
from feintlab.fighters.roster import Roster
from feintlab.fighters.sheet import AttackTable, Document, Sheet, numbers_of
from feintlab.fighters.working_out import choose, ring_numbers
from feintlab.fighters.working_out.from_numbers import feint_table
from feintlab.strategy.fight import moves
from feintlab.strategy.fight.defaults import (
    Cut,
    default_defence,
    default_feints,
    quickest,
    reveal_ticks,
)
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import (
    MeasuredStrike,
    default_attacks,
)
from feintlab.strategy.record import TICKS_PER_SECOND


def worked_out(roster: Roster, given: Sheet, rules: Rules) -> Document:
    """The values that feintlab proposes, as a fighter file's tables. `given` holds the user's."""
    _check_clips(roster, given)
    tables, attacks = _attacks(roster, given, rules)
    numbers = _attack_numbers(tables, attacks, given, rules)
    starts = {name: posture_at(attack, 0) for name, attack in attacks.items()}
    for name, attack in attacks.items():
        tables[name] |= _chain_rules(posture_at(attack, -1), starts)
    defences = choose.chosen_defences(roster)
    for name in defences.keys() & tables.keys():
        defences[f"{name} (defence)"] = defences.pop(name)
    for name, table in defences.items():
        default = default_defence(name, table["style"], rules).model_dump(
            mode="json", exclude={"name"}
        )
        defences[name] = {"use": table["style"] in rules.defence_styles} | table | default
    return {
        "stance": roster.natural_stance,
        "health": Sheet.model_fields["health"].default,
        "attacks": tables,
        "feints": _under_given_names(_feints(attacks, starts, numbers, rules), given),
        "defences": defences,
        "poses": choose.chosen_poses(roster, list(attacks.values())),
    }


def _check_clips(roster: Roster, given: Sheet) -> None:
    clips = {f"poses.{purpose}": clip for purpose, clip in given.poses}
    for group, tables in ("attacks", given.attacks), ("defences", given.defences):
        clips |= {f"{group}.{name}.clip": t.clip for name, t in tables.items() if t.use}
    for key, clip in clips.items():
        if clip:
            with as_input_error(key, InputError):
                roster.entry(clip)


def _attacks(
    roster: Roster, given: Sheet, rules: Rules
) -> tuple[dict[str, Document], dict[str, AttackClip]]:
    """Every strike's table, and the attacks that are in use."""
    found = choose.found_attacks(roster)
    spare = choose.spare_pieces(roster, found) | choose.spare_punches(roster, found)
    own = {
        name: choose.strike_meant(roster.entry(table.clip or name).name, table, found)
        for name, table in given.attacks.items()
        if table.use and _is_own_strike(roster, name, table, found)
    }
    replaced = {stages["clip"] for stages in own.values()}
    tables: dict[str, Document] = {}
    attacks: dict[str, AttackClip] = {}
    turned_off: list[AttackClip] = []
    for name, stages in (found | own).items():
        edits = given.attacks[name].model_dump(exclude_unset=True) if name in given.attacks else {}
        attack = roster.attack(name, AttackTable(**stages | edits))
        is_spare = name in spare or (stages["clip"] in replaced and name not in given.attacks)
        use = name in own or (
            not is_spare and choose.adds_to(attack, list(attacks.values()), turned_off)
        )
        tables[name] = {"use": use, **stages, "level": attack.strike.level}
        if name in own and stages["clip"] != name:
            del tables[name]["clip"]  # It stays the user's word, or the next run would lose it.
        if edits.get("use", use):
            attacks[name] = attack
        elif use:
            turned_off.append(attack)
    if not attacks:
        raise InputError(_why_no_attack(roster))
    if ring_numbers.is_ring(rules):
        strikes = ring_numbers.strikes_of([*attacks.values(), *turned_off], rules)
        for name in ring_numbers.spare_strikes(strikes, rules) - own.keys():
            tables[name]["use"] = False
            if "use" not in given.attacks.get(name, AttackTable()).model_fields_set:
                del attacks[name]
    return tables, attacks


def _is_own_strike(
    roster: Roster, name: str, table: AttackTable, found: dict[str, Document]
) -> bool:
    """Whether the table describes a strike itself, and is not an edit of one that was found."""
    if table.clip:
        clip = roster.entry(table.clip).name
        if name not in found or clip != found[name]["clip"]:
            return True
        # The clip's strikes may have been numbered otherwise when the table was written.
        has_times = table.contact_s is not None or table.start_s is not None
        return has_times and choose.strike_meant(clip, table, found) not in (
            found[name],
            {"clip": clip},
        )
    is_clip = any(entry.name == name for entry in roster.library.entries)
    return is_clip and name not in found and table.contact_s is not None


def _why_no_attack(roster: Roster) -> str:
    library = roster.library
    if any(entry.strikes for entry in library.entries):
        return "no attack is in use"
    if all(rig.problem for rig in library.rigs):
        return str(library.rigs[0].problem)
    return (
        f"no strike found in {len(library.entries)} clip(s), and a fighter needs a punch, kick or "
        "swing; `feintlab inspect` shows what each clip was taken for"
    )


def _attack_numbers(
    tables: dict[str, Document], attacks: dict[str, AttackClip], given: Sheet, rules: Rules
) -> list[moves.Attack]:
    """Add default frame data to the tables, and return the numbers with the user's own on top."""
    if ring_numbers.is_ring(rules):
        defaults = ring_numbers.ring_attacks(
            ring_numbers.strikes_of(attacks.values(), rules), rules
        )
    else:
        measured = [measured_strike(attack, tables[n]["level"]) for n, attack in attacks.items()]
        defaults = default_attacks(measured, rules)
    final = []
    for default in defaults:
        name, proposed = default.name, default.model_dump()
        if given.timing == "clip":
            proposed |= clip_timing(attacks[name], default)
        tables[name] |= {key: value for key, value in proposed.items() if key != "name"}
        edits = numbers_of(name, given.attacks.get(name, AttackTable()), moves.Attack)
        final.append(moves.Attack.model_validate(proposed | edits))
    return final


def measured_strike(attack: AttackClip, level: moves.Level) -> MeasuredStrike:
    strike, fps = attack.strike, attack.clip.fps
    stages = strike.contact, strike.release - strike.contact, strike.end - strike.release
    return MeasuredStrike(attack.clip.name, level, *(frames / fps for frames in stages))


def clip_timing(attack: AttackClip, default: moves.Attack) -> dict[str, int]:
    strike, per_frame = attack.strike, TICKS_PER_SECOND / attack.clip.fps
    active = max(round((strike.release - strike.contact) * per_frame), 1)
    recovery = round((strike.end - strike.release) * per_frame)
    advantage = default.hit_stun_ticks - default.active_ticks - default.recovery_ticks
    return {
        "startup_ticks": max(round(strike.contact * per_frame), 1),
        "active_ticks": active,
        "recovery_ticks": recovery,
        "visible_tick": round(visible_frame(attack) * per_frame),
        "hit_stun_ticks": active + recovery + advantage,
    }


def _feints(
    attacks: dict[str, AttackClip],
    starts: dict[str, Posture],
    numbers: list[moves.Attack],
    rules: Rules,
) -> dict[str, Document]:
    def cuts(move: moves.Attack) -> Iterator[Cut]:
        """As near to the usual ticks as the clip's limits allow."""
        timed = in_game_time(attacks[move.name], move)
        for tick in reveal_ticks(move, rules):
            if feint := feint_revealed_by(timed, tick):
                yield feint.cut, len(feint.clip) - 1 - feint.cut

    startups = {attack.name: attack.startup_ticks for attack in numbers}
    return {
        move.name: feint_table(move, startups[move.attack])
        | _chain_rules(starts[move.attack], starts)
        for move in default_feints(quickest(numbers, rules), rules, cuts)
    }


def _under_given_names(tables: dict[str, Document], given: Sheet) -> dict[str, Document]:
    """A feint that the user has renamed is not proposed a second time under its old name."""
    names = {(f.attack, f.reveal_share): n for n, f in given.feints.items() if n not in tables}
    renamed = {}
    for name, table in tables.items():
        own = None if name in given.feints else names.get((table["attack"], table["reveal_share"]))
        # As with an added attack's clip, `attack` stays the user's word.
        renamed[own or name] = {k: v for k, v in table.items() if not (own and k == "attack")}
    return renamed


def _chain_rules(end: Posture, starts: dict[str, Posture]) -> Document:
    links = {name: link(end, start) for name, start in starts.items()}
    bridges = {n: round(x.bridge_s * TICKS_PER_SECOND) for n, x in links.items() if not x.refusal}
    return {
        "cannot_lead_to": [name for name in links if name not in bridges],
        "bridge_ticks": {name: ticks for name, ticks in bridges.items() if ticks},
    }
