"""Which rows are played, and as what."""

import zipfile

import pytest
from openpyxl import Workbook

from feintlab import InputError, frames, load_fighter, load_table, write_fighter
from feintlab.fighters.tables import cells, notation

TEKKEN = """Command;Hit level;Damage;Start up frame;Block frame;Hit frame;Counter hit frame;Notes
1;h;5;i10;+1;+8;;
1,2;h,h;5,8;i19;-1;+8;;* Combo from 1st hit
1,2,2;h,h,h;5,8,12;;-12;+4;;* Combo from 2nd CH
1,2,2,3;h,h,h,m;5,8,12,9;;-12;+4;;* Combo from 1st hit
df+2;m;12;i15;-12;+32a (+22);;* 4 chip damage on block
db+4;l;10;i18;-23;-3;+17g;
db+4,1;l,m;10,20;;-9;+12d;;Combos from first hit
f,n,d,df+2;h;23;i11;+5;+39a;;
1+3;t;36;i12;-3;+0d;;Throw break 1
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "moves.csv").write_text(text, "utf-8")
        return tmp_path / "moves.csv"

    return save


@pytest.mark.parametrize(
    ("name", "notes", "reason"),
    [
        ("(back to wall).b,b,ub", "", "has a condition"),
        ("OTG.d+1+2", "", "has a condition"),
        ("b+1+3,P", "", "has a condition"),
        ("b+2+4", "Parries punches", "has a condition"),
        ("Left throw", "", "has a condition"),
        ("stomp", "Only hits a grounded opponent", "has a condition"),
        ("Riposte", "", "has a condition"),
        ("2+3", "* Heat Burst", "costs meter"),
        ("R.df+1+2", "", "costs meter"),
        ("236236P", "", "costs meter"),
        ("623PP", "", "costs meter"),
        ("EX Fireball", "", "costs meter"),
        ("finisher", "Costs 2 bars", "costs meter"),
        ("SS.2", "", "needs a stance"),
        ("ws1+2", "", "needs a stance"),
        ("Jumping HK", "", "needs a jump"),
        ("5MP~LK", "", "a string that is not guaranteed"),
        ("df+1,2", "Combo from 1st hit when off-axis", "a string that is not guaranteed"),
        ("f+2,NWG.1+2", "", "a string that is not guaranteed"),
        ("1,f", "", "a string that is not guaranteed"),
        ("f,F+2", "* Heat Engager", None),
        ("cr.MK", "", None),
        ("c.S", "", None),
        ("superman punch", "Wall splats", None),
        ("Heavy 2", "Can be followed up", None),
    ],
)
def test_rows_that_need_more_than_neutral(saved, name, notes, reason):
    text = f"Move;Damage;Startup;On block;Notes\njab;5;10;1;\n{name};25;10;;{notes}\n"
    table = load_table(saved(text))
    assert [note.text for note in table.notes if note.kind == "left out"] == [reason] * bool(reason)
    assert len(load_table(saved(text), moves="all").fighter.attacks) == 2


@pytest.mark.parametrize(
    ("heading", "cells", "played"),
    [
        ("Meter cost", ",,1", "ab"),
        ("Cost", "5,10,15", "abc"),
        ("Type", "normal,special,super", "ab"),
        ("Condition", "standing,opponent down,-", "ac"),
    ],
)
def test_columns_that_give_conditions(saved, heading, cells, played):
    rows = (f"{name},5,10,{cell}" for name, cell in zip("abc", cells.split(","), strict=True))
    table = load_table(saved("\n".join([f"Move,Damage,Startup,{heading}", *rows])))
    assert "".join(attack.name for attack in table.fighter.attacks) == played


def test_a_command_beside_a_name_decides_too(saved):
    text = "Name,Input,Damage,Startup\nJab,5LP,300,4\n,2MK,500,8\nDive,j.2K,600,9\n"
    table = load_table(saved(text))
    assert [attack.name for attack in table.fighter.attacks] == ["Jab", "2MK"]
    assert table.table.is_2d


@pytest.mark.parametrize(
    ("cell", "falls", "launches"),
    [
        ("+13a", True, False), ("+34a (+24)", True, True), ("+21a (+6)", True, False),
        ("+0d", True, False), ("HKD +46", True, False), ("Launch (JG?)", True, True),
        ("D", True, False), ("+14c", False, False), ("+8", False, False),
        ("+7 (dash)", False, False),
    ],
)  # fmt: skip
def test_cells_that_knock_down(cell, falls, launches):
    assert (cells.is_knockdown(cell), cells.is_launch(cell)) == (falls, launches)


@pytest.mark.parametrize(
    ("command", "ticks"), [("df+1,2", 0), ("f,F+2", 1), ("qcf+1", 2), ("f,n,d,df#2", 3)]
)
def test_a_motion_takes_time(command, ticks):
    assert notation.input_ticks(command) == ticks


def test_a_tekken_table_as_a_player_reads_it(saved):
    moves = {move["move"]: move for move in frames(saved(TEKKEN)).to_dict()["moves"]}
    assert list(moves) == ["1", "1,2", "df+2", "db+4", "db+4,1", "f,n,d,df+2", "1+3"]
    assert (moves["1,2"]["startup"], moves["1,2"]["damage"]) == (10, 13)
    assert moves["df+2"]["punished_by"] == ["1,2", "1"]  # The electric takes 14 frames to input.
    assert (moves["df+2"]["hit"], moves["df+2"]["chip"]) == ("KD +32", 4)
    assert moves["db+4,1"]["on_block"] == -23
    assert moves["db+4"]["counter_hit"] == "+9"
    assert not any(move["infinite"] for move in moves.values())
    assert load_table(saved(TEKKEN)).fighter.move("1+3").escape == 0.75


def test_one_row_of_several_hits_is_as_its_notes_say(saved):
    text = TEKKEN + "d+3+4;l,h;5,15;i14;-8;+30a;;Combo from 1st CH\n"
    text += "d+3;l,h;5,9;i16;-8;+3;;-25 if 1st hit is blocked\nb+3;m;20;i42;+10g;+19c;;\n"
    moves = {move["move"]: move for move in frames(saved(text)).to_dict()["moves"]}
    assert "d+3+4" not in moves
    assert (moves["d+3"]["on_block"], moves["b+3"]["on_block"]) == (-25, 9)
    assert moves["b+3"]["knocks_down"]


def test_a_combo_is_a_launchers_damage(saved):
    text = "Move,Damage,Startup,On hit,Counter hit,Combo damage,CH combo damage\n"
    text += "hop,12,15,+32a,,65,\nhook,10,13,+2,+61a,,70\nlift,12,16,+40a,,,\n"
    table = load_table(saved(text))
    hop, hook, _ = table.fighter.attacks
    assert (hop.damage, hop.knockdown, hook.damage, hook.knockdown) == (65, True, 10, None)
    assert (hook.counter_damage, hook.counter_knockdown) == (70, True)
    assert table.table.omissions[0].endswith("CH combo damage: lift")


def test_an_infinite_through_two_moves_is_reported_first(saved):
    text = (
        "Move,Damage,Startup,Recovery,On hit,Comment\na,5,10,9,+14,\nb,5,14,9,+10,\nc,5,15,9,+9,\n"
    )
    assert frames(saved(text)).caveats[0].startswith("Infinite: a; b can link")


@pytest.fixture
def roster(tmp_path):
    book = Workbook()
    book.active.title = "Read me"
    book.active.append(["Frame data, season 2"])
    for name, damage in (("Ken", 5), ("リュウ", 7.5)):
        sheet = book.create_sheet(name)
        for row in ([name], [], ["Move", "Damage", "Startup", "On block", "Chip"]):
            sheet.append(row)
        sheet.append(["1,2", damage, 10.0, -3, 0.2])
        sheet.append([1, damage, "i10", "+1", 0.2])
        sheet["E5"].number_format = "0%"
    book.save(tmp_path / "roster.xlsx")
    return tmp_path / "roster.xlsx"


def test_a_workbook_has_a_sheet_for_each_character(roster, saved, tmp_path):
    clean = load_table(saved("Move,Damage,Startup,On block,Chip\n1,7.5,10,1,20%\n")).fighter
    fighter = load_fighter(f"{roster}:リュウ").moves
    assert (fighter.name, fighter.attacks) == ("リュウ", clean.attacks)
    write_fighter(f"{roster}:ken", tmp_path / "ken.toml")
    assert load_fighter(tmp_path / "ken.toml").table.fighter.attacks[0].damage == 5
    with pytest.raises(InputError, match=r"2 fighters \(Ken, リュウ\).*roster.xlsx:Ken"):
        load_fighter(roster)
    with pytest.raises(InputError, match="did you mean 'Ken'"):
        load_fighter(f"{roster}:Kem")


def test_a_character_column_parts_a_table(saved):
    path = saved("Character,Move,Damage,Startup\nA,jab,1,5\n,hook,2,9\nB,jab,3,6\n")
    assert [len(load_fighter(f"{path}:{name}").moves.attacks) for name in "AB"] == [2, 1]


def test_files_that_are_no_tables_get_a_message_that_fits(cli, tmp_path):
    (tmp_path / "ryu.json").write_text('[{"input": "5LP", "startup": 4}]')
    assert "Save frame data as CSV or .xlsx" in cli.error("frames", tmp_path / "ryu.json")
    (tmp_path / "old.xls").write_text("x")
    assert "save the sheet as CSV" in cli.error("frames", tmp_path / "old.xls")
    (tmp_path / "torn.xlsx").write_text("x")
    assert "torn.xlsx: cannot be read as an .xlsx" in cli.error("frames", tmp_path / "torn.xlsx")
    with zipfile.ZipFile(
        tmp_path / "vast.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as vast:
        vast.writestr("xl/sharedStrings.xml", bytes(129 << 20))
    assert "limit" in cli.error("frames", tmp_path / "vast.xlsx")
