"""The runs behind the supplement's figures, and the numbers printed in its tables."""

from dataclasses import dataclass, field
from functools import cache

from ..comparison.scenarios import SCENARIOS
from ..games.catalogue import find_game
from .spec import CompareSpec, PlaySpec


@dataclass(frozen=True, slots=True)
class PaperFigure:
    label: str  # "Figure 4 (n = 3)"
    title: str
    spec: PlaySpec | CompareSpec


@dataclass(frozen=True, slots=True)
class PrintedTable:
    """Log-log slopes as printed: for each learner, of the simulation and then of its bound."""

    label: str
    rounds: int
    slopes: dict[str, tuple[float, float]]
    # Where the sequence is random: our steepest and flattest slope over the seeds 0 to 9.
    # tests/compare/test_paper.py measures them afresh.
    spreads: dict[str, tuple[float, float]] = field(default_factory=dict)


PRINTED_TABLES = {
    ("quadratics", 2): PrintedTable(
        "Table 2 (n = 2)",
        10_000,
        {
            "gp": (-0.564, -0.497),
            "ogd": (-0.920, -0.900),
            "ftal": (-0.780, -0.900),
            "ewoo": (-0.809, -0.900),
            "entropy": (-0.519, -0.446),
            "norm:1.5": (-0.452, -0.333),
        },
        {
            "gp": (-0.62, -0.44),
            "ogd": (-0.94, -0.82),
            "ftal": (-0.72, -0.68),
            "ewoo": (-0.79, -0.50),
            "entropy": (-0.52, -0.51),
            "norm:1.5": (-0.45, -0.44),
        },
    ),
    ("quadratics", 3): PrintedTable(
        "Table 2 (n = 3)",
        4_000,
        {
            "gp": (-0.515, -0.495),
            "ogd": (-0.892, -0.888),
            "ftal": (-0.705, -0.888),
            "ewoo": (-0.676, -0.888),
            "entropy": (-0.481, -0.439),
            "norm:1.5": (-0.396, -0.286),
        },
        {
            "gp": (-0.74, -0.48),
            "ogd": (-0.96, -0.87),
            "ftal": (-0.67, -0.60),
            "ewoo": (-1.02, -0.32),
            "entropy": (-0.49, -0.48),
            "norm:1.5": (-0.41, -0.39),
        },
    ),
    # The paper gives no length for this run. Its bound's slope of −0.446 implies about 10,000.
    ("alternating", 2): PrintedTable(
        "Table 3",
        10_000,
        {
            "entropy": (-0.557, -0.446),
            "norm:1.01": (-0.546, -0.495),
            "norm:1.05": (-0.477, -0.476),
            "norm:1.5": (-0.307, -0.333),
            "norm:1.75": (-0.279, -0.286),
        },
    ),
}


def printed_table(scenario: str, dimension: int) -> PrintedTable | None:
    """Return the paper's slopes for a scenario, if it printed any."""
    return PRINTED_TABLES.get((scenario, dimension))


def _play(game: str, rounds: int) -> PlaySpec:
    return PlaySpec(game=find_game(game), rounds=rounds, rate_x="paper", rate_y="paper")


def _compare(scenario: str, dimension: int, learners: tuple[str, ...] = ()) -> CompareSpec:
    return CompareSpec(
        scenario=scenario,
        dimension=dimension,
        rounds=PRINTED_TABLES[scenario, dimension].rounds,
        repetitions=2500,
        learners=learners or SCENARIOS[scenario].learners,
    )


@cache
def paper_figures() -> dict[str, PaperFigure]:
    """Return Figures 1 to 6 by their numbers. Figure 4 has two halves, "4a" and "4b"."""
    hide_and_seek, potentials = _play("g3", 7_500), tuple(PRINTED_TABLES["alternating", 2].slopes)
    quadratics = "Regret on random quadratics"
    return {
        "1": PaperFigure("Figure 1", "Histograms of play in G2", _play("g2", 1_000_000)),
        "2": PaperFigure("Figure 2", "Regret in G3", hide_and_seek),
        "3": PaperFigure("Figure 3", "Density of play in G3", hide_and_seek),
        "4a": PaperFigure("Figure 4 (n = 2)", quadratics, _compare("quadratics", 2)),
        "4b": PaperFigure("Figure 4 (n = 3)", quadratics, _compare("quadratics", 3)),
        "5": PaperFigure("Figure 5", "The failure of greedy", _compare("alternating", 2)),
        "6": PaperFigure("Figure 6", "Negative entropy", _compare("alternating", 2, potentials)),
    }
