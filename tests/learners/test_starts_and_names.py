import shlex

import numpy as np
import pytest

from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.learners.registry import find_learner
from engine.notebook import game_from_matrix, play
from engine.runs.exports import command_line
from engine.runs.links import read_link, write_link
from engine.runs.slices import complete
from engine.runs.spec import read_spec

LABELLED = {"matrix": [[0, -1, 1], [1, 0, -1]], "actions_x": ["Rock", "Paper"]}


def mean(mixture):
    return mixture.weights @ mixture.points


@pytest.mark.parametrize("learner", ["entropy", "norm:1.5", "greedy", "rm+", "gp", "ons", "ewoo"])
@pytest.mark.parametrize(
    ("game", "start"),
    [("g2", [0.8]), ("g2", [0]), ("blotto", [0.6, 0.3, 0.1]), ("disc", [0.5, -0.7])],
)
def test_the_first_round_has_the_start_as_its_mean(learner, game, start):
    first = play(game, 1, learner=learner, start=start, feedback="expected", mesh=200)
    assert mean(first.x.mixture) == pytest.approx(start, abs=1e-3)


def test_a_start_in_a_room_that_is_not_convex():
    first = play("g3", 1, start="(0.9, 0.2)", feedback="expected", mesh=200)
    assert mean(first.y.mixture) == pytest.approx([0.9, 0.2], abs=1e-3)


@pytest.mark.parametrize(("learner", "error"), [("rm", 0), ("gda", 0), ("hedge", 1e-3)])
@pytest.mark.parametrize("start", ["paper", "1", "0 1", [0, 1]])
def test_a_start_on_one_action_can_be_left(learner, error, start):
    game = game_from_matrix([[1, 1], [0, 0]], ["Rock", "Paper"])
    options = {"learner": learner, "start": start, "start_y": "default", "feedback": "expected"}
    assert play(game, 1, **options).x.counts == pytest.approx([0, 1], abs=error)
    assert play(game, 100, **options).x.masses[0] > 0.99


@pytest.mark.parametrize(
    ("game", "start", "message"),
    [
        (find_game("g2"), "1.5", "outside the domain. The nearest is 1."),
        (find_game("g2"), "0,5", "one number, with decimal points"),
        (find_game("g2"), "left", "not a number"),
        (find_game("g3"), "0.8,0.8", "outside the domain"),
        (find_game("blotto"), "0.5,0.5,0.5", "outside the domain"),
        (LABELLED, "0.7", "a probability for each of the 2"),
        (LABELLED, "0.7,0.7", "adding up to 1"),
        (LABELLED, "1.5,-0.5", "adding up to 1"),
        (LABELLED, "Scissors", "one of the actions"),
        (LABELLED, "0," * 2000, "at most 2,000 characters"),
    ],
)
def test_a_bad_start_is_refused_beside_its_field(game, start, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_spec({"game": game, "start_x": start})
    assert refusal.value.field == "start_x"


def test_a_bound_pays_for_a_start_that_is_far_from_the_best_action():
    fields = {
        "game": {"matrix": [[1], [0]]},
        "feedback": "expected",
        "rate_x": "0.1",
        "rounds": 200,
    }
    plain, far = (complete(read_spec(fields | more))["x"] for more in ({}, {"start_x": "1e-6,1"}))
    assert plain["regret"] < plain["bound"] < far["regret"] < far["bound"]
    assert far["regret"] == pytest.approx(np.log(1e6) / 20, rel=0.01)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("hedge", "entropy"),
        ("MWU", "entropy"),
        ("omwu", "optimistic"),
        ("fictitious-play", "greedy"),
        ("Fictitious Play", "greedy"),
        ("gda", "gp"),
        ("OGDA", "ogda"),
        ("regret_matching_plus", "rm+"),
        ("RM +", "rm+"),
        ("PRM⁺", "prm+"),
    ],
)
def test_textbook_names(typed, name):
    assert find_learner(typed).name == name


def test_a_name_of_another_algorithm_is_not_taken_for_a_misspelling():
    with pytest.raises(InputError, match="is dual averaging") as refusal:
        find_learner("ftrl")
    assert "ftal" not in str(refusal.value)


def test_a_rate_of_one_number_is_constant_and_a_decimal_comma_is_named():
    assert read_spec({"game": find_game("g2"), "rate_x": 0.25}).rate_x == "0.25,0"
    with pytest.raises(InputError, match=r"write 0\.1"):
        read_spec({"game": find_game("g2"), "rate_x": "0,1"})


def test_the_new_options_travel_in_links_and_commands():
    options = {"learner_x": "rm+", "start_x": "0.25", "updates": "alternating", "average": "linear"}
    spec = read_spec({"game": find_game("g2"), "feedback": "bandit", **options})
    assert read_link(write_link(spec)) == spec
    words = shlex.split(command_line(spec))
    given = dict(zip(words[3::2], words[4::2], strict=True))
    assert (given["--start"], given["--start-y"], given["--average"]) == (
        "0.25",
        "default",
        "linear",
    )


def test_a_plus_typed_into_an_address_is_still_a_plus():
    assert read_link("?game=g2&learner=rm+&learner_y=prm+").learner_x == "rm+"
    assert read_link("?scenario=alternating&learners=rm+,rm,prm+").learners == ("rm+", "rm", "prm+")
