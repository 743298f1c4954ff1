"""What a browser may send, with two apps on one folder as two web workers."""

import hashlib
import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from components.challenge.debrief import debrief_charts, debrief_words
from components.challenge.score import score_charts
from components.challenge.turns import record_of
from components.controls.boards import board_data
from components.playing.arena import pad_data
from components.playing.links import read_terms, terms_link
from components.playing.moves import panel_of, tapped_point, typed_point
from components.playing.value import GameValue
from engine.challenge.match import Match, Move
from engine.challenge.terms import Terms, can_be_tapped
from engine.domains.points import Points
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import InputError
from tests.support.processes import wait_until
from tests.support.questions import ask

G2 = "game=g2&rounds=12&side=1&v=1"
LINE = {"kind": "box", "bounds": [[0, 1]]}


@pytest.fixture
def turn(workers):
    """Ask as one browser that keeps no cookie. Moves are numbered from `first`."""
    tab = secrets.token_hex(16)

    def take(moves=(), link=G2, first=1, worker=0, **sent):
        question = {"link": link, "tab": tab, "moves": list(enumerate(moves, first))} | sent
        reply = ask(workers[worker].test_client(), "turn", question)
        return reply.get("answer") or reply

    return take


def own_game(payoff, domain_x=LINE, domain_y=LINE, **terms):
    game = GameFile(payoff=payoff, domain_x=domain_x, domain_y=domain_y)
    return terms_link(Terms(game=game, **terms))


def finished(link, points):
    match = Match.begin(read_terms(link), "1")
    for point in points:
        match = match.play({1: Move(match.terms.side - 1, np.array(point, dtype=float))})
    return record_of(match)


def test_any_worker_takes_the_next_move_and_none_takes_it_twice(turn):
    for number, move in enumerate([[0.1], "0.9", [0.4], "0.25"], 1):
        answer = turn([move], first=number, worker=number % 2)
        assert answer == turn([move], first=number, worker=1 - number % 2)
    assert [own for own, _ in answer["marks"]] == [[0.1], [0.9], [0.4], [0.25]]


def test_a_round_cannot_be_retried_with_what_its_reply_taught(turn):
    before = turn(["0.5"] * 3)
    assert turn(["0.0"], first=3) == before
    assert turn(["0.0", "0.1", "0.2"], code=before["code"]) == before


def test_two_tabs_moving_at_once_play_each_move_at_most_once(turn):
    turn()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda tab: turn(["0.1", "0.2"], worker=tab % 2), range(4)))
    assert all(answer["marks"] == answers[0]["marks"] for answer in answers)
    assert len(turn()["marks"]) == 2


def test_a_match_is_closed_to_another_browser(turn):
    code = turn(["0.5"])["code"]
    assert list(turn(["0.1"], first=9, code=code, tab="another")) == ["forgotten"]
    assert len(turn()["marks"]) == 1


@pytest.mark.parametrize(
    "sent",
    [
        {"moves": [[0.5]] * 11},
        {"moves": [[float("nan")]]},
        {"moves": [[1, 2, 3]]},
        {"moves": [None]},
        {"link": "game=cube"},
        {"link": "game=g2&rounds=201"},
        {"link": "game=g2&side=3"},
        {"link": "game=g2&learner=nobody"},
        {"link": "custom=abc"},
        {"link": "scenario=quadratics"},
        {"seed": 1},
    ],
)
def test_a_bad_request_is_refused_with_a_reason(turn, sent):
    assert turn(**sent)["problem"]["message"]


def test_a_refused_move_uses_no_round(turn):
    answer = turn(["0.2", [], [0.1, 0.2], "half", "7", "0.3"])
    assert [own for own, _ in answer["marks"]] == [[0.2], [0.3]]
    assert answer["refusal"] == "'7' is outside your domain. Try 1.000."


@pytest.mark.parametrize("name", [name for name, g in catalogue().items() if can_be_tapped(g)])
@pytest.mark.parametrize("side", [1, 2])
def test_every_game_can_be_played_to_its_debrief(name, side):
    link = f"game={name}&rounds=3&side={side}"
    person = read_terms(link).person
    axes = len(panel_of(person.domain).edges)
    record = finished(link, [tapped_point(person.domain, [at] * axes) for at in (-1e300, 0.3, 5)])
    game_value = GameValue((0.0, 1.0), "")
    charts = board_data([*score_charts(record, game_value), *debrief_charts(record)])
    json.dumps([charts, record.texts(game_value), record.marks()], allow_nan=False)
    assert "nan" not in " ".join(debrief_words(record, game_value)).split()
    if start := pad_data(person)["pads"][0].get("start"):
        nearest = panel_of(person.domain).place(tapped_point(person.domain, start))
        assert nearest == pytest.approx(start), "the keyboard's cursor starts outside the domain"


