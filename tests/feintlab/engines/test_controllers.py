"""The reactive NPC's export: its three controllers against our own agent, and its files."""

import ctypes
import json
import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from gdtoolkit.parser import parser

import feintlab
from benchmarks.challengers.exported import Exported, ExportedPlans, compiled
from benchmarks.challengers.scripts import blind_loop_share, feint_and_jab, script_share
from feintlab.animation import formats
from feintlab.animation.kinematics import world_positions
from feintlab.engines.move_clips import move_items
from feintlab.engines.npc import CONTROLLERS, SAMPLER
from feintlab.engines.npc_policy import POLICY_FILE, fitted, policy_bytes
from feintlab.engines.npc_trace import TRACE_FILE, trace_bytes
from feintlab.engines.scripts import sidecar
from feintlab.env import BatchEnv
from feintlab.solutions.booking import book
from feintlab.strategy.bouts.agent import BatchAgent
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter, Footstep
from feintlab.strategy.fight.ring import equipped
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import fresh_sides, move_table
from feintlab.strategy.fight.step import step
from feintlab.strategy.npc.reactive import ReactiveAgent
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.graph import view_index
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.table import OddsTable
from feintlab.strategy.reactive.worlds import explore
from tests import rigs
from tests.feintlab.engines.own_game import Game

DRIVERS = Path(__file__).with_name("controllers")
TICKS, LEVEL = 100_000, "reactive-normal"
MOVES, FREE_TICKS, PLACES, CONTACT, INPUT = [2, 6], [3, 7], [5, 9], 10, 11  # columns of a trace


@pytest.fixture(scope="module")
def report():
    return feintlab.solve_reactive()


@pytest.fixture(scope="module")
def folder(report, tmp_path_factory):
    feintlab.make_npc(report, npc=LEVEL).save(folder := tmp_path_factory.mktemp("reactive"))
    return folder


@pytest.fixture(scope="module")
def document(folder):
    return json.loads((folder / "npc.json").read_text("utf-8"))


def needed(program):
    return shutil.which(program) or pytest.skip(f"needs {program}")


@pytest.fixture(scope="module", params=["C++", "C#", "GDScript"])
def check(request, folder, tmp_path_factory):
    """From a policy and a trace to what that language's controller says of them."""
    build = tmp_path_factory.mktemp("build")
    if request.param == "C++":
        (build / SAMPLER).write_bytes(sidecar(build, SAMPLER)[build / SAMPLER])
        flags = "-std=c++17 -Wall -Wextra -Wshadow -Werror -pedantic -fno-exceptions"
        command = [build / "check"]
        sources = ["-D_GLIBCXX_ASSERTIONS", "-I", folder, "-I", build, DRIVERS / "check.cpp"]
        subprocess.run([needed("g++"), *flags.split(), *sources, "-o", *command], check=True)
    elif request.param == "C#":
        command = [needed("mono"), build / "check.exe"]
        sources = [DRIVERS / "Check.cs", folder / CONTROLLERS["unity"]]
        subprocess.run([needed("mcs"), "-warnaserror", f"-out:{command[1]}", *sources], check=True)
    else:
        shutil.copy(folder / CONTROLLERS["godot"], build)
        (build / "project.godot").touch()
        command = [needed("godot3-server"), "--path", build, "-s", DRIVERS / "check.gd"]

    def run(policy, trace):
        (build / "policy").write_bytes(policy)
        (build / "trace").write_bytes(trace)
        arguments = [*command, build / "policy", build / "trace"]
        done = subprocess.run(arguments, capture_output=True, text=True, check=True, timeout=120)
        assert "SCRIPT ERROR" not in done.stderr, done.stderr
        return done.stdout.strip().splitlines()[-1]

    return run


class Masher(BatchAgent):
    """Any input on any tick."""

    def __init__(self, corner):
        super().__init__(13)
        self.count = len(corner.fighter.moves)

    def act(self, views, inputs, rng):
        inputs[:] = rng.integers(self.count) if rng.random() < 0.3 else -1


