"""The rules of a match, against plain NumPy and closed forms."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest

from engine.challenge import scoring
from engine.challenge.match import Match, Move
from engine.challenge.plays import LEARNER, actions
from engine.challenge.simulation import simulated_moves
from engine.challenge.terms import Terms
from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.inputs import InputError, validated

LINE = {"kind": "box", "bounds": [[0, 1]]}


def begun(name, seed=0, **terms):
    return Match.begin(Terms(game=find_game(name), **terms), f"{seed:x}")


def move(player, point):
    return Move(player, np.atleast_1d(np.asarray(point, dtype=float)))


def played(match, points):
    for point in points:
        match = match.play({1: move(match.terms.side - 1, point)})
    return match


def test_always_picking_a_half_in_g2_averages_under_one():
    matches = [played(begun("g2", seed), [0.5] * 30) for seed in range(30)]
    averages = [match.plays["payoff"].mean() for match in matches]
    # The learner's best reply, y = 1, would hold it to 2/3.
    assert 2 / 3 < min(averages) < max(averages) < 1.0


@pytest.mark.parametrize(("name", "side"), [("g2", 1), ("g3", 2), ("blotto", 1), ("morra", 2)])
def test_a_move_never_changes_the_reply_of_its_own_round(name, side):
    match, rng, later_replies_differed = begun(name, 5, side=side), np.random.default_rng(1), False
    for number in range(1, 13):
        promised, seal = match.sealed[2 - side], match.seal(number, 2 - side)
        branches = [played(match, [point]) for point in match.terms.person.domain.sample(rng, 4)]
        for each in branches:
            assert actions(each.plays, 2 - side)[-1].tolist() == promised
            assert hashlib.sha256(each.note(number, 2 - side).encode()).hexdigest() == seal
        later_replies_differed |= len({str(each.sealed) for each in branches}) > 1
        match = branches[0]
    assert later_replies_differed


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(("t", "people"), [(1, 1), (9, 1), (27, 1), (5, 7)])
def test_the_strategy_is_exponential_weights_on_the_mean_of_each_round(player, t, people):
    match, moves = begun("g2", side=player + 1), np.random.default_rng(t).random((t, people))
    for points in moves:
        match = match.play({who: move(player, point) for who, point in enumerate(points, 1)})
    mesh = match.terms.person.opponent.mesh()
    s, a = mesh.points, moves.ravel()
    total = ((1 + s) * (1 + a) * (1 - s * a) / (1 + s * a) ** 2).sum(axis=1) / people
    rate = 6 * np.sqrt(np.log(t + 1) / t) / 2
    masses = mesh.weights * np.exp(rate * total * (1 if player else -1))
    strategy = match.opponent(1 - player).masses
    assert strategy == pytest.approx(masses / masses.sum(), rel=1e-4, abs=1e-12)


def test_a_learner_that_cannot_play_the_game_is_refused_by_name():
    with pytest.raises(InputError) as refusal:
        validated(Terms, {"game": find_game("blotto"), "learner": "gp"})
    assert refusal.value.field == "learner"


@pytest.mark.parametrize("player", [0, 1])
def test_both_regrets_are_bounds_on_the_closed_form_in_every_round(player):
    match = played(begun("squared-distance", side=player + 1), np.random.default_rng(2).random(25))
    xs, ys = match.plays["x"][:, 0], match.plays["y"][:, 0]
    assert match.plays["payoff"] == pytest.approx((xs - ys) ** 2)
    for t, past in enumerate(match.rounds, 1):
        average = match.plays["payoff"][:t].mean()
        upper, lower = max(np.mean(ys[:t] ** 2), np.mean((1 - ys[:t]) ** 2)), xs[:t].var()
        regrets = [upper - average, average - lower][:: -1 if player else 1]
        tally = past.tallies[player]
        assert [tally.regret, tally.learner_regret] == pytest.approx(regrets, abs=1e-7)
        assert match.plays["regret"][t - 1] == pytest.approx(regrets[0], abs=1e-7)
        assert past.bracket[0] <= lower + 1e-15 and upper - 1e-15 <= past.bracket[1]  # noqa: PT018


def test_a_spent_budget_leaves_a_regret_loose_and_true(monkeypatch):
    tight = played(begun("townsend"), [0.1, 0.7, 0.4, 0.9])
    monkeypatch.setattr(scoring, "PEOPLE_WORK", 1.0)
    loose = played(begun("townsend"), actions(tight.plays, 0))
    assert (loose.plays["regret"] >= tight.plays["attained"]).all()
    assert (loose.plays["attained"] <= tight.plays["regret"]).all()
    assert (loose.plays["regret"] > tight.plays["regret"] + 1e-3).any()


def test_pairs_are_drawn_anew_and_the_learner_meets_those_left_over():
    match, rng = begun("g2", pairs=True), np.random.default_rng(0)
    partners, left_out = set(), set()
    for number in range(1, 21):
        moves = {who: move(int(who > 4), rng.random()) for who in range(1, 8)}
        sealed, match = match.sealed, match.play(moves)
        rows = {int(row["person"]): row for row in match.plays[match.plays["round"] == number]}
        (odd,) = [who for who, row in rows.items() if row["partner"] == LEARNER]
        assert rows.pop(odd)["y"].tolist() == sealed[1]
        for who, row in rows.items():
            other = rows[int(row["partner"])]
            assert (other["partner"], other["player"]) == (who, 1 - row["player"])
            assert row["xy"[row["player"]]] == other["xy"[row["player"]]] == moves[who].point
        partners.add(int(rows[5]["partner"]))
        left_out.add(odd)
    assert partners == left_out == {1, 2, 3, 4}


def test_the_seed_decides_the_replies():
    first, again, other = (played(begun("g2", seed), [0.2] * 5).plays["y"] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_a_finished_match_takes_no_more_moves():
    with pytest.raises(InputError, match="over"):
        played(begun("g2", rounds=2), [0.5] * 3)


def test_a_point_where_the_payoff_is_undefined_is_refused(monkeypatch):
    match = Match.begin(Terms(game=GameFile(payoff="x*y", domain_x=LINE, domain_y=LINE)), "0")
    holed = replace(
        match.terms.built, payoff=lambda xs, ys: np.where(xs == 0.123, np.nan, xs) * ys.T
    )
    monkeypatch.setattr(Terms, "built", holed)
    match.check(move(0, 0.124))
    with pytest.raises(InputError, match="not defined"):
        match.check(move(0, 0.123))


@pytest.mark.parametrize("name", ["g2", "g3", "weighted-rock-paper-scissors"])
def test_simulated_students_become_harder_to_exploit(name):
    match = begun(name, 1, rounds=15)
    while not match.finished:
        moves = simulated_moves(match, dict.fromkeys(range(1, 21), 0))
        assert match.terms.person.domain.contains(np.array([m.point for m in moves.values()])).all()
        match = match.play(moves)
    assert match.rounds[-1].bracket[0] > match.rounds[0].bracket[0]
