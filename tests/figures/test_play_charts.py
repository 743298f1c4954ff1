import base64
import gzip
import json
from dataclasses import replace
from functools import cache

import numpy as np
import plotly.graph_objects as go
import pytest

from components.charts.bracket import bracket_chart
from components.charts.canvas import Canvas
from components.charts.cumulative import cumulative_chart
from components.charts.curves import regret_chart
from components.charts.distributions import distribution_chart
from components.charts.payoff import payoff_chart
from components.charts.play import cumulative_charts, inside_charts, overview_charts
from components.charts.theme import LEVELS, themed
from components.playback.painting import encode
from engine.games.catalogue import find_game
from engine.games.files import GameFile, Known
from engine.runs.play_frames import PlayAbout, PlayNumbers
from engine.runs.slices import advance
from engine.runs.spec import PlaySpec
from engine.types import Mixture

UNIT = {"kind": "box", "bounds": [[0, 1]]}
TINY = {"kind": "box", "bounds": [[1e-9, 3e-9], [0, 1e-9]]}
BALL = {"kind": "ball", "center": [0, 0, 5], "radius": 2}


def game(payoff, domain_x=UNIT, domain_y=UNIT):
    return GameFile(payoff=payoff, domain_x=domain_x, domain_y=domain_y)


def shares(count):
    return {"kind": "simplex", "dimension": count}


GAMES = {
    **{name: find_game(name) for name in ("g2", "g3", "blotto", "sion-wolfe", "badly-scaled")},
    "exponential-kernel": find_game("exponential-kernel"),
    "needle": find_game("needle"),
    "constant": game("0"),
    "line against ball": game("x*y1 + y3", UNIT, BALL),
    "four shares against two": game("x1*y1 - x4*y2", shares(4), shares(2)),
    "tiny": game("x1*y - x2", TINY),
}


@cache
def moment(name, index=-1, learner="entropy"):
    spec = PlaySpec(game=GAMES[name], rounds=60, learner_x=learner)
    frames = advance(spec, None, float("inf")).frames
    history = [frame.numbers for frame in frames[: index + 1 or None]]
    return spec, frames[0], frames[index], history


def named(chart, name):
    return next(trace for trace in chart.figure["data"] if trace.get("name") == name)


def history(regrets, can_jump=False):
    about = PlayAbout(0, 1, can_jump, None, None)
    return [
        PlayNumbers(t, 0.25, 0.5, 0.25, 0.4, regret, 0.1, None, 1, None, 1, about=about)
        for t, regret in enumerate(regrets, 1)
    ]


@pytest.mark.parametrize("name", GAMES)
def test_every_kind_of_game_gives_small_valid_figures(name):
    charts = [payoff_chart(GAMES[name])]
    for view in (overview_charts, cumulative_charts, inside_charts):
        first, last = view(*moment(name, 0)), view(*moment(name))
        assert len(gzip.compress(encode(last).encode(), 4)) < 25_000
        assert json.loads(encode(first))[0]["reading"] == first[0].reading
        charts += last
    for chart in charts:
        assert go.Figure(themed(chart.figure, "dark")).data
        assert "nan" not in chart.reading.split()


def test_a_learner_that_picks_points_has_a_strategy_to_show():
    chart = inside_charts(*moment("g2", learner="gp"))[0]
    bars, drawn = named(chart, "Strategy now")["y"], named(chart, "Action drawn")["x"][0]
    assert np.argmax(bars) / 200 == pytest.approx(drawn, abs=0.01)


def test_g2_has_200_bins_under_its_true_density():
    chart = overview_charts(*moment("g2"))[1]
    bars, known = named(chart, "Histogram"), named(chart, "An equilibrium density")
    assert (bars["x0"], bars["dx"]) == (0, 1 / 200)
    assert sum(bars["y"][:200]) / 200 == pytest.approx(1, abs=1e-3)
    s = known["x0"] + known["dx"] * np.arange(200)
    assert known["y"] == pytest.approx(2 / (np.pi * np.sqrt(s) * (1 + s)), abs=0.006)


def test_a_density_says_when_it_is_only_part_of_an_equilibrium():
    partial, whole = (overview_charts(*moment(name))[0] for name in ("exponential-kernel", "g2"))
    assert "67%" in partial.notes[-1]
    assert len(whole.notes) == 1


def test_nothing_is_painted_outside_the_l():
    maps = [t for t in overview_charts(*moment("g3"))[1].figure["data"] if "z" in t]
    assert len(maps) == 2
    for trace in maps:
        shape = tuple(map(int, trace["z"]["shape"].split(",")))
        levels = np.frombuffer(base64.b64decode(trace["z"]["bdata"]), np.uint8).reshape(shape)
        y, x = (np.indices(shape) + 0.5) / shape[0]
        assert not levels[(x > 0.42) & (y > 0.42)].any()
        assert levels[(x < 0.4) | (y < 0.4)].all()


def on_points(domain, points, weights):
    mixture = Mixture(np.array(points, dtype=float), np.array(weights))
    return distribution_chart(Canvas(game("0", domain).domain_x, 0), mixture, 1000)


def test_heavy_atoms_on_a_map_are_marked_and_all_named():
    square = {"kind": "box", "bounds": [[0, 1]] * 2}
    chart = on_points(square, [[1, 0], [0, 1], [0.5, 0.5]], [0.5, 0.46, 0.04])
    discs = chart.figure["data"][-1]
    assert (discs["x"], discs["y"], discs["customdata"]) == ([1, 0], [0, 1], [0.5, 0.46])
    assert min(discs["marker"]["size"]) > 15
    assert chart.reading.endswith("within 0.1 of (1.00, 0.00), and 46% near (0.00, 1.00).")
    ridge = on_points(square, [[0.4 + step / 200, 0.5] for step in range(40)], [0.025] * 40)
    assert ridge.figure["data"][-1]["x"] == []
    corners = on_points(square, [[0, 0], [1, 0], [0, 1], [1, 1]], [0.25] * 4)
    assert corners.reading.endswith("and 75% near 3 other places.")


