"""Bars, tables and exports of games with finite domains."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from components.charts.canvas import Canvas
from components.charts.distributions import distribution_chart
from components.charts.payoff import payoff_chart
from components.charts.play import inside_charts, overview_charts
from components.editor.thumbnails import thumbnail
from components.exports.matrices import finite_tables
from engine.domains.points import Points
from engine.games.build import build_game
from engine.games.files import GameFile
from engine.inputs import validated
from engine.runs.exports import Record, distribution_rows
from engine.runs.slices import advance
from engine.runs.spec import PlaySpec
from engine.types import Mixture

LABELLED = {"matrix": [[3, -1, 9], [-2, 1, 9]], "actions_x": ["<b>Up</b>", "$Down$"]}
DISC = {"kind": "ball", "center": [0, 0], "radius": 1}
CORNERS = {"kind": "points", "points": [[0, 1], [1, 0], [-1, 0]]}
LINE = {"kind": "box", "bounds": [[0, 1]]}
GAMES = {
    "labelled": LABELLED,
    "one entry": {"matrix": [[0]]},
    "large": {"matrix": np.random.default_rng(0).random((300, 40))},
    "points and a disc": {"payoff": "distance(x, y)", "domain_x": CORNERS, "domain_y": DISC},
    "a line and points": {"payoff": "x*y1 - y2", "domain_x": LINE, "domain_y": CORNERS},
}


def record_of(game):
    spec = PlaySpec(game=validated(GameFile, game), rounds=200)
    frames = advance(spec, None, float("inf")).frames
    return Record(spec, frames[0], frames[-1], [frame.numbers for frame in frames], 0.0)


def test_each_action_has_a_bar_as_tall_as_its_share():
    domain = Points(points=[5, 1, 100], labels=["a", "b", "c"])
    played = Mixture(np.array([[100.0], [5.0]]), np.array([0.75, 0.25]))
    chart = distribution_chart(Canvas(domain, 0), played, 4)
    bars = chart.figure["data"][0]
    assert np.interp([0, 1, 2], bars["x"], bars["y"]).tolist() == [0.25, 0, 0.75]
    assert chart.figure["layout"]["xaxis"]["ticktext"] == ["a", "b", "c"]
    assert chart.reading == "After 4 rounds: a (25%), c (75%)."


def test_the_payoff_is_drawn_as_it_is_written():
    figure = payoff_chart(validated(GameFile, LABELLED)).figure
    written = figure["data"][1]
    assert (
        dict(zip(zip(written["y"], written["x"], strict=True), written["text"], strict=True))[1, 0]
        == "−2"
    )
    assert figure["data"][0]["z"]["shape"] == "2,3"
    assert figure["layout"]["yaxis"]["range"] == [1.5, -0.5]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_chart_is_finite_and_keeps_labels_as_text(game):
    record = record_of(game)
    moment = record.spec, record.first, record.last, record.history
    charts = [*overview_charts(*moment), *inside_charts(*moment), payoff_chart(record.spec.game)]
    for chart in charts:
        text = json.dumps(chart.figure, allow_nan=False)
        assert "<b>Up" not in text
        assert "$Down" not in text
        assert len(text) < 60_000
    assert len(ElementTree.fromstring(thumbnail(build_game(record.spec.game))))


def test_exports_name_the_actions():
    record = record_of(LABELLED)
    matrix, play_x, _ = finite_tables(record.spec.game, record)
    assert matrix.rows == [("<b>Up</b>", 3, -1, 9), ("$Down$", -2, 1, 9)]
    rows = distribution_rows(record.first, record.last, record.spec)
    shares = [(row["action"], row["weight"]) for row in rows if row["player"] == "x"]
    assert shares == play_x.rows
