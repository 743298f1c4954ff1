"""What a sweep varies, as people type it, and its link."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.runs.links import read_link, write_link
from engine.runs.sources import read_run_file, sweep_run
from engine.runs.spec import PlaySpec
from engine.sweeps.sweep import Sweep
from tests.support.sweeps import chase, played, solved


@pytest.mark.parametrize(
    ("name", "typed", "values"),
    [
        ("a", "0,0.1,0.2", (0, 0.1, 0.2)),
        ("a", " [0, 0.1, 0.2,] ", (0, 0.1, 0.2)),
        ("a", "0 0.1 0.2", (0, 0.1, 0.2)),
        ("a", "0\r\n0.1\r\n0.2\r\n", (0, 0.1, 0.2)),
        ("a", "0; 1/2; −1; 1/2", (0, 0.5, -1)),
        ("a", "0:1:11", tuple(step / 10 for step in range(11))),
        ("a", "1 : -1 : 3, 5", (1, 0, -1, 5)),
        ("a", "0:pi:2, max(4, 5)", (0, np.pi, 5)),
        ("a", "0.01:10:4:log", (0.01, 0.1, 1, 10)),
        ("a", np.linspace(0, 1, 3), (0, 0.5, 1)),
        ("a", 2, (2,)),
        ("seed", "0-3", (0, 1, 2, 3)),
        ("Seeds", "0–2, 7", (0, 1, 2, 7)),
        ("seed", range(3), (0, 1, 2)),
        ("rounds", "1e2,1e3,10^4", (100, 1000, 10_000)),
        ("rounds", "100:1e4:3:log", (100, 1000, 10_000)),
        ("rounds", "1,000; 10,000", (1000, 10_000)),
        ("learner", "Hedge, norm:1.5, rm+", ("entropy", "norm:1.5", "rm+")),
        ("rate", "0.1,1", (0.1, 1)),
        ("rate", "default, (2, 0.5), 3", ("default", "2,0.5", "3")),
        ("rate", "1,0.5; 2,0.5", ("1,0.5", "2,0.5")),
        ("rate", [0.1, (1, 0.5)], ("0.1", "1,0.5")),
    ],
)
def test_values_as_people_type_them(name, typed, values):
    spec = played(**{name: typed})
    assert spec.vary[0].shown == values
    assert read_link(write_link(spec)) == spec


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("a", "", "at least one value"),
        ("a", "0:1", "not a range"),
        ("a", "0:0.1:1", "0:1:11"),
        ("a", "0:1:0.1", "0:1:11"),
        ("a", "0-1", "how many"),
        ("a", "0:1:5:log", "cannot be 0"),
        ("a", "0,1;0,2", "decimal point"),
        ("a", "1,two", "'two' is not a number"),
        ("a", [float("nan")], "not a number"),
        ("a", "0:1:1e12", "at most 2,500 runs"),
        ("seed", "0-99999999999", "at most 2,500 runs"),
        ("seed", range(10**12), "at most 2,500 runs"),
        ("seed", "9-0", "smaller end first"),
        ("seed", "0.5", "whole number"),
        ("rounds", "1,000,10,000", "a thousand as 1000"),
        ("learner", "entropy,gredy", "Did you mean 'greedy'"),
        ("rate", "-1", "positive"),
        ("sed", "1", "Did you mean 'seed'"),
    ],
)
def test_bad_values_name_their_axis_and_the_cause(name, typed, words):
    with pytest.raises(InputError, match=words) as refusal:
        played(**{name: typed})
    assert f"'{name}'" in str(refusal.value)
    assert refusal.value.field == f"vary.{name}"


def test_the_limit_counts_every_combination():
    assert played(a="0:1:50", seed="0-49").size == 2500
    with pytest.raises(InputError, match="51 × 50 = 2,550 runs"):
        played(a="0:1:51", seed="0-49")


def test_the_solver_has_only_parameters_to_vary():
    with pytest.raises(InputError, match="Only self-play"):
        solved(seed="0-3")
    with pytest.raises(InputError, match="no 'rounds'"):
        sweep_run(PlaySpec(game=chase()), {"a": "1"}, True, {}, rounds=5)


def test_a_parameter_may_have_the_name_of_a_setting():
    game = chase(payoff="rate*x*y + gap", parameters={"rate": 1, "gap": 0})
    with pytest.raises(InputError, match=r"set\.rate for the parameter, or run\.rate"):
        played(game, rate="1,2")
    run = played(game, **{"set.rate": "2", "run.rate": "3", "gap": "4"}).point(0)
    assert (run.game.parameters, run.rate_y) == ({"gap": 4, "rate": 2}, "3,0")
    assert solved(game, rate="5", gap="6").settings(0) == {"set.rate": 5, "set.gap": 6}


def test_all_learners_are_those_that_suit_the_domains():
    on_line, on_l_shape = (played(game, learner="all") for game in (None, find_game("g3")))
    assert set(on_line.vary[0].values) > set(on_l_shape.vary[0].values) >= {"entropy", "rm+"}
    assert "gp" not in [on_l_shape.point(index).learner_x for index in range(on_l_shape.size)]


def test_player_twos_own_learner_holds_while_player_ones_varies():
    run, vary = PlaySpec(game=chase()), {"learner": "rm,greedy"}
    assert sweep_run(run, vary, False, {}).point(1).learner_y == "greedy"
    held = sweep_run(run, vary, False, {}, learner_y="entropy").point(1)
    assert (held.learner_x, held.learner_y) == ("greedy", "entropy")


def test_a_link_is_readable():
    spec = solved(find_game("g3"), pull=np.arange(5) / 4)
    assert write_link(spec) == "game=g3&kind=solve&vary.pull=0:1:5&v=1"
    assert read_link("/sweep?game=g2&vary.learner=rm+,prm+").vary[0].values == ("rm+", "prm+")


def test_a_long_list_travels_in_the_fragment_and_keeps_its_place():
    spec = played(a=np.random.default_rng(0).random(1000), seed="0-1")
    link = write_link(spec)
    assert len(link.partition("#")[0]) < 1000
    assert read_link(link) == spec


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=6))
def test_any_numbers_outlast_a_link_and_an_export(values):
    spec = solved(a=values)
    assert read_link(write_link(spec)) == spec
    assert read_run_file(json.dumps(Sweep(spec, ()).as_json()).encode()) == spec


def test_an_export_and_a_link_of_version_1_open():
    spec = read_run_file((Path(__file__).parents[1] / "samples" / "sweep-1.json").read_bytes())
    assert (spec.game.payoff, spec.run.rounds) == ("(x-y)^2 - a*x^2", 20)
    assert spec.settings(3) == {"a": 2, "rate": "2,0.5"}
    linked = read_link("game=g3&kind=solve&vary.pull=0:1:5&v=1")
    assert linked.point(1).game.parameters == {"pull": 0.25}
