"""The figures of `feintlab study josie`."""

from collections.abc import Iterator

import feintlab
from benchmarks.table import row, span, table


def results() -> Iterator[str]:
    study = feintlab.study_josie().to_dict()
    exact, played, others = (study["length"][k] for k in ("exact", "simulated", "other_equilibria"))

    def both(label: str, form: str, key: str) -> list[str]:
        simulated = " ± ".join(form.format(played[name]) for name in (key, f"{key}_ci95"))
        return row(label, form, exact[key], simulated)

    gains = f"Largest difference from the {len(study['gains'])} published gains"
    yield table(
        ["", "Exact", f"In {played['games']:,} games"],
        both("Value at the start", "{:.5f}", "value"),
        both("Mean turns", "{:.2f}", "mean_turns"),
        both("Games that time out", "{:.2%}", "time_out_share"),
        row(gains, "{:.4f}", study["largest_difference"], None, most=0.0015),
    )
    yield (
        "Time-outs depend on the equilibrium, since a player who cannot lose may finish or wait: "
        f"{others['count']} others give {span('{:.2%}', others['time_out_share'])}."
    )
