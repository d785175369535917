"""The NPC file, its C++ sampler and its DataTables."""

import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.animation import formats
from feintlab.animation.kinematics import world_positions
from feintlab.engines.npc_file import plan_npc_file
from feintlab.solutions.booking import BookedFight
from feintlab.strategy.bouts.agent import Agent, OneByOne
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.compiled import record_type
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.sight import THREAT, THREATS_KEPT
from feintlab.strategy.fight.state import NO_MOVE, fresh_sides, move_table
from feintlab.strategy.npc.contender import Place
from feintlab.strategy.npc.following import EVEN
from feintlab.strategy.npc.plan_follower import NPCS
from feintlab.strategy.plans import controller
from feintlab.strategy.plans.steps import resting_stance
from feintlab.strategy.plans.tree import list_plans, plan_table
from tests import rigs

DRAWS = 200_000
ODD_NAME = '=cmd("a,b")/../<\N{CJK UNIFIED IDEOGRAPH-62F3}\N{BOXING GLOVE}>\\'


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The solution, and the folder written for Unreal."""
    folder = tmp_path_factory.mktemp("npc")
    character = rigs.boxer("jab", "cross", "body_shot", "guard_idle")
    clips = tuple(replace(c, name=ODD_NAME) if c.name == "cross" else c for c in character.clips)
    (folder / "hero.glb").write_bytes(formats.glb_bytes(replace(character, clips=clips)))
    solution = feintlab.solve(folder / "hero.glb")
    feintlab.make_npc(solution, feintlab.ExportOptions("unreal")).save(folder / "out")
    assert {path.name for path in folder.iterdir()} == {"hero.glb", "out"}
    return solution, folder / "out"


@pytest.fixture(scope="module")
def document(exported):
    return json.loads((exported[1] / "npc.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def sampler(exported, tmp_path_factory):
    if not (compiler := shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("needs a C++ compiler")
    program, source = (
        tmp_path_factory.mktemp("cpp") / "sample",
        Path(__file__).with_name("controllers") / "sample.cpp",
    )
    flags = [
        "-std=c++17",
        "-Wall",
        "-Wextra",
        "-Wshadow",
        "-Werror",
        "-pedantic",
        "-fno-exceptions",
    ]
    flags += ["-D_GLIBCXX_ASSERTIONS", "-I", exported[1]]
    subprocess.run([compiler, *flags, source, "-o", program], check=True)

    def run(path, draws=DRAWS, events=""):
        command = [program, path, str(draws)]
        return subprocess.run(command, input=events, capture_output=True, encoding="utf-8")

    return run


def facts(done, kind):
    assert done.returncode == 0, done.stderr
    return [line.split("\t")[1:] for line in done.stdout.splitlines() if line.startswith(kind)]


def assert_frequencies(counts, odds):
    assert counts.keys() == odds.keys()
    for name, p in odds.items():
        assert abs(counts[name] / DRAWS - p) <= 4.5 * np.sqrt(p * (1 - p) / DRAWS) + 2 / DRAWS, name


def test_the_cpp_sampler_draws_plans_and_reactions_with_the_solved_odds(
    exported, document, sampler
):
    solution, folder = exported
    done, lead = sampler(folder / "npc.json"), document["lead_ticks"]
    for situation, ticks in ("neutral", 0), ("a_ahead", lead), ("b_ahead", -lead):
        counts = {name: int(n) for at, name, n in facts(done, "plan") if int(at) == ticks}
        odds = {name: p for name, p in solution.situations[situation].row.items() if p}
        assert_frequencies(counts, odds)
    assert len(solution.to_dict()["row"]) > 1
    odds = dict(zip(solution.rules.reaction_ticks, solution.rules.reaction_weights, strict=True))
    assert_frequencies({int(ticks): int(n) for ticks, n in facts(done, "reaction")}, odds)
    assert facts(done, "twins") == [["3", "5"]]


def test_the_cpp_reaction_rule_defends_when_the_fight_model_does(exported, sampler):
    solution, folder = exported
    fighter, rules = solution.fighters[0].moves, solution.rules
    moves, side = move_table((fighter, fighter), rules)[0], fresh_sides((fighter, fighter))[0]
    watching = plan_table(list_plans(fighter, rules, False)[:1], resting_stance(fighter))[0, -1:]
    expected = []
    for reaction in rules.reaction_ticks:
        for index, move in enumerate(fighter.moves):
            npc = np.zeros(1, record_type(controller.Controller))[0]
            threats = np.zeros(THREATS_KEPT, THREAT)
            controller.begin(npc, 0, reaction, rules.defence_margin_ticks)
            controller.expect(npc, threats, index, moves[index], 0)
            for age in range(200):
                if (
                    answer := controller.decide(npc, threats, watching, moves, side, age)
                ) != NO_MOVE:
                    expected.append(
                        [str(reaction), move.name, str(age), fighter.moves[answer].name]
                    )
                    break
    assert {row[1] for row in expected} & {feint.name for feint in fighter.feints}
    assert facts(sampler(folder / "npc.json", 1), "answer") == expected


class Rusher(Agent):
    """It feints and jabs without a pause for ten seconds, and then is slow for five."""

    def act(self, view):
        if view.tick % 900 > 600 and view.tick % 150:
            return NO_MOVE
        feint = self.corner.inputs[self.corner.fighter.feints[0].name]
        return self.corner.inputs["jab"] if view.own.move == feint else feint


def paced(solution):
    """The events of ten bouts against a rusher, and when our NPC then started which plans."""
    ours = NPCS["minimax"](Place(BookedFight.of(solution).booking, 0))
    agents = ours.new_agent, partial(OneByOne, Rusher)
    batch = Batch((ours.fighter, ours.fighter), solution.rules, agents, 1)
    npc, rngs = batch.agents[0], np.random.default_rng(0).spawn(2)
    view, events, starts, take_up = batch.views[0, 0], [], [], npc._take_up_plan

    def noted(state, view, rng):
        steps, own, felt = take_up(state, view, rng), view["own"], view["felt"]
        is_down = max(own["up_tick"], felt["up_tick"]) > felt["tick"]
        if view["tick"] == view["clock"]["round_start_tick"]:
            events.append(f"round {view['tick']} 0 0")
        else:
            events.append(f"plan {own['ready_tick']} {felt['ready_tick']} {is_down:d}")
        is_rushed = state["standing"] == EVEN and state["is_pressed"]
        starts.append(([str(state["standing"]), str(state["plan_tick"])], is_rushed))
        return steps

    npc._take_up_plan = noted
    for _ in range(10):
        while not view["clock"]["is_over"]:
            if view["tick"] and view["felt"]["tick"] == view["tick"] - 1:
                events.append(
                    f"contact {view['felt']['tick']} {view['felt']['first_input_tick']} 0"
                )
            batch.advance(rngs)
        batch.restart(np.arange(1))
    return "\n".join(events), starts


def test_the_cpp_rush_rule_starts_plans_when_our_npc_does(exported, sampler, tmp_path):
    fixed = {"footwork_ticks": (44, 44), "start_offset_ticks": (0,)}
    solution = feintlab.solve(exported[0].fighters[0], rules=Rules(**fixed))
    (tmp_path / "npc.json").write_text(plan_npc_file(solution, {}).model_dump_json(), "utf-8")
    events, starts = paced(solution)
    assert {is_rushed for _, is_rushed in starts} == {True, False}
    assert facts(sampler(tmp_path / "npc.json", 1, events), "start") == [s for s, _ in starts]


def test_the_cpp_sampler_takes_turns_by_the_nearest_lead(sampler, tmp_path):
    (tmp_path / "moves.csv").write_text("Move,Level,Damage,Startup\njab,h,5,10\nmid,m,20,14\n")
    npc = plan_npc_file(feintlab.solve(tmp_path / "moves.csv"), {})
    (tmp_path / "npc.json").write_text(npc.model_dump_json(), "utf-8")
    first = {each.lead_ticks: each.plans[0].name for each in npc.leads}
    expected = [[first[lead]] for lead in (-9, -1, 0, 3, 9)]
    assert len({name for (name,) in expected}) > 1
    assert facts(sampler(tmp_path / "npc.json", 1), "turn") == expected


@pytest.mark.parametrize("name", ["npc.json", "npc-2.json"])
def test_the_cpp_reader_opens_each_versions_sample(name, sampler):
    assert facts(sampler(Path(__file__).parents[2] / "samples" / name, 1), "plan")


def test_the_cpp_reader_takes_any_spelling_of_the_json(exported, document, sampler, tmp_path):
    (tmp_path / "escaped.json").write_text(json.dumps(document, sort_keys=True), "utf-8-sig")
    done = sampler(tmp_path / "escaped.json", 1000)
    assert ODD_NAME in done.stdout
    assert done.stdout == sampler(exported[1] / "npc.json", 1000).stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[: len(text) // 2], "not valid JSON"),
        (lambda text: "", "not valid JSON"),
        (lambda text: "[" * 100_000, "not valid JSON"),
        (lambda text: "{}", "not a feintlab NPC file"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3 is not read"),
        (lambda text: text.replace('"minimax"', '"reactive"'), "use feintlab_controller.hpp"),
        (lambda text: text.replace('"behind"', '"other"'), "no plan for behind"),
        (lambda text: text.replace('"name": "jab"', '"name": "x"', 1), "no move is named jab"),
    ],
)
def test_the_cpp_reader_refuses_a_bad_file(change, cause, document, sampler, tmp_path):
    (tmp_path / "bad.json").write_text(change(json.dumps(document)))
    done = sampler(tmp_path / "bad.json")
    assert done.returncode == 2 and cause in done.stderr


def table(folder, name):
    with (folder / f"DT_Feintlab{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["Move", "Plan", "Reaction"])
def test_a_tables_columns_are_its_structs_members_and_no_cell_is_a_formula(name, exported):
    header = (exported[1] / "FeintlabRows.h").read_text()
    struct = re.search(rf"struct FFeintlab{name}Row .*?\}};", header, re.DOTALL)[0]
    rows = table(exported[1], name + "s")
    assert list(rows[0]) == ["Name", *re.findall(r'"Feintlab"\) \S+ (\w+)', struct)]
    assert len({row["Name"].casefold() for row in rows}) == len(rows)
    assert not any(re.match(r"[=+@]|-(?![\d.]+$)", cell) for row in rows for cell in row.values())


def test_every_move_of_the_strategy_has_a_montage_and_a_file(exported):
    solution, folder = exported
    moves, plans = {row["Name"]: row for row in table(folder, "Moves")}, table(folder, "Plans")
    listed = json.loads((folder / "feintlab-import.json").read_text("utf-8"))["clips"]
    files = {"AM_" + clip["name"]: clip["own_file"] for clip in listed}
    named = {name for plan in plans for name in re.findall(r'"(\w+)"', plan["Steps"])}
    assert len(named) > 3 and named <= {*moves, "None"}
    assert f"'{ODD_NAME}" in [row["Label"] for row in moves.values()]
    for row in moves.values():
        (clip,) = formats.read(folder / files[row["Montage"].rpartition(".")[2]]).clips
        assert clip.fps == 30 and clip.duration_s * 60 >= int(row["TotalTicks"])
    weights = [float(plan["Weight"]) for plan in plans if plan["Situation"] == "neutral"]
    assert weights == pytest.approx(sorted(filter(None, solution.row.values()))[::-1], abs=1e-8)


def test_an_attacks_clip_is_stretched_out_on_its_impact_tick(exported, document):
    jab = next(move for move in document["fighter"]["moves"] if move["name"] == "jab")
    character = formats.read(exported[1] / f"{jab['clip']}.glb")
    hand = rigs.body_and_clip(character)[0].roles["left_hand"]
    poses = character.clips[0].at(np.arange(jab["total_ticks"]) / 60)
    reach = world_positions(character.skeleton, poses)[:, hand, 2]
    assert reach[jab["impact_tick"]] > reach.max() - 0.03 > reach[jab["impact_tick"] - 6]


def test_the_command_takes_a_fighter_without_clips(cli, tmp_path):
    made = cli.json("npc", "paper", "-o", tmp_path, "--for", "godot", "--no-mesh")
    assert made == json.loads((tmp_path / "npc.json").read_text("utf-8"))
    written = {clip.name for clip in formats.read(tmp_path / made["clips"][0]["file"]).clips}
    assert {move["clip"] for move in made["fighter"]["moves"]} <= written


def test_feints_and_an_npc_share_a_folder_and_its_import_list(cli, tmp_path):
    def listed(name):
        return {clip["name"] for clip in json.loads((tmp_path / name).read_bytes())["clips"]}

    source, shared = tmp_path / "in" / "boxer.glb", ["-o", tmp_path, "--for", "unreal", "--no-mesh"]
    source.parent.mkdir()
    source.write_bytes(formats.glb_bytes(rigs.boxer("jab", "guard_idle")))
    feint = ["feint", source, "--method", "windup", *shared]
    for command in ([*feint, "--lengths", 2], ["npc", *shared], [*feint, "--lengths", 1]):
        cli(*command)
        assert listed("feintlab-import.json") == listed("feints.json") | listed("npc.json")
    assert json.loads((tmp_path / "npc.json").read_bytes())["npc"] == "reactive"
    assert not (tmp_path / "DT_FeintlabPlans.csv").exists()
    own, other = table(tmp_path, "Moves"), table(tmp_path, "OpponentMoves")
    assert [row["Input"] for row in own] == [row["Input"] for row in other]
    assert {row["Kind"] for row in own if float(row["AdvanceM"])} == {"step"}
