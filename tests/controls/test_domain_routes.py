import json

import pytest
from flask import Flask

from components.editor.domains.routes import add_domain_routes
from engine.domains.presets import PRESETS
from engine.domains.registry import read_domain
from engine.games.build import build_game
from engine.games.files import GameFile

SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
PARABOLA = [[k, k * k] for k in range(201)]


def box(size):
    return {"kind": "box", "bounds": [[0, 1]] * size}


def ball(size):
    return {"kind": "ball", "center": [0] * size, "radius": 1}


def shares(count):
    return {"kind": "simplex", "dimension": count}


def plan(exterior, *holes):
    return {"kind": "polygon", "exterior": exterior, "holes": holes}


@pytest.fixture(scope="module")
def client():
    server = Flask(__name__)
    add_domain_routes(server)
    return server.test_client()


def ask(client, topic, question):
    body = question if isinstance(question, bytes) else json.dumps(question)
    reply = client.post(f"/api/domains/{topic}", data=body, content_type="application/json")
    assert reply.status_code == 200
    return reply.json


def test_presets_read_back_as_themselves(client):
    sent = client.get("/api/domains/presets").json
    assert {each["name"]: read_domain(each["domain"]) for each in sent} == PRESETS


def test_typed_numbers_and_pasted_text_come_back_clean(client):
    typed = ask(client, "check", {"domain": {"kind": "box", "bounds": [[" −1", "1e3"]]}})
    assert typed == {"domain": {"kind": "box", "bounds": [[-1, 1000]]}}
    pasted = ask(client, "vertices", {"text": "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))"})
    assert pasted["domain"]["exterior"] == SQUARE


def test_only_the_closing_edge_of_an_open_ring_may_cross(client):
    zigzag = plan([[0, 0], [1, 1], [2, -1], [3, 0]])
    assert ask(client, "check", {"domain": zigzag, "unfinished": True}) == {}
    assert "crosses itself" in ask(client, "check", {"domain": zigzag})["problem"]["message"]


@pytest.mark.parametrize("unfinished", [False, True])
@pytest.mark.parametrize(
    ("domain", "words"),
    [
        (plan([[0, 0], [1, 1], [1, 0], [0, 1]]), "crosses itself near (0.5, 0.5)"),
        (plan(SQUARE, [[5, 5], [6, 5], [6, 6]]), "Hole 1 lies outside"),
        (plan(PARABOLA), "at most 200 vertices"),
        (plan(PARABOLA * 200), "at most 200 vertices"),
        (plan([]), "at least 3"),
    ],
)
def test_a_faulty_plan_is_told_why(client, domain, words, unfinished):
    answer = ask(client, "check", {"domain": domain, "unfinished": unfinished})
    assert words in answer["problem"]["message"]


@pytest.mark.parametrize("topic", ["check", "vertices", "advice"])
def test_a_body_that_is_no_question_gets_a_message(client, topic):
    for body in (b"", b"{", b"\xff", b"[" * 100_000, b"1" * 5000, b"null", b"[]", b"{}"):
        assert ask(client, topic, body)["problem"]["message"]


@pytest.mark.parametrize(
    "junk", [None, True, "a", {}, [None], [[1, 2], [3]], 10**400, float("nan"), "\ud800"], ids=type
)
def test_a_value_of_the_wrong_type_gets_a_message(client, junk):
    questions = [
        ("vertices", {"text": junk}),
        ("advice", {"payoff": "x", "domain_x": junk, "domain_y": box(1)}),
        ("check", {"domain": plan(SQUARE, junk), "unfinished": True}),
    ]
    for domain in (box(1), ball(2), shares(3), plan(SQUARE)):
        questions += [("check", {"domain": domain | {key: junk}}) for key in domain]
    for topic, question in questions:
        assert ask(client, topic, question)["problem"]["message"]


@pytest.mark.parametrize(
    ("x", "y", "blotto"),
    [
        *((each, each, False) for each in (box(2), box(3), ball(1), ball(3), shares(2))),
        (shares(3), shares(3), True),
        (shares(4), shares(4), True),
        (box(1), ball(3), False),
        (shares(4), box(3), False),
        (box(3), shares(3), False),
        (plan(SQUARE), ball(2), False),
    ],
)
def test_every_offer_is_a_game_with_something_at_stake(client, x, y, blotto):
    domains = {"domain_x": x, "domain_y": y}
    answer = ask(client, "advice", {"payoff": "x9 + y9", **domains})
    assert "x9" in answer["misfit"]
    titles = [offer["title"] for offer in answer["offers"]]
    assert titles == ["Hide and seek", "Colonel Blotto"][: 1 + blotto]
    for offer in answer["offers"]:
        assert build_game(GameFile(**offer, **domains)).spread > 0.5


def test_a_parameter_without_a_value_is_no_misfit(client):
    game = {"payoff": "a x1 y2", "domain_x": box(2), "domain_y": box(2)}
    assert ask(client, "advice", game)["misfit"] is None