def test_two_heaps_on_a_line_are_not_read_as_a_range():
    heaps = on_points(UNIT, [[0], [1]], [0.55, 0.45])
    assert heaps.reading.endswith("55% of its play is within 0.1 of 0.00, and 45% near 1.00.")
    three = on_points(UNIT, [[0], [0.5], [1]], [0.4, 0.25, 0.35])
    assert three.reading.endswith("within 0.1 of 0.00, and 60% near 2 other places.")
    even = on_points(UNIT, np.linspace(0, 1, 101)[:, None], [1 / 101] * 101)
    assert even.reading.endswith("from 0.25 to 0.75.")


def test_a_constant_payoff_favours_neither_player():
    (picture,) = payoff_chart(game("7")).figure["data"]
    assert set(base64.b64decode(picture["z"]["bdata"])) == {(1 + LEVELS) // 2}


def test_constants_that_differ_say_whose_they_are():
    assert "slope L = 1.1 for x and 1 for y, range" in overview_charts(*moment("g3"))[2].notes[0]


def test_regret_of_zero_or_less_is_marked_and_explained():
    chart = regret_chart(history([0.5, 0.0, -0.2, 0.1]), 100)
    marks = named(chart, "Player 1: zero or less")
    bottom, top = chart.figure["layout"]["yaxis"]["range"]
    assert (marks["x"], marks["customdata"]) == ([2, 3], [0, -0.2])
    assert bottom < np.log10(marks["y"][0]) < -1 < top
    assert named(chart, "Player 1")["y"] == [0.5, None, None, 0.1]
    assert "zero or less" in chart.notes[-1]
    assert "zero or less" not in regret_chart(history([0.5]), 100).notes[-1]


def test_the_guide_has_slope_minus_a_half_and_bounds_say_they_are_estimated():
    chart = overview_charts(*moment("g2"))[2]
    guide = named(chart, "1/√t guide")
    assert np.polyfit(np.log(guide["x"]), np.log(guide["y"]), 1)[0] == pytest.approx(-0.5)
    assert "r = 2" in chart.notes[0]
    assert "estimated" in chart.notes[0]


def test_the_bracket_claims_no_more_than_was_measured():
    chart = bracket_chart(history([0.1], can_jump=True), 100, None)
    assert chart.reading == "Player 1 secures 0.25 and player 2 concedes 0.5. Gap: 0.25."
    assert chart.notes[0].startswith("Not proved")
    assert "are proved" in overview_charts(*moment("g2"))[3].notes[0]
    assert "may have no value" in chart.notes[1]


def test_a_known_value_written_as_markup_stays_text():
    chart = bracket_chart(history([0.1]), 100, Known(value=0.3, value_text="<b>$1$"))
    assert named(chart, "Value &lt;b&gt;&#36;1&#36;")["y"] == [0.3, 0.3]


def test_the_gap_is_drawn_beside_the_regrets():
    spec, first, frame, numbers = moment("g2")
    gap = named(overview_charts(spec, first, frame, numbers)[2], "Gap")
    assert gap["y"] == pytest.approx([each["gap"] for each in numbers], rel=1e-4)


@pytest.mark.parametrize("value", [0, 1.27, -1e9])
def test_the_bracket_stays_readable_as_it_closes_and_seldom_moves_its_axis(value):
    start = history([0.1])[0]
    rounds = np.unique(np.geomspace(1, 1e6, 100).astype(int)).tolist()
    frames = [
        replace(start, round=t, value_lower=value - 0.3 / t**0.5, value_upper=value + 0.6 / t**0.5)
        for t in rounds
    ]
    windows = set()
    for count, frame in enumerate(frames, 1):
        low, high = bracket_chart(frames[:count], 10**6, None).figure["layout"]["yaxis"]["range"]
        assert low < frame.value_lower < frame.value_upper < high
        assert frame.value_upper - frame.value_lower > (high - low) / 20
        windows.add((low, high))
    assert len(windows) < 10


def test_the_cumulative_view_shows_an_atom_as_a_step_and_a_density_as_a_slope():
    points = np.append(np.linspace(0.0005, 0.9995, 1000), 0.31234)[:, None]
    mixture = Mixture(points, np.append(np.full(1000, 0.0006), 0.4))
    chart = cumulative_chart(Canvas(game("x").domain_x, 0), mixture, 1000)
    x, y = (np.array(chart.figure["data"][0][key]) for key in "xy")
    assert y[x == 0.31234] == pytest.approx([0.187, 0.587], abs=1e-3)
    assert y[x != 0.31234] == pytest.approx((0.6 * x + 0.4 * (x > 0.31234))[x != 0.31234], abs=1e-3)
    assert chart.reading.endswith("the median of x is 0.31.")


@pytest.mark.parametrize("name", ["sion-wolfe", "g2", "needle"])
def test_the_best_response_lies_on_its_own_curve(name):
    last = moment(name)[2].numbers
    ends = last["value_upper"], -last["value_lower"]
    for chart, most in zip(inside_charts(*moment(name)), ends, strict=False):
        curve, star = chart.figure["data"][0], named(chart, "Best reply")
        assert star["y"][0] / last["round"] == pytest.approx(most, abs=0.1 * last["gap"])
        there = np.abs(np.array(curve["x"]) - star["x"][0]) < 1e-5
        assert star["y"][0] in np.array(curve["y"])[there]
