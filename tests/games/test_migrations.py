"""What release 0.1 stored keeps its meaning, though the text now gets a question."""

import base64
import json
import zlib
from math import sin

import numpy as np
import pytest

from engine.games.build import build_game
from engine.games.file_contents import read_game_file
from engine.inputs import InputError
from engine.runs.links import read_link, write_link
from engine.runs.sources import read_run_file
from engine.runs.spec import read_spec

LINE = {"kind": "box", "bounds": [[0.0, 1.0]]}
# The payoff, its parameters, and the value that release 0.1 gave it at x = 0.5, y = 0.25.
STORED = [
    ("sin 2*x - y", {}, sin(2) * 0.5 - 0.25),
    ("In(1+x)-y", {"In": 2.0}, 2.75),
    ("lg(1+x) + sin th x", {"lg": 1.0, "th": 3.0}, 1.5 + sin(1.5)),
    ("sin2x - y", {"sin2x": 3.0}, 2.75),
    ("1n(1+x)", {"n": 2.0}, 3.0),
    (r"xy \quad -1 \le x \le 1", {}, 1.0),
]


def stored(payoff, parameters, **more):
    return {"payoff": payoff, "parameters": parameters, "domain_x": LINE, "domain_y": LINE} | more


def at_a_point(file):
    return build_game(file).payoff(np.array([[0.5]]), np.array([[0.25]])).item()


@pytest.mark.parametrize(("payoff", "parameters", "value"), STORED)
def test_runs_links_results_and_files_keep_their_meaning(payoff, parameters, value):
    game = stored(payoff, parameters, version=1, title="Custom game")
    spec = {"version": 1, "kind": "play", "game": game, "rounds": 100_000, "seed": 0}
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(game).encode())).decode()
    run = read_spec(spec)
    assert at_a_point(run.game) == pytest.approx(value)
    for opened in (
        read_link(f"/?custom={packed.rstrip('=')}&rounds=100000&seed=0&v=1"),
        read_run_file(json.dumps({"version": 1, "spec": spec}).encode()),
        read_run_file(json.dumps(game).encode()),
        read_link(write_link(run)),
    ):
        assert opened.game == run.game
    with pytest.raises(InputError):
        build_game(run.game.edited(payoff=payoff, parameters=parameters))


def test_a_heading_that_was_read_as_a_comparison_stays_one():
    game = stored(r"{\displaystyle u=xy}", {"u": 0.125}, version=1)
    assert at_a_point(read_game_file(json.dumps(game).encode())) == 1
    assert at_a_point(read_game_file(json.dumps(game | {"parameters": {}}).encode())) == 0.125


def test_a_file_written_by_hand_gets_the_question_unless_it_answers_it():
    for payoff, says in (("sin 2*x", "could be"), ("In(1+x)", "Did you mean 'ln'")):
        with pytest.raises(InputError, match=says):
            build_game(read_game_file(json.dumps(stored(payoff, {})).encode()))
    assert at_a_point(read_game_file(json.dumps(stored("lb(1+x)", {"lb": 2})).encode())) == 3
