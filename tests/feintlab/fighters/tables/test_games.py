"""Made-up tables in the ways of other games, read as a player of each would read them."""

import pytest

from feintlab import frames
from feintlab.fighters.tables import cells


@pytest.fixture
def read(tmp_path):
    def moves_of(text):
        (tmp_path / "moves.csv").write_text(text, "utf-8")
        found = frames(tmp_path / "moves.csv")
        return {move["move"]: move for move in found.to_dict()["moves"]}, found

    return moves_of


def test_street_fighter(read):
    moves, found = read("""Move,Command,Startup,Hit Advantage,Damage,Attack Level,CH hit adv.
stand LP,,4,3,30,H,5
crouch MK,,7,1,50,L,3
chop,f+MP,21,0,30*40,M*M,0
fireball LP,qcf+LP,13,-1,60,H,1
fireball EX,qcf+PP,11,KD,50*50,H*H,KD
air spin,qcb+LK(air),9,KD,90,H,KD
big fireball,"qcf,qcf+P",5,KD,300,H,KD
health,950,,,,,
V-TRIGGER,,,,,,
stand LP,,4,3,45,H,5
""")
    assert {name: move["guard"] for name, move in moves.items()} == {
        "stand LP": "all", "crouch MK": "low", "chop": "overhead", "fireball LP": "all",
    }  # fmt: skip
    assert (moves["chop"]["damage"], moves["stand LP"]["counter_hit"]) == (70, "+5")
    assert found.fighter.moves.health == 950


def test_a_mode_in_a_column_and_a_total_that_cannot_be(read):
    moves, _ = read("""Move,Startup,Active,Total,Damage,V-Trigger
stand LP,4,2,12,30,
run kick,24,2,22,70,
hot LP,4,2,12,45,true
""")
    assert {name: move["recovery"] for name, move in moves.items()} == {
        "stand LP": 7,
        "run kick": 20,
    }


def test_a_move_that_is_only_named_heads_no_section(read):
    moves, _ = read("Move,Damage,Startup\njab,5,10\nSuper,,\nhook,9,14\nJumps,,\nkick,9,9\n")
    assert list(moves) == ["jab", "hook"]


@pytest.mark.parametrize(("cell", "total"), [("20*3", 60), ("40*60", 100), ("34*28x4", 146)])
def test_a_star_multiplies_or_parts_hits(cell, total):
    assert cells.damage(cell, commas_part_hits=False)[0] == total


def test_guilty_gear(read):
    moves, found = read("""name|input|damage|guard|startup|onBlock|level
5P|5P|28|All|5|-1|1
c.S|c.S|44|All|8|3|4
5D|5D|45|High|20|-15|2
Piledriver|632146P|150|Ground Throw|5||
Sky Grab|623H|60|Air Guard Crush|12|4|
Meteor|632146H|120|All|9|-30|4
Rear Punch|bt.P|30|All|5|2|2
Big Dust|5D Powered|90|All|9|8|4
Echo|214S|90|All|~+9|8|4
Dead Angle Attack|6XX|25|All|12|-13|2
""")
    assert {name: move["guard"] for name, move in moves.items()} == {
        "5P": "all", "c.S": "all", "5D": "overhead", "Piledriver": "throw",
    }  # fmt: skip
    assert "Columns not used: level" in found.caveats


@pytest.mark.parametrize("cell", ["Total 46", "46 total"])
def test_a_projectile_gives_its_total_as_its_recovery(read, cell):
    assert read(f"Move,Damage,Startup,Recovery\n236P,30,10,{cell}\n")[0]["236P"]["recovery"] == 36


