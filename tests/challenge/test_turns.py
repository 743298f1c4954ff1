"""What a browser may send, with two apps on one folder as two web workers."""

import hashlib
import json

import numpy as np
import pytest

from components.challenge.moves import tapped_point, typed_point
from components.challenge.terms import Terms, can_be_tapped, read_terms
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import InputError
from tests.support.processes import wait_until

NAME = "a" * 32
G2 = "game=g2&rounds=12&side=1&v=1"
LINE = {"kind": "box", "bounds": [[0, 1]]}


def turn(server, moves=(), link=G2, **sent):
    body = {"link": link, "name": NAME, "moves": list(moves)} | sent
    return server.test_client().post("/api/challenge", json=body)


def own_game(payoff, domain_x=LINE, domain_y=LINE, **terms):
    return Terms(game=GameFile(payoff=payoff, domain_x=domain_x, domain_y=domain_y), **terms).link


def test_any_worker_takes_the_next_move_and_opens_the_seal(workers):
    moves, rounds = [[0.1], "0.9", [0.4], "0.25"], []
    answer = turn(workers[0]).json
    for number, move in enumerate(moves):
        before = answer
        answer = turn(workers[number % 2], [move], ticket=before["ticket"]).json
        assert answer == turn(workers[1 - number % 2], [move], ticket=before["ticket"]).json
        (opened,) = answer["rounds"]
        assert hashlib.sha256(opened["envelope"].encode()).hexdigest() == before["seal"]
        assert str(opened["places"][1]) in opened["envelope"]
        assert opened["envelope"].split()[-1] not in json.dumps(before)
        rounds.append(opened)
    assert rounds == turn(workers[0], moves).json["rounds"]
    assert rounds == turn(workers[1], ticket=answer["ticket"]).json["rounds"]
    assert rounds != turn(workers[0], moves, name="b" * 32).json["rounds"]


def test_a_history_is_believed_only_as_the_server_wrote_it(workers):
    ticket = turn(workers[0], ["0.5"] * 3).json["ticket"]
    flipped = ticket[:20] + "AB"[ticket[20] == "A"] + ticket[21:]
    changes = [{"ticket": text} for text in (flipped, ticket[:-5], "é.\ud800", "nonsense")]
    changes += [{"name": "b" * 32}, {"link": G2.replace("12", "13")}]
    for change in changes:
        answer = turn(workers[0], ["0.5"], **{"ticket": ticket} | change)
        assert answer.status_code == 400, change
        assert answer.json["refusal"]


@pytest.mark.parametrize(
    "sent",
    [
        {"moves": [[0.5]] * 11},
        {"moves": [[float("nan")]]},
        {"moves": [[1, 2, 3]]},
        {"moves": [None]},
        {"name": "short"},
        {"link": "game=cube"},
        {"link": "game=g2&rounds=201"},
        {"link": "game=g2&side=3"},
        {"link": "custom=abc"},
        {"link": "scenario=quadratics"},
        {"seed": 1},
    ],
)
def test_a_bad_request_is_refused_with_a_reason(workers, sent):
    answer = turn(workers[0], **sent)
    assert (answer.status_code, list(answer.json)) == (400, ["refusal"])


def test_a_refused_move_uses_no_round(workers):
    answer = turn(workers[0], ["0.2", [], [0.1, 0.2], "half", "7", "0.3"]).json
    assert [each["actions"][0] for each in answer["rounds"]] == ["0.200", "0.300"]
    assert answer["refusal"] == "'7' is outside your domain. Try 1.000."


@pytest.mark.parametrize("name", [name for name, g in catalogue().items() if can_be_tapped(g)])
@pytest.mark.parametrize("side", [1, 2])
def test_every_game_can_be_played_to_its_debrief(workers, name, side):
    link = f"game={name}&rounds=3&side={side}"
    freedom = read_terms(link).person.domain.freedom
    answer = turn(workers[0], [[value] * freedom for value in (-1e300, 0.3, 5)], link).json
    assert [each["number"] for each in answer["rounds"]] == [1, 2, 3]
    assert (answer["seal"], len(answer["pictures"])) == (None, 2)
    assert "NaN" not in json.dumps([answer["charts"], answer["scoreboard"], answer["debrief"]])


def test_the_debrief_names_the_habit_the_reply_and_the_remedy(workers):
    debrief = turn(workers[0], ["0.5"] * 10, "game=g2&rounds=10").json["debrief"]
    assert debrief["verdict"] == "The learner wins"
    assert debrief["exploit"].startswith("You never strayed far from 0.50, which made 1.00 the")
    assert "0.00 would have averaged" in debrief["advice"]
    assert "secures 1.27" in debrief["advice"]


def test_the_solver_supplies_a_value_that_is_not_known(workers):
    shares = {"kind": "simplex", "dimension": 2}
    link = own_game("3 + (x1 - y1)^2", shares, {"kind": "ball", "center": [0, 0], "radius": 1})
    assert turn(workers[0], [[0.3]], link).json["rounds"][0]["actions"][0] == "(0.300, 0.700)"
    wait_until(lambda: not turn(workers[1], link=link).json["solving"])
    assert turn(workers[0], link=link).json["scoreboard"]["value"] == ["3.25", "from the solver"]


def test_a_game_without_a_value_shows_its_bracket(workers):
    board = turn(workers[0], link="game=sion-wolfe").json["scoreboard"]
    assert board["value"] == ["0.33 to 0.43", "no single value"]


@pytest.mark.parametrize(
    ("name", "text", "point"),
    [
        ("g2", " 5e-1 ", [0.5]),
        ("g3", "(0.2, 0.9)", [0.2, 0.9]),
        ("g3", "0.2 0.9", [0.2, 0.9]),
        ("g3", "[0.2;0.9]", [0.2, 0.9]),
        ("blotto", "0.33,0.33,0.33", [1 / 3] * 3),
        ("disc", "−0.71, 0.71", [-(0.5**0.5), 0.5**0.5]),
    ],
)
def test_points_are_read_as_people_type_them(name, text, point):
    assert typed_point(find_game(name).domain_x, text) == pytest.approx(point)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("g2", "0,5", "decimal point"),
        ("g2", "", "Enter a number"),
        ("g3", "0.5", "Enter 2 numbers"),
        ("g3", "0.9, 0.9", "outside"),
        ("blotto", "0.5 0.5 0.5", "add up to 1"),
    ],
)
def test_a_bad_point_is_told_why(name, text, reason):
    with pytest.raises(InputError, match=reason):
        typed_point(find_game(name).domain_x, text)


def test_taps_on_a_triangle_are_shares():
    shares = find_game("blotto").domain_x
    assert tapped_point(shares, [0.5, np.sqrt(3) / 6]) == pytest.approx([1 / 3] * 3)
    assert tapped_point(shares, [0.25, -0.1]) == pytest.approx([0.75, 0.25, 0])


def test_a_link_may_leave_out_the_game():
    assert read_terms("/challenge?side=2").link == "game=g2&rounds=30&side=2&v=1"


def test_a_long_game_travels_in_the_fragment():
    story = "".join(hashlib.sha256(bytes([n])).hexdigest() for n in range(31))
    game = GameFile(payoff="x*y", domain_x=LINE, domain_y=LINE, story=story, watch_for=story[::-1])
    terms = Terms(game=game, side=2, rounds=7)
    assert "#custom=" in terms.link
    assert read_terms(f"/challenge?{terms.link}") == terms
