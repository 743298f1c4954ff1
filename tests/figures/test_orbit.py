import json

import numpy as np
import plotly.graph_objects as go
import pytest

from components.charts.play import orbit_view, overview_charts
from engine.games.catalogue import find_game
from engine.runs.spec import read_spec
from tests.support.runs import frames_of

UNIT = {"kind": "box", "bounds": [[0, 1]]}
SHARES = {"kind": "simplex", "dimension": 2}


def charts_of(game, view=orbit_view, upto=None, **fields):
    game = find_game(game) if isinstance(game, str) else game
    spec = read_spec({"game": game, "rounds": 1300, **fields})
    frames = frames_of(spec)[:upto]
    charts = view(spec, frames[0], frames[-1], [frame.numbers for frame in frames])
    return {chart.name: chart for chart in charts}


def line(chart, name):
    trace = next(trace for trace in chart.figure["data"] if trace.get("name") == name)
    return np.column_stack([trace["x"], trace["y"]])


@pytest.mark.parametrize("upto", [1, None])
@pytest.mark.parametrize(
    ("game", "names"),
    [
        ("g2", ["orbit"]),
        ("sion-wolfe", ["orbit"]),
        ("badly-scaled", ["orbit"]),
        ("matching-pennies", ["orbit"]),
        (
            {
                "payoff": "x1*y",
                "domain_x": SHARES,
                "domain_y": {"kind": "points", "points": [-1, 2]},
            },
            ["orbit"],
        ),
        ({"payoff": "0", "domain_x": UNIT, "domain_y": UNIT}, ["orbit"]),
        ("rock-paper-scissors", ["orbit-x", "orbit-y"]),
        ({"matrix": [[3, -1, 0], [-2, 1, 0.5]]}, ["orbit-x", "orbit-y"]),
        ({"matrix": [[1, 2]]}, []),
        ("morra", []),
    ],
)
def test_every_kind_of_game_gives_valid_figures(game, names, upto):
    charts = charts_of(game, upto=upto)
    assert list(charts) == [*names, "gaps"]
    assert ("No orbit" in charts["gaps"].notes[-1]) == (not names)
    for chart in charts.values():
        assert go.Figure(json.loads(json.dumps(chart.figure, allow_nan=False))).data


def test_every_early_round_is_drawn_where_the_closed_form_has_it():
    fields = {"learner_x": "gda", "learner_y": "gda", "rate_x": 0.02, "rate_y": 0.02}
    charts = charts_of("bilinear", start_x=0.5, start_y=0, **fields)
    path = 0.5 * (1 - 0.02j) ** np.arange(1300)
    assert line(charts["orbit"], "Last iterate") @ [1, 1j] == pytest.approx(path[:1000], abs=1e-4)
    assert line(charts["orbit"], "Average")[-1] @ [1, 1j] == pytest.approx(path.mean(), abs=1e-4)
    assert line(charts["orbit"], "An equilibrium")[0] == pytest.approx([0, 0], abs=0.005)
    last = path[-1] * (1 - 0.02j)
    gap = line(charts["gaps"], "Last iterate")[-1]
    assert gap == pytest.approx([1300, abs(last.real) + abs(last.imag)], rel=1e-3)


def test_the_star_is_at_the_equilibrium_and_says_when_it_is_only_a_mean():
    star = line(charts_of({"matrix": [[3, -1], [-2, 1]]})["orbit"], "An equilibrium")
    assert star[0] == pytest.approx([3 / 7, 2 / 7], abs=1e-4)
    star = line(charts_of("squared-distance")["orbit"], "An equilibrium's mean")
    assert star[0] == pytest.approx([0.5, 0.5], abs=0.005)


def test_a_label_stays_text():
    game = {"matrix": np.eye(3).tolist(), "actions_x": ["<b>$a$", "b", "c"]}
    assert charts_of(game)["orbit-x"].figure["layout"]["annotations"][0]["text"].startswith("&lt;")


@pytest.mark.parametrize(
    ("game", "name", "slope"),
    [("g2", "Bandit guide, slope −1/3", -1 / 3), ("matching-pennies", "1/√t guide", -1 / 2)],
)
def test_bandit_feedback_has_its_own_guide_and_bound(game, name, slope):
    chart = charts_of(game, overview_charts, feedback="bandit")["regret"]
    assert np.polyfit(*np.log(line(chart, name)).T, 1)[0] == pytest.approx(slope)
    assert len(line(chart, "Bound for both")) == len(line(chart, "Player 1"))


def test_a_learner_that_cannot_move_says_why_under_its_own_chart():
    charts = charts_of("blotto", overview_charts, learner_y="gp", rounds=5)
    assert "never moves" in charts["play-y"].notes[0]
    assert not any("never moves" in note for note in charts["play-x"].notes)
