"""What the proof does for self-play: every frame holds the value, and hidden peaks get played."""

import numpy as np
import pytest

from engine.games.catalogue import catalogue
from engine.notebook import game_from_formula, play, snapshots
from tests.support.hard_games import HARD_GAMES
from tests.support.reference_games import BY_NAME, UNIT


@pytest.mark.parametrize("reference", HARD_GAMES, ids=lambda each: each.name)
def test_every_frame_holds_the_value_and_the_learners_find_it(reference):
    frames = list(snapshots(reference.game, 12_000))
    assert all(each.proved for each in frames)
    assert all(reference.lies_in(each.value_lower, each.value_upper) for each in frames)
    assert frames[-1].gap < 0.04 * reference.game.spread


@pytest.mark.parametrize("name", [name for name, file in catalogue().items() if file.known])
def test_every_frame_of_the_gallery_holds_the_known_value(name):
    known = catalogue()[name].known
    least, most = (known.lower, known.upper) if known.value is None else (known.value,) * 2
    for frame in snapshots(name, 120):
        assert frame.value_lower <= least + 1e-7
        assert frame.value_upper >= most - 1e-7


def test_every_frame_holds_for_a_learner_that_adds_one_atom_a_round():
    game, grid = game_from_formula("sin(9x y)/3", UNIT, UNIT), np.linspace(0, 1, 201)[:, None]
    for frame in snapshots(game, 30, learner="greedy"):
        x, y = frame.x.mixture, frame.y.mixture
        assert frame.value_lower <= (x.weights @ game.payoff(x.points, grid)).min() + 1e-15
        assert frame.value_upper >= (game.payoff(grid, y.points) @ y.weights).max() - 1e-15


@pytest.mark.parametrize("name", ["g2", "g3", "silent_duel", "bell_in_a_square"])
def test_the_last_frame_is_the_one_that_a_longer_run_draws(name):
    game = BY_NAME[name].game
    end = play(game, 10_000)
    same = next(each for each in snapshots(game, 20_000) if each.round == 10_000)
    assert (end.value_lower, end.value_upper) == (same.value_lower, same.value_upper)


@pytest.mark.slow
def test_blottos_nodes_share_no_coordinates_and_leave_a_small_gap():
    end = play("blotto")
    inner = end.x.points[: end.x.base][(end.x.points[: end.x.base] > 0).all(axis=1)]
    assert len(np.unique(inner[:, 0])) == len(inner)
    assert end.gap <= 5e-2 * 2
