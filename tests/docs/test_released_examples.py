"""Programs that the manual of 0.1.0 showed, and today's no longer does, still work."""

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.runs import compare
from engine.runs.spec import CompareSpec


def test_a_game_is_edited_and_built():
    game = build_game(find_game("g2").edited(payoff="beta(x-y)²", parameters={"beta": 2}))
    assert (game.low, game.high, game.can_jump) == (0, 2, False)


def test_a_comparison_is_advanced_from_its_spec():
    spec = CompareSpec(scenario="alternating", rounds=1000, learners=("greedy", "entropy"))
    run = compare.advance(spec, None, seconds=60)
    learners = compare.result(spec, run.frames, run.seconds)["learners"]
    assert abs(learners["greedy"]["regret"] - 2.5) < 0.01
    assert learners["entropy"]["regret"] < learners["entropy"]["bound"]
