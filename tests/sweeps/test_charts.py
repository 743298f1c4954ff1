"""A sweep's charts: what they draw, what they say, and which run each point opens."""

import json

import numpy as np
import pytest

from components.charts.sweeps import sweep_charts
from components.controls.boards import board_data
from engine.games.catalogue import find_game
from engine.runs.spec import PlaySpec, SweepSpec
from engine.sweeps.cores import compute_sweep
from engine.sweeps.sweep import Sweep
from tests.support.sweeps import chase, chase_value, played, solved

TWO = chase(payoff="(x-y)^2 - a*x^2 + b", parameters={"a": 1, "b": 0})
SQUARE = {"kind": "box", "bounds": [[0, 1], [0, 1]]}
FEW = {"kind": "points", "points": [[-1], [0], [1]], "labels": ["<b>", "$0$", "right"]}


def charts_of(spec, measure="gap"):
    return {chart.name: chart for chart in sweep_charts(compute_sweep(spec, workers=1), measure)}


def test_the_value_and_the_support_show_where_pure_play_turns_mixed():
    charts = charts_of(solved(a="2,0.5,0,1.5"))
    line, handles = charts["sweep-value"].figure["data"]
    assert line["x"] == [0, 0.5, 1.5, 2]
    assert line["y"] == pytest.approx(list(map(chase_value, line["x"])), abs=1e-6)
    assert handles["customdata"] == [2, 1, 3, 0]
    assert "on 2 actions from 0 to 0.5; pure from 1.5 to 2" in charts["sweep-x"].reading
    assert charts["sweep-y"].reading == "Play is pure at every value of a."
    assert charts["sweep-x"].figure["data"][0]["y"] == pytest.approx([-1, 1, -1, 1, 0, 0], abs=1e-3)


def test_a_heat_map_has_the_first_parameter_across():
    (cells,) = charts_of(solved(TWO, a="0,0.5,2", b="10,0"))["sweep-map"].figure["data"]
    assert np.allclose(cells["z"], [[1, 0.5, 0], [11, 10.5, 10]], atol=1e-5)
    assert cells["customdata"] == [[1, 3, 5], [0, 2, 4]]


def test_curves_have_bands_only_where_the_seed_matters():
    chart = charts_of(played(learner="entropy,gp", seed="0-2"))["sweep-curves"]
    bands = [trace["legendgroup"] for trace in chart.figure["data"] if trace.get("fill")]
    assert bands == ["Entropy"]
    assert "Every seed gives the same curve for GP" in " ".join(chart.notes)
    run = PlaySpec(game=find_game("g2"), rounds=20, feedback="expected", mesh=30)
    notes = " ".join(charts_of(SweepSpec(run=run, vary={"seed": "0-2"}))["sweep-curves"].notes)
    assert "Every seed gives the same curve:" in notes
    assert "band" not in notes


@pytest.mark.parametrize(
    "spec",
    [
        played(seed="0"),
        played(mesh="1000", rounds="23,47", seed="0,1"),
        played(rate="0.1:10:3:log", learner="entropy,gp"),
        played(rate="default,1", rounds="1,30"),
        played(length=1, a="0:1:20"),
        played(TWO, a="0,2", b="0,1", seed="0,1"),
        played(chase(payoff="a"), a="0,1", seed="0,1"),
        solved(a="1"),
        solved(a="1e-9,1,1e9"),
        solved(chase(payoff="x*y/a"), a="0,1"),
        solved(chase(domain_x=FEW), a="0,2"),
        solved(chase(payoff="a*x1*y - x2^2", domain_x=SQUARE), a="0,2"),
        solved(
            chase(payoff="a+b+c", parameters=dict.fromkeys("abc", 0)), a="0,1", b="0,1", c="0,1"
        ),
    ],
    ids=lambda spec: spec.summary,
)
def test_any_sweep_draws_at_every_stage(spec):
    points = compute_sweep(spec, workers=1).points
    for count in sorted({1, 2, len(points)}):
        for measure in ("gap", "regret_x", "last_gap"):
            charts = board_data(sweep_charts(Sweep(spec, points[-count:]), measure))
            assert "<b>" not in json.dumps([chart["figure"] for chart in charts], allow_nan=False)
    assert charts