@pytest.fixture(scope="module")
def long_trace(report):
    """Half against the solved NPC, and half against a masher."""
    play = partial(trace_bytes, report.solved.game, report.solved.table(LEVEL, 0), ticks=TICKS // 2)
    return play(partial(ReactiveAgent, report.solved.table())) + play(Masher).partition(b"\n")[2]


@pytest.fixture(scope="module")
def odd_fight():
    """Unlike fighters, and each rule that the boxer's fight leaves out, under odds of no merit."""
    rules = feintlab.load_rules("ring")
    changes = {
        "beat_ticks": 6,
        "standing_count": False,
        "throw": None,
        "throw_break": None,
        "feint_lockout_ticks": 24,
        "chain_ticks": 12,
        "knockdown_ticks": 42,
        "round_ticks": 500,
        "distance": rules.distance.model_copy(
            update={"width_m": 1.8, "start_gap_m": 1.2, "nearest_m": 0.9, "furthest_m": 1.2}
            | {"step_m": 0.3, "hit_push_m": 0.3, "block_push_m": 0.15}
        ),
    }
    rules = rules.model_copy(update=changes)
    timing = {"active_ticks": 2, "recovery_ticks": 10, "hit_stun_ticks": 18, "block_stun_ticks": 6}
    poke, swing = (
        Attack(
            name=name, startup_ticks=ticks, damage=damage, level="head", visible_tick=1, **timing
        )
        for name, ticks, damage in (("poke", 12, 2), ("swing", 24, 20))
    )
    guard, slip = rules.defences.block_high, rules.defences.slip
    chains = (("poke", "swing"), ("block_high", "poke"))
    own = Fighter(name="a", attacks=(poke, swing), defences=(slip, guard), forbidden_chains=chains)
    other = Fighter(name="b", attacks=(swing,), defences=(guard,))
    game = BeatGame((equipped(own, rules), equipped(other, rules)), rules)
    views = view_index(explore(game), 0)
    table = OddsTable.of(views, np.random.default_rng(0).random(len(views.inputs)) + 0.01)
    return policy_bytes(game, table), trace_bytes(game, table, Masher, 30_000)


def rows_of(trace):
    return np.loadtxt(trace.decode().splitlines(), delimiter=",", skiprows=1)


def first_round(folder):
    rows = rows_of((folder / TRACE_FILE).read_bytes())
    return rows[: np.flatnonzero(np.diff(rows[:, 1]) != 1)[0]]


def as_trace(rows):
    return "\r\n".join(["header", *(",".join(map(str, r)) for r in rows.astype(int))]).encode()


def test_a_controller_gives_our_inputs_on_every_tick(check, folder, long_trace, odd_fight):
    policy = (folder / POLICY_FILE).read_bytes()
    assert long_trace.count(b"\n") == TICKS + 1
    assert check(policy, long_trace) == "0"
    assert check(policy, (folder / TRACE_FILE).read_bytes()) == "0"
    assert check(*odd_fight) == "0"


def test_a_controller_names_the_line_where_a_trace_differs(check, folder):
    policy, rows = (folder / POLICY_FILE).read_bytes(), rows_of((folder / TRACE_FILE).read_bytes())
    rows[700, INPUT] += 1
    assert check(policy, as_trace(rows[:1000])) == "702"
    assert check(policy, b"header\n") == "2"


def test_a_controller_takes_places_off_the_grid_for_the_nearest(check, folder, document):
    rows = rows_of((folder / TRACE_FILE).read_bytes())[:3000]
    rows[:, PLACES] += np.random.default_rng(0).integers(-20, 21, (len(rows), 2))
    is_far = rows[:, PLACES].sum(axis=1) > 1000 * document["rules"]["distance"]["furthest_m"] - 50
    rows[is_far, PLACES[1]] += 5000
    assert is_far.any() and check((folder / POLICY_FILE).read_bytes(), as_trace(rows)) == "0"


@pytest.mark.parametrize(
    ("columns", "is_a_time"),
    [(FREE_TICKS, True), (MOVES, False), ([CONTACT], False), (list(range(2, INPUT)), False)],
)
def test_a_controller_is_unmoved_by_reports_that_are_early_or_late(
    check, folder, columns, is_a_time
):
    policy, exact = (folder / POLICY_FILE).read_bytes(), first_round(folder)
    for ticks in (-2, -1, 1, 2):
        rows, told = exact.copy(), exact[:, columns]
        late = told[(np.arange(len(rows)) - ticks).clip(0, len(rows) - 1)]
        rows[1:, columns] = (told + ticks if is_a_time else late)[1:]
        assert check(policy, as_trace(rows)) == "0", ticks


def test_a_game_built_from_the_manual_keeps_to_the_trace(check, folder, document):
    rows, last_tick = rows_of((folder / TRACE_FILE).read_bytes()), -2
    for row in rows:
        tick = int(row[1])
        if row[0]:
            game = Game(document)
        if tick != last_tick + 1:
            game.begin_round()
            bell_tick = tick + document["rules"]["round_ticks"]
        game.end_moves(tick)
        reports = [cell for side in game.sides for cell in side.report(tick)]
        assert [side.health for side in game.sides] == pytest.approx(row[-2:], abs=1e-3), tick
        row[2:INPUT], last_tick = [*reports, game.had_contact], tick
        game.step(tick, row[[INPUT, INPUT + 1]].astype(int) if tick < bell_tick else (-1, -1))
    assert check((folder / POLICY_FILE).read_bytes(), as_trace(rows)) == "0"


def test_a_controller_refuses_a_bad_policy(check, folder):
    good = (folder / POLICY_FILE).read_bytes()
    for policy, cause in (
        (b"", "not a feintlab policy"),
        ((folder / "npc.json").read_bytes(), "not a feintlab policy"),
        (good[:4] + b"\x02" + good[5:], "use the controller that was written with this policy"),
        (good[:-400], "the policy is damaged"),
        (good[:500] + bytes([good[500] ^ 1]) + good[501:], "the policy is damaged"),
    ):
        assert check(policy, b"") == cause


def test_the_gdscript_parses_as_godot_4s(folder):
    assert parser.parse((folder / CONTROLLERS["godot"]).read_text("utf-8")).children


def test_a_script_fares_the_same_against_the_exported_controller(folder):
    needed("g++")
    ours, theirs = (BatchEnv(npc=LEVEL, count=40, seed=0) for _ in range(2))
    Exported(theirs, compiled(folder, 40))
    assert script_share(theirs, feint_and_jab, None) == script_share(ours, feint_and_jab, None)
    assert np.array_equal(theirs.batch.sides, ours.batch.sides)


def test_every_level_of_the_boxer_fits_in_two_megabytes_unrounded(report):
    for table in (report.solved.table(level, 0) for level in LEVELS):
        assert fitted(report.solved.game, table, 2_000_000) is table


@pytest.fixture(scope="module")
def squeezed(report):
    """The boxer's NPC, exported into three quarters of the room that it needs."""
    most_bytes = len(policy_bytes(report.solved.game, report.solved.table(side=0))) * 3 // 4
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("feintlab.engines.npc.MAX_POLICY_BYTES", most_bytes)
        return feintlab.make_npc(report), most_bytes


def test_a_policy_that_is_too_large_is_rounded_and_certified_again(report, squeezed, check):
    (npc, most_bytes), whole_gain = squeezed, report.solved.best_response()
    assert len(npc.data[POLICY_FILE]) <= most_bytes
    assert whole_gain < npc.document.best_response < 1.5 * whole_gain
    assert check(npc.data[POLICY_FILE], npc.data[TRACE_FILE]) == "0"


def test_the_controller_counts_a_games_departures_from_the_rules(folder):
    needed("g++")

    def surprises(rows):
        decide = compiled(folder, 1)
        decide(rows[:, :INPUT])
        return ctypes.CDLL(str(folder / "exported.so")).surprises()

    exact = first_round(folder)[:1700]
    deaf, off_beat = exact.copy(), exact.copy()
    deaf[:, MOVES[0]] = -1
    off_beat[4:, MOVES[1]] = exact[:-4, MOVES[1]]
    assert surprises(exact) == 0
    assert min(surprises(deaf), surprises(off_beat)) > 20


def test_a_policy_that_cannot_fit_is_refused(report):
    with pytest.raises(feintlab.InputError, match="does not fit in 1,000 bytes"):
        fitted(report.solved.game, report.solved.table(side=0), 1000)


def test_a_loop_of_feint_and_jab_beats_the_minimax_export_only_without_its_rush_rule(tmp_path):
    needed("g++")
    feintlab.make_npc(feintlab.solve()).save(tmp_path)
    ours, ruled, unruled = (BatchEnv(npc="minimax", count=200, seed=0) for _ in range(3))
    ExportedPlans(ruled, tmp_path)
    shares = [blind_loop_share(env, "jab feint 1") for env in (ours, ruled)]
    assert shares[1] == pytest.approx(shares[0], abs=0.12)
    ExportedPlans(unruled, tmp_path, with_rush_rule=False)
    assert blind_loop_share(unruled, "jab feint 1") > max(0.9, shares[1] + 0.15)


def fighter_in(side):
    def moves(kind, *kinds):
        for move in (move for move in side["moves"] if move["kind"] in kinds):
            fields = move | move["numbers"] | {"level": [*move["levels"], None][0]}
            yield kind(**{key: fields[key] for key in kind.model_fields if key in fields})

    return Fighter(
        name=side["name"],
        health=side["health"],
        attacks=tuple(moves(Attack, "attack")),
        feints=tuple(moves(Feint, "feint")),
        defences=tuple(moves(Defence, "block", "parry", "evade", "break")),
        steps=tuple(moves(Footstep, "step")),
        forbidden_chains=[(m["name"], name) for m in side["moves"] for name in m["forbids"]],
    )


def test_the_files_numbers_alone_make_the_solved_fight_and_its_trace(report, folder, document):
    fighters = fighter_in(document["fighter"]), fighter_in(document["opponent"])
    rules, game = Rules(**document["rules"]), report.solved.game
    moves, solved = move_table(fighters, rules), move_table(game.fighters, game.rules)
    assert np.array_equal(moves["arena"], solved["arena"])
    for field in set(moves.dtype.names) - {"arena"}:
        assert moves[field] == pytest.approx(solved[field]), field
    sides, rows = fresh_sides(fighters, rules), rows_of((folder / TRACE_FILE).read_bytes())
    for row in rows[:1000]:
        assert [*sides["place_mm"], *sides["health"]] == pytest.approx(row[[*PLACES, -2, -1]])
        step(moves, sides, *row[[1, INPUT, INPUT + 1]].astype(int))
    assert sides["health"].max() < 100


def test_steps_travel_and_a_held_guard_ends_raised(folder, document):
    character = formats.read(folder / document["clips"][0]["file"])
    clips, roles = (
        {clip.name: clip for clip in character.clips},
        rigs.body_and_clip(character)[0].roles,
    )
    for move in document["fighter"]["moves"]:
        clip = clips[move["clip"]]
        poses = clip.at(
            np.array([0, move["total_ticks"] / 60 if move["kind"] == "step" else clip.duration_s])
        )
        start, end = world_positions(character.skeleton, poses)
        if move["kind"] == "step":
            assert (end - start)[roles["hips"], 2] / move["numbers"]["advance_m"] > 0.5
        elif move["numbers"].get("held"):
            assert np.linalg.norm(end - start, axis=1).max() > 0.05


def test_the_command_chooses_the_npc_and_puts_the_other_kinds_files_aside(cli, tmp_path):
    def written(*options):
        made = cli.json("npc", "-o", tmp_path, "--no-mesh", *options)
        return made["npc"], {path.name for path in tmp_path.glob("*[._]*") if path.is_file()}

    name, files = written("--for", "unity")
    assert name == "reactive" and files & {*CONTROLLERS.values()} == {CONTROLLERS["unity"]}
    name, files = written("--lookahead", 100)
    assert name == "minimax" and SAMPLER in files
    assert not files & {POLICY_FILE, TRACE_FILE, CONTROLLERS["unity"]}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--npc", "reactive-esy"], "did you mean 'reactive-easy'"),
        (["--npc", "trickster"], "cannot be exported"),
        (["--npc", "Hard", "--lookahead", 100], "--lookahead is for plans"),
    ],
)
def test_the_command_refuses_an_npc_that_it_cannot_export(options, cause, cli, tmp_path):
    assert cause in cli.error("npc", "-o", tmp_path, *options)


def test_the_command_refuses_rules_without_the_beat_that_the_bound_needs(cli, tmp_path):
    (rules := tmp_path / "rules.toml").write_text("wait_for_beat = false\n")
    assert "wait_for_beat" in cli.error("npc", "-o", tmp_path / "out", "--rules", rules)


def test_an_npc_needs_its_own_kind_of_solution(report):
    with pytest.raises(feintlab.InputError, match=r"from what feintlab\.solve returns"):
        feintlab.make_npc(report, npc="minimax")


def test_a_fighter_without_steps_borrows_the_boxers(tmp_path):
    (source := tmp_path / "hero.glb").write_bytes(
        formats.glb_bytes(rigs.boxer("jab", "guard_idle"))
    )
    fighter = book(source, base="ring").fighters[0]
    body, items = fighter.roster.body, move_items(fighter, feintlab.ExportOptions(), ())
    ends = [world_positions(body.skeleton, i.clip.poses)[-1] for i in items if i.kind == "step"]
    ahead_m, back_m = (end[body.roles["hips"], 2] for end in ends)
    assert ahead_m - back_m > 0.3
