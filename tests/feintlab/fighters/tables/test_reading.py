import csv
import io

import pytest

from feintlab import load_table
from feintlab.errors import InputError
from feintlab.fighters.frame_report import frames
from feintlab.fighters.loading import load_sides
from feintlab.fighters.tables import cells
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import HIT, NO_MOVE, STOPPED
from tests.strategy.stepping import Fight

TABLE = """Move,Level,Damage,Startup,Active,Recovery,On block,On hit,Comment
jab,high,6,10,1,18,+1,+8,quick
straight,mid,12.5,12,2,22,-9,5,=1+1
low kick,low,12,18,2,30,-10,0,'+2
sweep,low,28,27,3,36,-20,20,+5
heavy,mid,32,24,3,34,-12,14,1-2
"""
FIGHTER_2D = """Input,Damage,Guard,Startup,Active,Recovery,On Hit,On Block
5LP,300,LH,4,3,7,+4,-1
2MK,500,L,8,3,19,+1,-6
6MP,300x2,H,20,1(2)3,19,+3,-1
j.HK,800,H,10,8,3 land,-,-
623HP,1400,LH,7,10,25+15 land,KD +29,-39
LPLK,1200,T,5,3,23,KD +17,-
"""
EFFECTS = """Move,Level,Damage,Startup,On block,On hit,Counter hit,Chip,Range,Feint cost,Break rate
cut,m,20,30,-6,+6,+30a,3,150,2,
crouch jab,sl,5,10,-5,+6,+8,,90,,
kick,h!,6,20,,KND,,,70,,
grab,throw,30,24,,+3d,,,60,,40%
"""
STRINGS = "Command;Damage;Startup\n1;5;i10\n2;9;i12\n1,2;5, 9;i10, i9\nf,F+2;20;i15\nFLK.1;8;i12\n"


@pytest.fixture
def saved(tmp_path):
    def save(text=TABLE):
        (tmp_path / "moves.csv").write_text(text, "utf-8", newline="")
        return tmp_path / "moves.csv"

    return save


def exchange(fighter, rules, presses, ticks=200):
    """Each contact as (tick, side, outcome), and the state at the end."""
    fight, names, contacts = Fight((fighter, fighter), rules), [m.name for m in fighter.moves], []
    for tick in range(ticks):
        pressed = (presses.get((side, tick)) for side in (0, 1))
        fight.step(*(names.index(name) if name else NO_MOVE for name in pressed))
        contacts += [(tick, s, o) for s, o in enumerate(fight.sides["outcome"].tolist()) if o]
    return contacts, fight.sides


def block_for(level):
    return "crouch block" if level == "legs" else "stand block"


def measured(path):
    """Each attack's frame of contact, and its advantage on block and on hit, in the fight step."""
    loaded, _, rules = load_sides(path, None, rules=Rules())
    found = {}
    for attack in loaded.moves.attacks:
        press = {(0, 0): attack.name}
        contacts, hit = exchange(loaded.moves, rules, press, 80)
        guard = {(1, contacts[0][0]): block_for(attack.level)}
        blocked = exchange(loaded.moves, rules, press | guard, 80)[1]
        leads = (int(s["ready_tick"][1] - s["ready_tick"][0]) for s in (blocked, hit))
        found[attack.name] = (contacts[0][0] + 1, *leads)
    return found


def test_the_fight_step_gives_the_tables_own_numbers(saved):
    rows = csv.DictReader(io.StringIO(TABLE))
    keys = "Startup", "On block", "On hit"
    assert measured(saved()) == {r["Move"]: tuple(int(r[key]) for key in keys) for r in rows}


