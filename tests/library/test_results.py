"""Every kind of result: its repr, its HTML, its tables, its pickle and its figures."""

import os
import pickle
import signal
import time

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import polars as pl
import psutil
import pytest

import regretlab as rl
from components.charts.play import overview_charts
from engine import progress
from tests.support.runs import frames_of
from tests.support.sweeps import CHASE, chase_value, exactly

MARKUP = "<img src=x>$a$"


def chase_function():
    def payoff(x, y, a):
        return (x - y) ** 2 - a * x**2

    return rl.game_from_function(payoff, (-1, 1), continuous=True, a=0.5)


def labelled():
    return rl.load({"title": MARKUP, "matrix": [[3, -1], [-1, 1]], "actions_x": [MARKUP, "b"]})


RESULTS = {
    "run": (lambda: rl.play("g2", 200), "curves strategies orbit"),
    "run of a function": (lambda: rl.play(chase_function(), 30, mesh=50), "curves strategies"),
    "run on a matrix": (lambda: rl.play(labelled(), 30), "curves strategies orbit"),
    "density": (lambda: rl.solve("g2"), "strategies"),
    "atoms": (lambda: rl.solve(CHASE, a=0.5), "strategies"),
    "matrix": (lambda: rl.solve(labelled()), "strategies"),
    "disc": (lambda: rl.solve("disc"), "strategies"),
    "score": (lambda: rl.score(CHASE, x="uniform", y=0.5), "table strategies"),
    "comparison": (lambda: rl.compare("alternating", rounds=30, mesh=25), "table curves"),
    "own rewards": (lambda: rl.compare(np.eye(3)), "table curves"),
    "seeds": (lambda: rl.sweep(labelled(), seed=[0, 1], rounds=20, workers=1), "slopes"),
    "sweep": (
        lambda: rl.sweep(CHASE, a=[0, 2], learner=["rm", "gp"], rounds=20, mesh=30, workers=1),
        "rows table curves slopes",
    ),
}


@pytest.mark.parametrize(("make", "tables"), RESULTS.values(), ids=RESULTS)
def test_a_result_shows_itself_tabulates_pickles_and_plots(make, tables):
    result = make()
    assert len(repr(result)) < 200
    assert "<table>" in result._repr_html_()
    assert "<img" not in result._repr_html_()
    again = pickle.loads(pickle.dumps(result))
    assert repr(again) == repr(result)
    for name in tables.split():
        table = getattr(result, name)
        assert pd.DataFrame(table).shape == pl.DataFrame(table).shape > (0, 0)
        assert getattr(again, name) == table
    figures = rl.plot(again)
    assert figures
    assert all(isinstance(figure, go.Figure) and figure.data for figure in figures)
    assert not any("<img" in figure.to_json().replace("\\u003c", "<") for figure in figures)


def test_a_runs_figures_are_the_pages():
    run = rl.play("g2", 50)
    frames = frames_of(run.spec)
    page = overview_charts(run.spec, frames[0], frames[-1], [frame.numbers for frame in frames])
    figures = rl.plot(run)
    assert figures.names == [chart.name for chart in page]
    assert list(figures["regret"].data[0].y) == page[2].figure["data"][0]["y"]
    assert all(rl.plot(run, view) for view in ("cumulative", "inside", "orbit"))


@pytest.mark.parametrize("game", ["g2", "g3", "kuhn-poker", chase_function()], ids=str)
def test_a_game_pickles(game):
    game = rl.load(game)
    again = pickle.loads(pickle.dumps(game))
    points = [side.domain.mesh(9).points for side in game.sides]
    assert np.array_equal(again.payoff(*points), game.payoff(*points))
    assert repr(again) == repr(game)


def test_a_table_of_snapshots_has_the_gap_and_is_the_runs_curves():
    run, states = rl.play("g2", 100), list(rl.snapshots("g2", 100))
    for table in (pd.DataFrame(states), pl.DataFrame(states)):
        assert list(table["gap"]) == run.curves["gap"]
        assert "x" not in table.columns


def test_an_orbit_has_every_round():
    """On u = xy, a gradient step of η turns the point, and multiplies its radius by √(1 + η²)."""
    game = rl.game_from_formula("x*y", (-2, 2))
    options = {"learner": "gda", "rate": 0.01, "start": 0.5}
    orbit = rl.play(game, 1500, trace=True, **options).orbit
    turned = (0.5 + 0.5j) * (1 - 0.01j) ** np.arange(1500)
    assert orbit["round"] == list(range(1, 1501))
    assert np.allclose(np.array(orbit["x"]) + 1j * np.array(orbit["y"]), turned)
    assert np.allclose(orbit["average_x"], turned.real.cumsum() / orbit["round"])
    assert rl.play(game, 1500, **options).orbit["x"] == orbit["x"][:1000]


def helpers():
    return [one for one in psutil.Process().children() if "LokyProcess" in " ".join(one.cmdline())]


def test_other_processes_give_the_same_points_and_one_that_dies_costs_one(tmp_path):
    caller = os.getpid()

    def payoff(x, y, a):
        """The caller waits in its first point until a helper has begun the third of its own."""
        if os.getpid() != caller:
            (tmp_path / str(a)).touch()
            if a == 0.75:
                os.kill(os.getpid(), signal.SIGKILL)
        while waiting and a == 0 and not (tmp_path / "0.75").exists():
            time.sleep(0.01)
        return (x - y) ** 2 - a * x**2

    waiting = False
    game, values = rl.game_from_function(payoff, (-1, 1), a=1), [0, 0.25, 0.5, 0.75, 2]
    waiting = True
    shared = rl.sweep(game, a=values, rounds=50, mesh=50, workers=2)
    waiting = False
    alone = rl.sweep(game, a=values, rounds=50, mesh=50, workers=1)
    assert [row["a"] for row in shared if row["error"]] == [0.75]
    assert all(row["value_lower"] <= chase_value(row["a"]) <= row["value_upper"] for row in alone)
    for index in (0, 1, 2, 4):
        assert exactly(shared)[index] == exactly(alone)[index]
    assert helpers() == []


def test_a_sweep_races_a_learner_of_ones_own():
    def stay(seat, t, rate):
        seat.masses[:] = seat.weights

    own = rl.Learner("uniform", "Uniform play", stay)
    sweep = rl.sweep([[1, 0], [0, 0]], learner=[own, "rm"], rounds=50, feedback="expected")
    assert sweep.table["learner"] == ["uniform", "rm"]
    assert sweep.table["gap"][0] == pytest.approx(0.5)
    assert rl.plot(pickle.loads(pickle.dumps(sweep)))
    with pytest.raises(rl.InputError, match="Unknown learner"):
        rl.play("g2", learner="uniform")


def test_a_long_call_shows_progress_and_stops_on_an_interrupt(monkeypatch):
    shown = []

    def interrupt(line, **options):
        shown.append(line)
        if len(shown) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(progress, "print", interrupt, raising=False)
    with pytest.raises(KeyboardInterrupt):
        rl.play("g2", 10**10, progress=True)
    assert shown[0].startswith("\rPlaying [")
    assert not shown[1].strip()
