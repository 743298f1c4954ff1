import base64
import json
from xml.etree import ElementTree

import pytest
from dash import Dash

from components.controls.questions import question_stores
from components.editor import domains
from components.editor.domains.choices import Choice
from engine.domains.presets import PRESETS
from engine.domains.registry import read_domain
from engine.games.build import build_game
from engine.games.files import GameFile
from tests.support import questions
from tests.support.reference_games import polygon

SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
PARABOLA = [[k, k * k] for k in range(201)]


def box(size):
    return {"kind": "box", "bounds": [[0, 1]] * size}


def ball(size):
    return {"kind": "ball", "center": [0] * size, "radius": 1}


def shares(count):
    return {"kind": "simplex", "dimension": count}


def drawn(*rings, path=()):
    return {"start": box(1), "typed": {"kind": "polygon"}, "rings": rings, "path": path}


@pytest.fixture(scope="module")
def client():
    app = Dash(__name__, suppress_callback_exceptions=True)
    domains.register(app)
    app.layout = question_stores(app)
    return app.server.test_client()


def ask(client, name, question):
    reply = questions.ask(client, name, question)
    return reply.get("answer", reply)


def check(client, choice, final=False):
    return ask(client, "domain", {"player": "x", "choice": choice, "final": final})


@pytest.mark.parametrize(
    "start",
    [
        *(kind(size) for kind in (box, ball) for size in (1, 2, 3)),
        *map(shares, (2, 3, 4)),
        {"kind": "box", "bounds": [[0.1 + 0.2, 1e22]]},
        {"kind": "points", "points": [[1 / 3], [2]]},
        {"kind": "points", "points": [[0, 1]]},
        {"kind": "points", "points": [[0, 1], [1, 0]], "labels": ["<b>a: 1", "&"]},
        *(each.model_dump(mode="json") for each in PRESETS.values()),
    ],
)
def test_a_domain_that_is_only_looked_at_comes_back_as_it_was(client, start):
    rings = [start["exterior"], *start["holes"]] if "exterior" in start else []
    answer = check(client, {"start": start, "rings": rings}, final=True)
    assert read_domain(answer["domain"]) == read_domain(start)
    picture = ElementTree.fromstring(base64.b64decode(answer["picture"].partition(",")[2]))
    assert any(part.get("d") for part in picture.iter())


def test_numbers_stay_as_typed_and_pasted_text_comes_back_clean(client):
    typed = check(client, {"start": box(1), "typed": {"bounds.0.0": "1/2", "bounds.0.1": "pi"}})
    assert typed["domain"] == {"kind": "box", "bounds": [["1/2", "pi"]]}
    text = {"kind": "polygon", "vertices": "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))"}
    assert check(client, {"start": box(1), "typed": text})["domain"]["exterior"] == SQUARE


def test_a_visit_to_fewer_dimensions_keeps_the_last_bounds():
    start = {"kind": "box", "bounds": [[0, 1], [2, 3], [4, 5]]}
    sizes = [Choice(start=start, typed={"box.size": size}).domain() for size in "23"]
    assert [each.bounds[-1] for each in sizes] == [(2, 3), (4, 5)]


def test_only_the_closing_edge_of_an_open_ring_may_cross(client):
    zigzag = drawn(path=[[0, 0], [1, 1], [2, -1], [3, 0]])
    assert check(client, zigzag) == {}
    assert "crosses itself" in check(client, zigzag, final=True)["problem"]["message"]


@pytest.mark.parametrize("final", [False, True])
@pytest.mark.parametrize(
    ("rings", "words"),
    [
        ([[[0, 0], [1, 1], [1, 0], [0, 1]]], "crosses itself near (0.5, 0.5)"),
        ([SQUARE, [[5, 5], [6, 5], [6, 6]]], "Hole 1 lies outside"),
        ([PARABOLA], "at most 200 vertices"),
        ([PARABOLA * 200], "at most 200 vertices"),
    ],
)
def test_a_faulty_plan_is_told_why_whether_or_not_it_is_closed(client, rings, words, final):
    for choice in (drawn(*rings), drawn(*rings[:-1], path=rings[-1])):
        problem = check(client, choice, final)["problem"]
        assert (words in problem["message"], problem["field"]) == (True, "plan")


@pytest.mark.parametrize(
    "junk", [None, True, "a", {}, [None], [[1, 2], [3]], 10**400, float("nan")], ids=type
)
def test_a_value_of_the_wrong_type_gets_a_message(client, junk):
    choices = [junk, drawn(SQUARE, junk), {"start": box(1), "typed": {"bounds.0.0": junk}}]
    for start in (box(1), ball(2), {"kind": "points", "points": [[1]]}):
        choices += [{"start": start | {key: junk}} for key in start]
    for choice in choices:
        assert check(client, choice, final=True)["problem"]["message"], json.dumps(choice)
    game = {"payoff": "x", "domain_x": junk, "domain_y": box(1)}
    assert ask(client, "advice", game)["problem"]["message"]


@pytest.mark.parametrize(
    ("x", "y", "blotto"),
    [
        *((each, each, False) for each in (box(2), box(3), ball(1), ball(3), shares(2))),
        (shares(3), shares(3), True),
        (shares(4), shares(4), True),
        (box(1), ball(3), False),
        (shares(4), box(3), False),
        (box(3), shares(3), False),
        (polygon(SQUARE), ball(2), False),
    ],
)
def test_every_offer_is_a_game_with_something_at_stake(client, x, y, blotto):
    pair = {"domain_x": x, "domain_y": y}
    answer = ask(client, "advice", {"payoff": "x9 + y9", **pair})
    assert "x9" in answer["misfit"]
    titles = [offer["title"] for offer in answer["offers"]]
    assert titles == ["Hide and seek", "Colonel Blotto"][: 1 + blotto]
    for offer in answer["offers"]:
        assert build_game(GameFile(**offer, **pair)).spread > 0.5


def test_a_parameter_without_a_value_is_no_misfit(client):
    game = {"payoff": "a x1 y2", "domain_x": box(2), "domain_y": box(2)}
    assert ask(client, "advice", game)["misfit"] is None
