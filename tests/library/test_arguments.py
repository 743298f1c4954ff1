"""Arguments as people write them, and errors that name the argument."""

import subprocess
import sys
import traceback
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import regretlab as rl
from engine import notebook
from engine.runs.slices import complete
from engine.runs.sources import game_run

PENNIES = [[3, -1], [-1, 1]]


def test_the_import_loads_nothing_until_it_is_used():
    code = "import regretlab, sys; print({'numpy', 'engine', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_public_name_is_there_and_documented():
    assert set(rl.__all__) == {*notebook.__all__, "plot", "Figures", "Learner"}
    assert all(getattr(rl, name).__doc__ for name in dir(rl))


def test_a_run_is_the_commands_run():
    run = rl.play("g3", 300, pull=0.3, rate=(2, 0.5), rate_y=0.1, seed=np.int64(4), mesh=200)
    options = {"rounds": 300, "rate_x": "2,0.5", "rate_y": "0.1", "seed": 4, "mesh": 200}
    printed = complete(game_run("play", "g3", ["pull=0.3"], **options))
    assert (run.value_lower, run.gap) == (printed["value_lower"], printed["gap"])


@pytest.mark.parametrize(
    "game",
    [PENNIES, np.array(PENNIES), pd.DataFrame(PENNIES), "[3 -1; -1 1]", {"matrix": PENNIES}],
    ids=lambda game: type(game).__name__,
)
def test_a_matrix_is_a_game(game):
    assert rl.solve(game).upper == pytest.approx(1 / 3)


@pytest.mark.parametrize("domain", [(0, 2), [0, 2], np.array([0, 2]), [(0, 2)], ("0", "4/2")])
def test_a_pair_is_an_interval(domain):
    game = rl.game_from_formula("x*y", domain)
    assert game.domain_x == game.domain_y == rl.interval(0, 2)


def test_a_function_has_parameters_too():
    game = rl.game_from_function(lambda x, y, a: a * (x - y) ** 2, (0, 1), continuous=True, a=1)
    assert rl.solve(game, a=8).upper == pytest.approx(2, abs=1e-5)
    assert rl.score(rl.load(game, a=4), y=0).value_upper == pytest.approx(4)


def test_a_changed_copy_of_a_game_is_not_played_as_the_original():
    game = rl.game_from_formula("(x-y)^2", (0, 1))
    doubled = rl.game_from_function(lambda x, y: 2 * (x - y) ** 2, (0, 1))
    changes = {name: getattr(doubled, name) for name in ("payoff", "high", "prover", "proved")}
    assert rl.solve(replace(game, **changes)).upper == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rl.play("g22"), "game: .*'g2'"),
        (lambda: rl.play(None), "game: 'None' is not a game"),
        (lambda: rl.play(lambda x, y: x), "game: .*game_from_function"),
        (lambda: rl.solve([[1, 2], [3]]), "game: "),
        (lambda: rl.play("g2", -1), "rounds: "),
        (lambda: rl.play("g2", 1.5), "rounds: .*whole"),
        (lambda: rl.play("g2", seed=[1, 2]), "seed: "),
        (lambda: rl.play("g2", rate=(1, 2, 3)), "rate: "),
        (lambda: rl.play("g2", rate_y=0), "rate_y: "),
        (lambda: rl.play("g2", learner=len), "learner: "),
        (lambda: rl.play("g3", learner_y="gp"), "learner_y: .*convex"),
        (lambda: rl.play("g2", start=7), "start: "),
        (lambda: rl.play("g2", lerner="rm"), "lerner: .*Did you mean 'learner'"),
        (lambda: rl.play("g3", pull="much"), "pull: 'much' is not a number"),
        (lambda: rl.play("g2", 10**7, trace=True), "trace: "),
        (lambda: rl.snapshots("g2", feedback="full"), "feedback: "),
        (lambda: rl.solve("g3", pul=1), "pul: .*'pull'"),
        (lambda: rl.score("g2", y="7"), "y: "),
        (lambda: rl.game_from_formula("x +* y", (0, 1)), "payoff: At character"),
        (lambda: rl.game_from_formula("x*y", (0, 1), (1, 0)), "domain_y: "),
        (lambda: rl.game_from_formula("x*y", 1), r"domain_x: .*\(0, 1\)"),
        (lambda: rl.game_from_function("x*y", (0, 1)), "f: "),
        (lambda: rl.game_from_function(lambda x: x, (0, 1)), "f: "),
        (lambda: rl.game_from_matrix(PENNIES, ["one"]), "actions_x: "),
        (lambda: rl.sweep("g2"), "vary: "),
        (lambda: rl.sweep("g2", "seed=0-9"), "vary: "),
        (lambda: rl.sweep("g2", seed=[0, 1], workers=0), "workers: "),
        (lambda: rl.sweep("g3", pull=[0], solve=True, rounds=5), "rounds: "),
        (lambda: rl.compare("quadratic"), "scenario: .*'quadratics'"),
        (lambda: rl.compare([1, 2, 3]), "scenario: .*a row for each round"),
        (lambda: rl.compare([[0, np.nan]]), "scenario: .*round 1 is nan"),
        (lambda: rl.compare(PENNIES, rounds=3), "rounds: "),
        (lambda: rl.compare(PENNIES, learners=["ewoo"]), "learners: .*convex"),
        (lambda: rl.compare(lambda t: 0), r"scenario: reward\(t, s\)"),
        (lambda: rl.plot("g2"), "result: "),
        (lambda: rl.plot(rl.solve(PENNIES), "orbit"), "view: "),
    ],
)
def test_an_error_names_the_argument_and_hides_the_insides(call, words):
    with pytest.raises(rl.InputError, match=f"^{words}") as refusal:
        call()
    assert len(traceback.extract_tb(refusal.tb)) == 3
