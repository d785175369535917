"""A zero-sum matrix as a Gambit .nfg file, in the format's payoff version."""

import re
from collections.abc import Sequence

import numpy as np

from feintlab.files.matrix_table import MatrixTable

_NOT_IN_A_LABEL = re.compile(r"[^ -~]|\\")  # Gambit reads printable ASCII, and \ only before "


def nfg_bytes(table: MatrixTable) -> bytes:
    """Each cell is the row player's payoff, then the column player's. Rows change fastest."""
    values, cells = np.unique(table.entries.T, return_inverse=True)
    pairs = np.array([f"{_number(value)} {_number(-value)}" for value in values], object)
    columns = (" ".join(column) for column in pairs[cells.reshape(table.entries.T.shape)])
    names = f"{_labels(table.row_names)}\n{_labels(table.column_names)}"
    head = f'NFG 1 R "feintlab reward matrix" {{ "Row" "Column" }}\n\n{{ {names}\n}}\n""\n'
    return "\n".join([head, *columns, ""]).encode("ascii")


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")


def _labels(names: Sequence[str]) -> str:
    plain = (
        _NOT_IN_A_LABEL.sub(lambda c: f"U+{ord(c[0]):04X}", " ".join(n.split())) for n in names
    )
    return "{ " + " ".join('"' + name.replace('"', '\\"') + '"' for name in plain) + " }"
