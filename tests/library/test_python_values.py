"""Values as Python and its libraries hold them mean what the same text would."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

import regretlab
from components.report.tables import write_rows
from engine.runs.exports import distribution_rows
from regretlab import InputError

HANDS = "rock-paper-scissors"


def weights(score):
    mixture = score.x.mixture
    return dict(zip(mixture.points[:, 0].tolist(), mixture.weights.tolist(), strict=True))


@pytest.mark.parametrize(
    "stated",
    [
        pd.Series([0.5, 0.3, 0.2], index=["Scissors", "Paper", "Rock"]),
        pd.Series([0.2, 0.3, 0.5]).sort_values(ascending=False),
        pd.DataFrame({"Scissors": [0.5], "Paper": [0.3], "Rock": [0.2]}),
        pl.DataFrame({"weight": [0.5, 0.3, 0.2], "action": ["Scissors", "Paper", "Rock"]}),
        [("Scissors", 0.5), ("Paper", 0.3), ("Rock", 0.2)],
        np.array([[0.2], [0.3], [0.5]]),
    ],
)
def test_weights_go_with_their_labels(stated):
    assert weights(regretlab.score(HANDS, stated)) == pytest.approx({0: 0.2, 1: 0.3, 2: 0.5})


def test_pairs_of_an_action_and_a_weight_are_not_read_as_one_long_list():
    score = regretlab.score(np.eye(4), [(0, 0.25), (0, 0.75)])
    assert weights(score) == {0: 1}


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("game", [HANDS, "g2", "g3"])
def test_a_runs_table_of_strategies_scores_as_the_run(game, table):
    run = regretlab.play(game, 20)
    score = regretlab.score(game, table(run.strategies), table(run.strategies))
    for stated, played in ((score.x, run.x), (score.y, run.y)):
        mean = played.mixture.weights @ played.mixture.points
        assert stated.mixture.weights @ stated.mixture.points == pytest.approx(mean)


@pytest.mark.parametrize("labels", [{"actions_x": ["1", "0"]}, {"actions_y": ["-1", "=a"]}])
def test_a_runs_exported_distributions_score_as_the_run(labels, tmp_path):
    game = regretlab.game_from_matrix([[3, -1], [-1, 1]], **labels)
    run, file = regretlab.play(game, 20), tmp_path / "distributions.csv"
    file.write_bytes(write_rows(distribution_rows(run.frames[0], run.frames[-1], run.spec)))
    score = regretlab.score(game, file, file)
    assert score.x.mixture.weights == pytest.approx(run.x.mixture.weights)
    assert score.y.mixture.weights == pytest.approx(run.y.mixture.weights)


def test_a_density_may_be_a_function_of_one_number():
    mixture = regretlab.score("g2", lambda s: math.exp(s)).x.mixture
    assert mixture.weights @ mixture.points[:, 0] == pytest.approx(1 / (math.e - 1))


def test_a_player_is_no_strategy_and_the_message_says_what_is():
    with pytest.raises(InputError, match=r"x\.mixture"):
        regretlab.score("g2", regretlab.play("g2", 1).x)


@pytest.mark.parametrize("name", ["learner", "learners", "Learner", "run.learner"])
def test_player_2_keeps_its_own_learner_however_the_varied_one_is_spelt(name):
    sweep = regretlab.sweep(HANDS, {name: ["rm"]}, learner_y="greedy", rounds=1, workers=1)
    run = sweep.spec.point(0)
    assert (run.learner_x, run.learner_y) == ("rm", "greedy")


def test_an_option_or_a_parameter_overrides_an_opened_sweeps_values():
    link = "game=g3&rounds=1&vary.seed=0-1&vary.pull=0,1"
    for given, seeds, pulls in (({"seed": 7}, [7, 7], [0, 1]), ({"pull": 2}, [0, 1], [2, 2])):
        table = regretlab.sweep(link, workers=1, **given).table
        assert (table["seed"], table["pull"]) == (seeds, pulls)


def test_a_series_is_swept_as_an_array_is():
    sweep = regretlab.sweep(HANDS, seed=pd.Series([4, 7]), rounds=np.array(1), workers=1)
    assert sweep.table["seed"] == [4, 7]


def test_a_function_gets_an_integer_parameter_as_one():
    game = regretlab.game_from_function(lambda x, y, n: len(range(n)) * x - y, (0, 1), n=2)
    assert (game.high, regretlab.load(game, n=3).high) == (2, 3)


@pytest.mark.parametrize("formula", ["x*y", "(x-y)^2 - 0.5x", "sin(x)/y"])
def test_a_formula_in_place_of_a_game_is_told_what_it_lacks(formula):
    with pytest.raises(InputError, match="needs its domains"):
        regretlab.solve(formula)


def test_a_masked_entry_is_missing():
    with pytest.raises(InputError, match="Row 2, column 1: The cell is empty"):
        regretlab.solve(np.ma.masked_equal([[1, 2], [-999, 0]], -999))


def test_the_home_of_nobody_is_refused():
    with pytest.raises(InputError, match="Cannot read"):
        regretlab.load("~no-such-user/game.json")
