"""The figures of `feintlab study paper` that bear on the paper's three claims."""

from collections.abc import Iterator

import feintlab
from benchmarks.table import MISSED, row, span, table

PAYING_VALUE = 0.05


def scenario_row(scenario: dict, variety: dict) -> list[str]:
    return row(
        scenario["scenario"].capitalize().replace(" a ", " A "),
        "{:z.2f}",
        f"{scenario['value']:z.3f}",
        scenario["exact"],
        "{paper_mean:z.2f} ± {paper_ci95:.2f}".format(**scenario),
        "{large_mean:z.2f} ± {large_ci95:.2f}".format(**scenario),
        f"{variety['effective_plans']:.1f}",
        f"{variety['A1']:.0%}, {variety['quickest_among_attacks']:.0%}",
    )


def results() -> Iterator[str]:
    study = feintlab.study_paper().to_dict()
    scenarios, variants, verdicts = study["scenarios"], study["variants"], study["verdicts"]
    varieties = {line["scenario"]: line for line in study["diversity"] if line["side"] == "A"}
    yield (
        "In the control, only A feints, invisibly. The score is A's over the paper's whole bout. "
        "Effective plans are e to the entropy of A's strategy."
    )
    runs = len(study["runs"]) // len(scenarios), scenarios[0]["runs"]
    heads = ["Scenario", "Value", "Exact score", *(f"{count:,} runs" for count in runs)]
    yield table(
        [*heads, "Effective plans", "Quickest attack: of actions, of real attacks"],
        *(scenario_row(line, varieties[line["scenario"]]) for line in scenarios),
    )

    paying = [line["value"] for line in variants if line["value"] > PAYING_VALUE]
    others = (
        f'{v["value"]:z.2f} under "{v["variant"]}"' for v in variants if v["value"] <= PAYING_VALUE
    )
    unused = ", ".join(varieties["both feint"]["attacks_never_used"]) or "none"
    yield (
        f"- **Do feints pay?** The study changes {len(variants)} of "
        f"[our choices](sources.md#the-feint-paper) in turn. A's value is {span('{:.2f}', paying)} "
        f"under {', '.join([f'{len(paying)} of them', *others])}.\n"
        f"- **Do they add variety?** Count plans and real attacks, and compare the control: "
        f"a share of actions falls just because feints are actions. Never thrown when both feint: "
        f"{unused}.\n"
        f"- **Does the dual-action model hold?** {verdicts['agreeing']:,} of its "
        f"{verdicts['checked']:,} verdicts on a feint's length agree with the exchanges played out."
    )
    none, lone, both, control = (line["value"] for line in scenarios)
    if max(abs(none), abs(both)) > 1e-6 or lone <= max(control, 0):
        yield f"A should gain only when it alone feints, and more than the control: {MISSED}."