def test_the_debrief_names_the_habit_the_reply_and_the_remedy():
    record = finished("game=g2&rounds=10", [[0.5]] * 10)
    verdict, exploit, advice = debrief_words(record, GameValue((4 / np.pi,) * 2, "known"))
    assert verdict == "The learner wins"
    assert exploit.startswith("You never strayed far from 0.50, which made 1.00 the")
    assert "0.00 would have averaged" in advice
    assert "secures 1.27" in advice


def test_a_matrix_game_is_told_by_its_labels():
    record = finished("game=rock-paper-scissors&rounds=10", [[0]] * 10)
    assert record.in_words(-1)[0] == "Rock"
    exploit = debrief_words(record, GameValue((0.0, 0.0), "known"))[1]
    assert exploit.startswith("You always played Rock, which made Paper the learner's best reply")


def test_a_wide_range_hides_neither_the_figures_nor_the_loss(turn):
    wide = {"kind": "box", "bounds": [[1, 5]]}
    link = own_game("x^y", wide, wide, rounds=8, learner="greedy")
    wait_until(lambda: not turn(link=link)["solving"])
    texts = turn(["4.07"] * 8, link)["texts"]
    assert (texts["value"], texts["last-payoff"]) == ("5.00", "4.07")
    assert texts["own-regret-note"] == texts["value-note"] == "proved"
    record = finished(link, [[1.5]] * 8)
    assert debrief_words(record, GameValue((5.0, 5.0), ""))[0] == "The learner wins"
    # Inside a bracket that is still wide, nobody can say who won.
    assert debrief_words(record, GameValue((1.0, 3000.0), ""))[0] == "The match is over"


def test_the_solver_supplies_a_value_that_is_not_known(turn):
    shares = {"kind": "simplex", "dimension": 2}
    link = own_game("3 + (x1 - y1)^2", shares, {"kind": "ball", "center": [0, 0], "radius": 1})
    assert turn([[0.3]], link)["texts"]["last-own"] == "(0.300, 0.700)"
    wait_until(lambda: not turn(link=link, worker=1)["solving"])
    assert turn(link=link)["texts"]["value"] == "3.25"


def test_a_game_without_a_value_shows_its_bracket(turn):
    texts = turn(link="game=sion-wolfe")["texts"]
    assert (texts["value"], texts["value-note"]) == ("0.333 to 0.429", "no single value")


def test_a_label_that_is_a_number_is_never_read_as_a_place():
    fingers = Points.numbered(3, ["1", "2", "5"])
    assert typed_point(fingers, "2").tolist() == [1]
    with pytest.raises(InputError, match="Choose from: 1, 2, 5"):
        typed_point(fingers, "0")


@pytest.mark.parametrize(
    ("name", "text", "point"),
    [
        ("g2", " 5e-1 ", [0.5]),
        ("g2", "sqrt(1/4)", [0.5]),
        ("g2", "pi / 4", [np.pi / 4]),
        ("rock-paper-scissors", " PAPER", [1]),
        ("rock-paper-scissors", "s", [2]),
        ("rock-paper-scissors", "0", [0]),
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
        ("rock-paper-scissors", "lizard", "Choose from: Rock, Paper, Scissors"),
        ("rock-paper-scissors", "3", "not one of your actions"),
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
    assert terms_link(read_terms("/challenge?side=2")) == "game=g2&rounds=30&side=2&v=1"


def test_a_long_game_travels_in_the_fragment():
    story = "".join(hashlib.sha256(bytes([n])).hexdigest() for n in range(31))
    game = GameFile(payoff="x*y", domain_x=LINE, domain_y=LINE, story=story, watch_for=story[::-1])
    terms = Terms(game=game, side=2, rounds=7, learner="rm+")
    assert "#custom=" in terms_link(terms)
    assert read_terms(f"/challenge?{terms_link(terms)}") == terms