def test_soulcalibur(read):
    moves, found = read("""Attack;Level;DMG;IMP;GRD;HIT;Notes
A;H;10;12;-6;2;
AA;H H;10, 12;12;-8;2;NC
AAB;H H M;10, 12, 20;12;-12;KND;NCC
3B;M;22;18;-14;LNC;
3B (tip range);M;30;18;-4;LNC;
2K;L;12;16;-14;-2;
A+B;M;30;24;-8;STN;
44aB;M;80;65;UB;KND;
WR B;M;20;13;-6;4;
""")
    assert list(moves) == ["A", "AA", "3B", "2K", "A+B", "44aB"]
    assert found.fighter.moves.move("A").ducked
    assert (moves["3B"]["guard"], moves["44aB"]["guard"]) == ("mid", "unblockable mid")
    assert (moves["3B"]["punished_by"], moves["A+B"]["knocks_down"]) == (["AA", "A"], True)


def test_virtua_fighter_punches_twice_for_no_meter(read):
    text = "Command;Lvl;Dmg;Exe;Grd;Notes\nP;H;12;12;2;\n46PP;M;30;14;-9;NC\nPK;H;20;12;-5;\n"
    assert list(read(text + "6P;M;16;14;-4;\nP+G;Throw;40;10;;\n")[0]) == ["P", "46PP", "6P", "P+G"]


def test_mortal_kombat(read):
    moves, found = read("""\
category;moveName;notation;damage;blockDamage;moveType;info;startup;hitAdvantage;blockAdvantage
basicAttacks;Jab;1;2.00;0.300;High;;7;17;-2
basicAttacks;Poke;D+1;2.00;0.300;Mid;;7;12;-5
basicAttacks;Axe;B+2;9.00;1.350;Overhead;;26;30;-6
basicAttacks;Sweep;B+4;7.00;1.050;Low;;15;20;-4
jumpingAttacks;Dive;3;9.00;1.350;Mid;;8;20;-8
getupAttacks;Rise;U+3;9.00;1.350;Mid;;11;14;-3
specialMoves;Burst;DB2;9.00;1.350;Mid;• Costs 1 bar of Offensive Gauge.;11;14;-3
throws;Back Throw;1+3;13.00;;Throw;;10;14;
""")
    assert {name: move["guard"] for name, move in moves.items()} == {
        "Jab": "high", "Poke": "special mid", "Axe": "mid", "Sweep": "low", "Back Throw": "throw",
    }  # fmt: skip
    assert moves["Axe"]["chip"] == 1.35
    assert not (moves["Jab"]["knocks_down"] or moves["Jab"]["links_into"])
    assert found.fighter.moves.move("Back Throw").escape == 0


def test_more_of_tekken(read):
    moves, found = read("""Command;Hit level;Damage;Startup;Block;Hit;Notes
1;h;5;i10;+1;+8;
1,2;h,h;5,9;i10;-1;+6;
uf+3+4;mm;8,10;i14;-14;+6;
qcf+2;m;40;13;-17;KFUD;
qcf+2 (Close);m;60;13;-17;KFUD;
CH b+1;h,th;20,25;i13;;+0;
P:b+2;m;35;i13;;;
WallBack.b,b,ub;m;21;i40;-8;+2;
f+2+3;m;35;i22;-9;+7;* Only once per match
D(two seconds)n, u+4;m;60;14;-40;Launch;
df+3+4;t;30;i28;;+1d;* Cannot throw break.
1,NSS.1;h,m;5,25;i10;-9;+16a;* Combo from 1st hit
WS b_f~2;m;21;19;-10;KD;
d+1+4;m!;60;i29;;-32a;* 60 self damage
1,4;h,m;520;i10;-9;+3;* Combo from 1st hit
1+4;m;20;i6~9;-15;+14c;
ff2;h;21,15;14;-10;KD;
""")
    assert list(moves) == ["1", "uf+3+4", "qcf+2", "df+3+4", "ff2"]
    assert (moves["ff2"]["damage"], found.fighter.moves.move("ff2").input_ticks) == (36, 1)
    assert (moves["uf+3+4"]["guard"], moves["uf+3+4"]["damage"]) == ("mid", 18)
    assert moves["qcf+2"]["knocks_down"]
    assert found.fighter.moves.move("df+3+4").escape == 0
    assert any(caveat.startswith("No string is played") for caveat in found.caveats)