def test_steve_as_it_stands(shared):
    path = shared / "tables" / "tekken8-steve.csv"
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")), delimiter=";"))
    table, found = load_table(path), measured(path)
    left_out = [note for note in table.notes if note.kind == "left out"]
    assert len(found) + len(left_out) == len(rows) == 171
    assert all(rows[note.row - 2]["Command"] == note.move for note in left_out)
    assert {"1", "1,2", "1,1,2", "df+1", "f,F+2", "1+3", "ub+1+2"} <= found.keys()
    assert not {"2+3", "R.df+1+2", "1,2,1", "FLK.1", "WS.1", "afters+1"} & found.keys()
    changed = {(note.move, note.column) for note in table.notes if "played as" in note.text}
    for row in (row for row in rows if row["Command"] in found):
        name, keys = row["Command"], ("Start up frame", "Block frame", "Hit frame")
        attack = table.fighter.move(name)
        is_kept = True, attack.sort == "strike", not attack.knockdown
        for key, number, kept in zip(keys, found[name], is_kept, strict=True):
            if kept and (name, key) not in changed:
                assert row[key].removeprefix("i").lstrip("+").startswith(str(number))
    assert not table.fighter.feints
    assert len(load_table(path, moves="all").fighter.attacks) > 140


def test_punishes_traps_and_links_happen_in_the_fight_step(saved):
    loaded, _, rules = load_sides(saved(), None, rules=Rules())
    fighter = loaded.moves
    for data in frames(saved()).moves:
        first = data.attack
        guard = {(1, first.startup_ticks): block_for(first.level)}
        free = first.total_ticks
        for second in fighter.attacks:
            cover = block_for(second.level)
            start = free + data.on_block_ticks
            wait = max(free, start + second.startup_ticks)
            presses = {(0, 0): first.name, (1, start): second.name, (0, wait): cover}
            outcome = exchange(fighter, rules, guard | presses)[0][1][2]
            assert outcome == (HIT if second.name in data.punishers else STOPPED)

            chain = {(0, 0): first.name, (0, free): second.name}
            contacts = exchange(fighter, rules, guard | chain | {(1, start): "jab"})[0]
            is_trap = [side for _, side, _ in contacts] == [0, 0]
            assert is_trap == (second.name in data.traps_on_block)

            wait = free + max(data.on_hit_ticks, second.startup_ticks)
            outcome = exchange(fighter, rules, chain | {(1, wait): cover})[0][1][2]
            assert outcome == (HIT if second.name in data.links else STOPPED)


def test_what_a_designer_expects_of_the_table(cli, saved):
    moves = {move["move"]: move for move in cli.json("frames", saved())["moves"]}
    assert moves["straight"]["punished_by"] == []
    assert moves["low kick"]["punished_by"] == moves["jab"]["traps_on_block"] == ["jab"]
    assert moves["heavy"]["punished_by"] == ["straight", "jab"]
    assert (moves["jab"]["reacted_to"], moves["sweep"]["reacted_to"]) == (0, 1)


@pytest.mark.parametrize(
    ("cell", "ticks"),
    [
        ("i10", 10), ("i13~14", 13), ("+1", 1), ("-13~-12", -13), ("-11c", -11), ("+21a (+6)", 21),
        ("14(16)", 14), ("5, 18", 5), ("25?", 25), ("\u22124", -4), ("\u00b10", 0), ("12f", 12),
        ("250 ms", 15), ("166,7ms", 10), ("0.5s", 30), ("KD +38", 38), ("(7)", -7), ("7-", -7),
        ("1.2E+01", 12), ("\uff11\uff12", 12), ("", None), ("KND", None), ("13-Dec", None),
        ("#REF!", None), ("+6s", 6), ("+0.1s", 6), ("KD(+38)", 38),
    ],
)  # fmt: skip
def test_time_cells(cell, ticks):
    found = cells.time(cell, "frames")
    assert (found and found.ticks) == ticks


@pytest.mark.parametrize(
    ("cell", "found"), [("6.0/7.0/6.0", (6, False)), ("1.8%", (1.8, False)), ("5/7/2026", None)]
)
def test_damage_cells(cell, found):
    assert cells.damage(cell, commas_part_hits=False) == found


