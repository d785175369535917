"""Written by `python -m benchmarks.finder`: refit these, never edit them.

They rest on 147 attacks and 321 other clips, model-labelled.
docs/animation/strikes.md says which.
"""

from feintlab.feint.strikes.judging.evidence import Scale, Weight

ARM = Scale(
    best=22.9,
    weights={
        "burst": Weight(poor=0.65, enough=2.07, cost=1.8),
        "climax": Weight(poor=-0.49, enough=0.0, cost=2.3),
        "arrival": Weight(poor=-0.2, enough=0.0, cost=2.4),
        "calm": Weight(poor=-1.22, enough=0.11, cost=1.8),
        "lead": Weight(poor=-0.77, enough=1.09, cost=2.2),
        "wielding": Weight(poor=-0.59, enough=0.58, cost=0.7),
        "reach": Weight(poor=0.19, enough=0.39, cost=3.7),
        "span": Weight(poor=0.67, enough=0.98, cost=2.0),
        "elbow": Weight(poor=-0.63, enough=0.08, cost=2.5),
        "cocked": Weight(poor=-0.89, enough=-0.27, cost=1.5),
        "aim": Weight(poor=-0.51, enough=0.97, cost=3.2),
        "twist": Weight(poor=-1.73, enough=0.48, cost=3.5),
        "drive": Weight(poor=-0.8, enough=0.8, cost=5.8),
        "advance": Weight(poor=-0.09, enough=0.08, cost=2.6),
        "uprightness": Weight(poor=0.69, enough=0.97, cost=4.5),
        "footing": Weight(poor=-0.22, enough=-0.04, cost=2.8),
        "stance": Weight(poor=-0.29, enough=0.22, cost=2.8),
        "straight_punch": Weight(poor=0.0, enough=1.0, cost=1.5),
        "blocked_out": Weight(poor=0.0, enough=1.0, cost=7.6),
        "leaping_blow": Weight(poor=0.0, enough=1.0, cost=2.3),
    },
)
LEG = Scale(
    best=11.5,
    weights={
        "speed": Weight(poor=-0.24, enough=1.66, cost=1.8),
        "share_of_work": Weight(poor=-0.05, enough=1.26, cost=7.6),
        "travel": Weight(poor=-1.27, enough=-0.07, cost=2.3),
        "extension": Weight(poor=0.0, enough=0.36, cost=1.5),
        "height": Weight(poor=0.07, enough=0.67, cost=1.4),
        "rise": Weight(poor=-0.86, enough=0.19, cost=2.1),
        "aim": Weight(poor=-0.95, enough=0.97, cost=1.2),
        "twist": Weight(poor=-2.3, enough=0.31, cost=0.6),
        "counterpoise": Weight(poor=-0.2, enough=0.33, cost=1.3),
        "uprightness": Weight(poor=0.03, enough=0.97, cost=3.0),
        "sweep": Weight(poor=0.0, enough=1.0, cost=0.5),
        "flying_kick": Weight(poor=0.0, enough=1.0, cost=4.0),
    },
)
FURTHER = Scale(
    best=5.8,
    weights={
        "interval": Weight(poor=-1.79, enough=0.35, cost=7.6),
        "overshadowed": Weight(poor=0.0, enough=1.0, cost=4.1),
        "from_a_guard": Weight(poor=0.08, enough=0.45, cost=2.6),
        "same_reach": Weight(poor=-0.93, enough=-0.01, cost=1.7),
        "no_step": Weight(poor=0.0, enough=1.0, cost=3.2),
    },
)
