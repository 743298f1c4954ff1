import numpy as np
import pytest

from engine.notebook import game_from_matrix
from engine.proof.response import best_response
from engine.proof.screening import contenders
from engine.types import Mixture


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("noise", [1.0, 1e-9])
def test_screening_keeps_the_best_replies_even_where_single_precision_cannot_see_them(
    player, noise
):
    rng = np.random.default_rng(0)
    rewards = 1e3 + rng.normal(size=300) + noise * rng.normal(size=(250, 300))
    side = game_from_matrix(-rewards.T if player else rewards).sides[player]
    opponent = Mixture.of(side.opponent.domain.actions, rng.random(300) - 0.2)
    exact = (rewards - rewards[0])[:, opponent.points[:, 0].astype(int)] @ opponent.weights
    found = best_response(side, opponent, tolerance=0, replies=3)
    assert found.points[:, 0].tolist() == np.argsort(-exact)[:3].tolist()
    assert len(contenders(side, opponent, side.domain.actions, 3)) == (3 if noise == 1 else 250)