def test_gaps_are_filled_and_reported_by_row_and_column(saved):
    text = "Title\nMove,Damage,Startup,Active,Recovery,On block,On hit\n"
    table = load_table(saved(text + "a,4x3,9,3(5)3,,-6,KND\nb,5,8,2,10,oops,\nc,,8,2,10,1,1\n"))
    a, b = table.fighter.attacks
    assert (a.damage, a.active_ticks, a.recovery_ticks, a.hit_stun_ticks) == (12, 11, 15, 150)
    assert (b.block_stun_ticks, b.hit_stun_ticks) == (8, 16)
    assert {(n.row, n.column, n.kind) for n in table.notes} >= {
        (3, "Damage", "simplified"),
        (3, "Active", "simplified"),
        (3, "Recovery", "assumed"),
        (3, "On hit", "simplified"),
        (4, "On block", "assumed"),
        (5, "Damage", "left out"),
    }
    assert "'oops'" in table.summary


def test_a_street_fighter_sheet(saved):
    table = load_table(saved(FIGHTER_2D))
    moves = {move["move"]: move for move in frames(saved(FIGHTER_2D)).to_dict()["moves"]}
    levels = {name: move["level"] for name, move in moves.items()}
    assert levels == {"5LP": "high", "2MK": "low", "6MP": "mid", "623HP": "high", "LPLK": "high"}
    assert [move["guard"] for move in moves.values()] == ["all", "low", "overhead", "all", "throw"]
    assert [moves["623HP"][key] for key in ("recovery", "on_block", "on_hit")] == [40, -39, 29]
    assert any(note.move == "623HP" and "knockdown" in note.text for note in table.notes)
    assert "Rows left out: needs a jump (1)" in table.summary


@pytest.mark.parametrize(
    ("heading", "levels"), [("Guard", "head body head"), ("Height", "head head body")]
)
def test_beside_mids_only_a_guard_column_makes_high_an_overhead(saved, heading, levels):
    text = f"Move,Damage,Startup,{heading}\na,1,5,All\nb,1,5,High\nc,1,5,Mid\n"
    assert [attack.level for attack in load_table(saved(text)).fighter.attacks] == levels.split()


def test_rows_that_are_no_attacks_do_not_stop_the_rest(saved):
    text = "Moves,Anticipation,Damage (HP)\nSlash,24,10\nBlock,3,0\nDodge,0,0\nShine,1,2\n"
    table = load_table(saved(text))
    assert [attack.name for attack in table.fighter.attacks] == ["Slash"]
    assert [note.row for note in table.notes if note.kind == "left out"] == [3, 4, 5]


def test_columns_are_known_by_their_cells_where_headings_vary(saved):
    text = "Move,Startup,Damage,Risk,Guard,Block type\na,9,1,Low,-3,Overhead\nb,9,1,High,+1,Low\n"
    moves = frames(saved(text)).to_dict()["moves"]
    assert [(move["level"], move["on_block"]) for move in moves] == [("mid", -3), ("low", 1)]
    assert load_table(saved(text)).table.omissions == [
        "No column for Recovery, On hit, so defaults are used",
        "Columns not used: Risk",
    ]


def test_a_note_on_many_rows_is_shown_once(cli, saved):
    shown = cli("frames", saved("name,startup,damage\njab,12,5\nhook,24,14\n")).out
    assert "Recovery: no such column; took 20 frames: rows 2 (jab), 3 (hook)" in shown


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace("12.5", "12,5"),
        lambda text: text.replace(",", "\t"),
        lambda text: "\ufeffFrame data, season 2\n\n" + text.replace("\n", "\r\n,,,\r\n"),
        lambda text: text.replace("On block", "ON_BLOCK").replace("Startup", "Start-up frames"),
        lambda text: text.replace("mid", "MID").replace(",", " , ") + "Total,,90.5,91\n",
        lambda text: text.replace("12.5", "1.25E+01"),
    ],
)
def test_tables_as_people_save_them(saved, change):
    clean = load_table(saved()).fighter
    assert load_table(saved(change(TABLE))).fighter == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("Recovery", "Recovry"), "did you mean 'Recovery'"),
        (TABLE.replace("Damage", "Power"), "no column is headed 'Damage'"),
        (TABLE.replace("Comment", "Damage"), "two columns"),
        (TABLE.replace("Startup", "Startup (ms)"), "frames or milliseconds"),
        (TABLE.replace("quick", "quick, safe"), "row 2 has more cells"),
        (TABLE.replace("quick", '"quick'), "never closed"),
        ("Move,Damage,Startup\nlight,12,500\n", "frames or milliseconds"),
        ("Move,Damage,Startup\nlight,12,0.5\n", "seconds"),
        ('Move,Damage,Startup\nlight,"1,200",5\n', "thousands"),
        ("Character,Move,Damage,Startup\nA,jab,1,5\nB,jab,1,6\n", "2 fighters"),
        ("Move,Damage,Startup\n" + "a,1,5\n" * 1001, "limit"),
        ("1,2\n3,4\n", "no header"),
    ],
    ids=lambda value: value[:24],
)
def test_an_unclear_table_is_refused_with_its_cause(cli, saved, text, cause):
    message = cli.error("frames", saved(text))
    assert "moves.csv" in message and cause in message


