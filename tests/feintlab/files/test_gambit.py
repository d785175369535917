import numpy as np
import pyspiel

import feintlab


def test_the_matrix_is_saved_for_gambit(tmp_path):
    matrix = tmp_path / "game.csv"
    matrix.write_text(
        ',block,"say ""hi""",\N{CJK UNIFIED IDEOGRAPH-62F3}\\\njab,1,-2.5,0\nhook,1e-9,3,-4\n',
        "utf-8",
    )
    feintlab.solve_matrix(matrix).save(tmp_path)
    head, payoffs = (tmp_path / "reward-matrix.nfg").read_text("ascii").split('\n""\n')
    assert head.endswith('{ { "jab" "hook" }\n{ "block" "say \\"hi\\"" "U+62F3U+005C" }\n}')

    # OpenSpiel's reader takes the payoffs only after counts in place of names.
    game = pyspiel.load_nfg_game('NFG 1 R "" { "Row" "Column" } { 2 3 }\n' + payoffs)
    expected = np.array([[1, -2.5, 0], [1e-9, 3, -4]])
    assert np.array_equal(game.row_utilities(), expected)
    assert np.array_equal(game.col_utilities(), -expected)
