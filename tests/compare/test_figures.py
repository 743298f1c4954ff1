"""The charts of a comparison: valid Plotly, and nothing silently missing."""

import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from components.charts import compare
from engine.learners.registry import LEARNER_NAMES
from engine.runs.compare import advance
from engine.runs.compare_frames import Strategies, compare_history
from engine.runs.spec import CompareSpec


def run(scenario, **settings):
    spec = CompareSpec(scenario=scenario, **{"rounds": 30, "repetitions": 50} | settings)
    frames = advance(spec, None, float("inf")).frames
    return compare_history([frame.numbers for frame in frames]), Strategies(**frames[-1].arrays)


def traces(chart):
    """A learner's curve comes before the shapes on it, which share its name."""
    return {trace["name"]: trace for trace in chart.figure["data"][::-1] if "name" in trace}


@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("quadratics", {"learners": LEARNER_NAMES[:12]}),
        ("quadratics", {"learners": LEARNER_NAMES[12:]}),
        ("quadratics", {"dimension": 1, "rounds": 1}),
        ("alternating", {"dimension": 3, "learners": ["gp"], "rounds": 1}),
        ("random-signs", {"repetitions": 1}),
    ],
)
def test_every_chart_is_valid_plotly_and_plain_json(scenario, settings):
    charts = compare.charts(*run(scenario, **settings))
    assert len(charts) == (3 if settings.get("dimension") == 1 else 4)
    for chart in charts:
        go.Figure(json.loads(json.dumps(chart.figure, allow_nan=False)))
        assert chart.reading.endswith(".")


def test_bounds_are_dashed_and_bands_are_drawn_where_they_exist():
    history, _ = run("alternating", learners=["entropy", "greedy", "gp"])
    drawn = traces(compare.regret_chart(history))
    assert {name for name in drawn if "bound" in name} == {"Entropy: bound", "GP: bound"}
    assert drawn["GP: bound"]["line"]["dash"]
    assert "Entropy: 10–90%" in drawn
    assert "GP: 10–90%" not in drawn
    assert drawn["Entropy"]["y"][-1] == pytest.approx(
        history[-1].learners["entropy"].regret, rel=1e-4
    )


def test_regret_of_zero_or_less_is_marked_inside_the_plot():
    history, _ = run("quadratics", learners=["gp"])
    for index, regret in ((4, -0.25), (6, 0.0)):
        history[index].learners["gp"] = replace(history[index].learners["gp"], regret=regret)
    chart = compare.regret_chart(history)
    marks, (low, high) = traces(chart)["GP: zero or less"], chart.figure["layout"]["yaxis"]["range"]
    assert (marks["x"], marks["customdata"]) == ([5, 7], [-0.25, 0.0])
    assert low < np.log10(marks["y"][0]) < high
    assert any("zero or less" in note for note in chart.notes)


def test_the_lower_bound_is_called_a_worst_case_and_drawn_only_for_random_signs():
    assert "Worst-case lower bound" in traces(compare.regret_chart(run("random-signs")[0]))
    assert "Worst-case lower bound" not in traces(compare.regret_chart(run("alternating")[0]))


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_profiles_have_mass_1_and_lean_towards_the_best_action_so_far(dimension):
    drawn = traces(compare.profile_chart(*run("alternating", dimension=dimension, rounds=2)))
    assert drawn.pop("Greedy")["x"] == pytest.approx([-0.5])
    for trace in drawn.values():
        assert np.trapezoid(trace["y"], trace["x"]) == pytest.approx(1, abs=1e-3)
    assert drawn["1.01-norm"]["y"][0] > drawn["1.05-norm"]["y"][0] > drawn["1.5-norm"]["y"][0] > 1


def test_printed_slopes_stand_beside_ours_only_at_the_papers_rates():
    rows = compare.slope_rows(run("quadratics", learners=["ogd", "ons"])[0])
    assert [(row[0], row[3], row[5]) for row in rows] == [("OGD", -0.92, -0.9), ("ONS", None, None)]
    (row,) = compare.slope_rows(run("quadratics", learners=["ogd"], rate="default")[0])
    assert (row[3], row[5]) == (None, None)


def test_notes_give_the_rate_and_the_constants_of_each_bound():
    (note,) = compare.learner_notes(run("quadratics", learners=["ogd"])[0])
    assert "10/t" in note
    assert "G = 5, H = 0.1" in " ".join(note.split())
