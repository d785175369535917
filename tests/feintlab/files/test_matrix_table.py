import numpy as np
import pytest

from feintlab.errors import InputError
from feintlab.files.matrix_table import MatrixTable, matrix_csv, read_matrix

NAMED = ("up", "down"), ("left", "right")
PLAIN = ("row 1", "row 2"), ("column 1", "column 2")


def read(tmp_path, text):
    path = tmp_path / "game.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_matrix(path)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5,-2\n0,3", PLAIN),
        ("1,5;-2\n0;3\n", PLAIN),
        ("My game\n\n1.5\t-2\n0\t3\n\n", PLAIN),
        (",left,right\nup,1.5,-2\ndown,0,3", NAMED),
        ("left,right\nup,1.5,-2\ndown,0,3", NAMED),
        ('\ufeff"A", "left", "right"\r\n"up", 15e-1, \u22122\r\n"down", 0, +3\r\n', NAMED),
        ("sep=;\nTitle;;;\n;;;\n;;left;right;\n;up;1,5;-2;\n;;;\n;down;0;3;\n", NAMED),
        (',left,right\nup,"1,5",-2\ndown,0,3', NAMED),
        ("left,right\n1.5,-2\n0,3", (PLAIN[0], NAMED[1])),
        ("up,1.5,-2\ndown,0,3", (NAMED[0], PLAIN[1])),
        ("Move,left,right\n1,1.5,-2\n2,0,3", (("1", "2"), NAMED[1])),
        ("Strategy,1,2\nup,1.5,-2\ndown,0,3", (NAMED[0], ("1", "2"))),
        ("A vs B,1,2\n1,1.5,-2\n2,0,3", (("1", "2"), ("1", "2"))),
        ("id,left,right\n17,1.5,-2\n40,0,3", (("17", "40"), NAMED[1])),
        ("Move,Stay\n1.5,-2\n0,3", (PLAIN[0], ("Move", "Stay"))),
        (",left,right,Min\nup,1.5,-2,-2\ndown,0,3,0", NAMED),
        (",left,right,Row min\nup,1.5,-2,-2\ndown,0,3,0\nCol max,1.5,3,", NAMED),
        (",Mean,left,right\nup,-0.3,1.5,-2\ndown,1.5,0,3\nTotal,1.2,1.5,1", NAMED),
        *(
            (f",left,right,{name}\nup,1.5,-2,-2\ndown,0,3,0", NAMED)
            for name in ("Min payoff", "Min (row)", "Lowest", "Worst-case", "MaxMin", "RowMin")
        ),
        (",left,right,Row Minima\nup,1.5,-2,-2\ndown,0,3,0\nMax of column,1.5,3,", NAMED),
        (",left,right,Average win rate\nup,1.5,-2,-0.25\ndown,0,3,1.5", NAMED),
        (",min,max\nup,1.5,-2\ndown,0,3", (NAMED[0], ("min", "max"))),
        ("150%,-200 %\n0,300%", PLAIN),
        ("left,right,Move,Notes\n1.5,-2,up,checked\n0,3,down,", NAMED),
        ("#,Move,left,right\n1,up,1.5,-2\n2,down,0,3", NAMED),
        ("\uff11.\uff15,-2\n0,3", PLAIN),
        ("3/2,(2)\n0/5,3", PLAIN),
        ("1 1/2;\u20134/2\n0;3", PLAIN),
        (",0,1\n0,1.5,-2\n1,0,3", (("0", "1"), ("0", "1"))),
        ("A\\B,10,20\n10,1.5,-2\n20,0,3", (("10", "20"), ("10", "20"))),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, names):
    table = read(tmp_path, text)
    assert table.entries.tolist() == [[1.5, -2], [0, 3]]
    assert (table.row_names, table.column_names) == names


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("7", [[7]]),
        ("1,2,3", [[1, 2, 3]]),
        ("1\xa0200,½", [[1200, 0.5]]),
        ("Title\n1,2,3", [[1, 2, 3]]),
        ("only\n1\n2", [[1], [2]]),
        (",only\na,1\nb,2", [[1], [2]]),
    ],
)
def test_one_row_or_one_column(tmp_path, text, entries):
    assert read(tmp_path, text).entries.tolist() == entries


@pytest.mark.parametrize("name", ["Max", "Max range poke"])
def test_a_choice_that_is_only_near_the_best_is_played(tmp_path, name):
    table = read(tmp_path, f",a,b\n{name},52%,53%\nx,55%,45%\ny,45%,55%")
    assert table.row_names == (name, "x", "y")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b\nc,d", "no numbers"),
        ("1,2\n3", "line 2, cell 2: a payoff is missing"),
        ("1,,2\n3,4,5", "line 1, cell 2: a payoff is missing"),
        (",1,2\n3,4\n5,6,7", "payoff is missing"),
        ("1,x\n3,4", "line 1, cell 2: 'x' is not a number"),
        ("l,2\n3,4", "'l' is not a number"),
        ("1,2\n3,nan", "'nan' is not a number"),
        ('1,2\n3,"1,000"', "thousands or decimals"),
        ("1.000;2\n3,5;4", "points and numbers with commas"),
        (",a,b\nx,1,2\ny,3,4\nTotal,4,9", "'Total' looks like a summary"),
        (",a,b,Min\nx,1,2,0\ny,3,4,3", "'Min' looks like a summary"),
        ("Boxer,a,b\n1,3,2\n2,1,4", "first column could number the rows"),
        ("Boxer,1,2\nx,3,2\ny,1,4", "first row could number the columns"),
        ("0,1,2\n5,1,2\n3,4,1\n2,2,7", "line 1 could number the columns"),
        (",a,b\nx,60%,40\ny,30%,70%", "percentages, and '40' without"),
        ("1.200;2\n3;4", "points could mark thousands"),
        ("1,2\n3,1/0", "'1/0' is not a number"),
        ("a,b,c\n1,2\n3,4", "names 3 columns"),
        (",a,a\nx,1,2", "2 columns are named 'a'"),
        (",a,b\nx,1,2\n,3,4", "row 2 has no name"),
        (b"1,2\n\x81\x8d,3", "UTF-8"),
    ],
)
def test_a_faulty_or_ambiguous_table_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"game\.csv: .*{cause}"):
        read(tmp_path, text)


def test_a_written_table_reads_back_and_holds_no_formula(tmp_path):
    entries = np.random.default_rng(0).normal(size=(2, 2)) * [1e-9, 1e9]
    written = matrix_csv(MatrixTable(("=1+1", "a, b; c"), ("1", "é"), entries))
    assert b"\n'=1+1," in written
    table = read(tmp_path, written)
    assert np.array_equal(table.entries, entries)
    assert (table.row_names, table.column_names) == (("=1+1", "a, b; c"), ("1", "é"))