@pytest.mark.parametrize(
    ("moves", "names"),
    [
        (None, ["1", "2", "f,F+2"]),
        ("1,2", ["1,2"]),
        ("1;2", ["1", "2"]),
        ("2,flk.1", ["2", "FLK.1"]),
        ("1,2 f,F+2", ["1,2", "f,F+2"]),
        (["plain", "FLK.*"], ["1", "2", "f,F+2", "FLK.1"]),
    ],
)
def test_choosing_rows(saved, moves, names):
    assert [a.name for a in load_table(saved(STRINGS), moves=moves).fighter.attacks] == names


@pytest.mark.parametrize(("moves", "cause"), [("1,2,FLK.1", "one move or two"), ("FLK1", "FLK.1")])
def test_an_unclear_choice_is_refused(saved, moves, cause):
    with pytest.raises(InputError, match=cause):
        load_table(saved(STRINGS), moves=moves)


@pytest.mark.parametrize("milliseconds", [False, True])
@pytest.mark.parametrize(
    "text",
    [TABLE.replace("jab", "-jab"), STRINGS, FIGHTER_2D, EFFECTS],
    ids=["plain", "strings", "2d", "effects"],
)
def test_an_export_stays_text_and_reads_back(saved, tmp_path, text, milliseconds):
    before, copy = load_table(saved(text), moves="all"), tmp_path / "out" / "moves.csv"
    frames(saved(text), moves="all", milliseconds=milliseconds).save(copy)
    after = load_table(copy)
    assert after.fighter == before.fighter
    for name, others in before.table.other_cells.items():
        kept = dict(zip(after.table.other_headings, after.table.other_cells[name], strict=True))
        assert tuple(kept[heading] for heading in before.table.other_headings) == others
    for row in csv.reader(io.StringIO(copy.read_text("utf-8-sig"))):
        assert all(c[1:].isdigit() for c in row if c.startswith(("=", "+", "-", "@")))
        assert "1-2" not in row


def test_the_boxers_export_keeps_its_advantages(tmp_path):
    boxer = frames("boxer")
    boxer.save(tmp_path / "boxer.csv")
    assert measured(tmp_path / "boxer.csv") == {
        m.attack.name: (
            m.attack.startup_ticks + 1,
            m.on_block_ticks,
            5 if m.knocks_down else m.on_hit_ticks,
        )
        for m in boxer.moves
    }


def test_a_table_is_a_fighter(cli, saved):
    table = saved()
    solved = cli.json("solve", table, "--moves", "jab,sweep")
    assert solved["value"] == pytest.approx(0, abs=1e-9)
    assert not any("heavy" in plan for plan in solved["row"])
    thrown = cli.json("bout", table, "--moves", "jab;low kick")["fighters"][0]["thrown"]
    assert thrown and thrown.keys() <= {"jab", "low kick"}
    assert "is also an input" in cli.error("frames", table, "-o", table, "--force")
    assert "neither fighter" in cli.error("solve", "--moves", "jab")
