"""Whatever is done to a table or a replay, it is read or refused with a message."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

from feintlab import InputError, load_replay, load_table
from feintlab.experiments.rating.games import read_games
from feintlab.files.matrix_table import read_matrix

REPLAY = Path(__file__).parents[2] / "samples" / "replay.json"
PIECES = [
    *",;\t\n\r\"'()~+-.x?i\0 ",
    *("", "0", "999999999", "1e99", "nan", "ms", "s", "KD", "3(5)3", "25+15", "\u0663", "\u00b2"),
]
SHEETS = {
    load_table: "Move,Guard,Damage,Startup,Active,Recovery,Total,On hit,Block stun,Visible\n"
    "a,LH,4x3,i13~14,2,20,34,KND,9,3\nb,low,12.5,22,3(5)3,25+15,,+4,,\n",
    read_matrix: ",left,right\nup,1.5,-2\ndown,0,3e2\n",
    read_games: "winner,loser,draw,count\na,b,no,2\nb,c,1,1\n",
}


def outcome(read, path):
    try:
        read(path)
    except InputError as error:
        assert path.name in str(error)
        return "refused"
    return "read"


@pytest.mark.parametrize("read", SHEETS)
def test_edited_sheets(read, tmp_path):
    chance, path, outcomes = random.Random(0), tmp_path / "sheet.csv", Counter()
    for _ in range(300):
        text = SHEETS[read]
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(PIECES) + text[at + chance.randint(0, 2) :]
        path.write_text(text, "utf-8")
        outcomes[outcome(read, path)] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 25


def test_a_ragged_matrix_is_refused_without_making_room_for_it(tmp_path):
    (tmp_path / "m.csv").write_text("1," * 60_000 + "1\n" + "1\n" * 60_000)
    with pytest.raises(InputError, match="line 2, cell 2: a payoff is missing"):
        read_matrix(tmp_path / "m.csv")


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_edited_replays(tmp_path):
    chance, path, outcomes = random.Random(0), tmp_path / "replay.json", Counter()
    for _ in range(100):
        document = json.loads(REPLAY.read_text("utf-8"))
        node, key = chance.choice(list(places(document)))
        node[key] = chance.choice([None, -1, 1, 10**30, float("nan"), "x", [], {}])
        path.write_text(json.dumps(document))
        outcomes[outcome(load_replay, path)] += 1
    assert outcomes["refused"] > 70


def test_a_replay_that_was_cut_short(cli, tmp_path):
    (tmp_path / "cut.json").write_bytes(REPLAY.read_bytes()[:500])
    message = cli.error("view", tmp_path / "cut.json", "-o", tmp_path / "bout.png")
    assert "cut.json: not valid JSON" in message
