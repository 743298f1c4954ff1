"""What the page's scripts ask of the server, with two apps on one folder as two web workers."""

import gzip
import json
import re

import pytest

from components.server.context import service
from engine.games.catalogue import find_game
from engine.runs.spec import PlaySpec
from tests.support.processes import wait_until

SECRET = "a" * 32


def test_apps_in_one_process_have_the_same_callbacks(workers):
    first, second = (server.test_client().get("/_dash-dependencies").json for server in workers)
    assert first == second != []


def test_frames_arrive_when_they_are_ready(workers):
    with workers[0].app_context():
        key = service().submit(PlaySpec(game=find_game("g2"), rounds=5), "someone")
    client = workers[1].test_client()

    def get(index, view="overview", key=key, **headers):
        return client.get(f"/api/frames/{key}/{index}?view={view}&viewer=me", headers=headers)

    wait_until(lambda: get(4).status_code == 200)
    assert [chart["name"] for chart in get(4).json] == ["play-x", "play-y", "regret", "bracket"]
    assert gzip.decompress(get(4, **{"Accept-Encoding": "gzip"}).data) == get(4).data
    assert (get(5).status_code, get(10**30).status_code, get(0, "other").status_code) == (
        204,
        204,
        404,
    )
    assert json.loads(get(0, key="gone").headers["Run-Status"])["state"] == "failed"


def test_only_the_presenter_drives_a_room_on_every_worker(workers):
    presenter, viewer = (server.test_client() for server in workers)
    place = {"link": "game=g2&rounds=1e3", "index": 9, "view": "inside", "mode": "paused"}
    room = presenter.post("/api/rooms", json={"secret": SECRET, **place}).json["room"]
    viewer.post("/api/rooms", json=place | {"secret": room.ljust(32, "0"), "index": 1})
    seen = viewer.get(f"/api/rooms/{room}").json
    assert (seen["index"], seen["link"]) == (9, "game=g2&rounds=1000&seed=0&v=1")
    assert SECRET not in str(seen)
    presenter.post("/api/rooms", json={"secret": SECRET})
    assert viewer.get(f"/api/rooms/{room}").json is None


@pytest.mark.parametrize("sent", [[], {"secret": "short"}, {"secret": SECRET, "link": "game=none"}])
def test_a_bad_request_to_lead_is_refused(workers, sent):
    assert workers[0].test_client().post("/api/rooms", json=sent).status_code == 400


def test_no_route_fails_on_json_that_is_malformed_or_nested_too_deeply(workers):
    routes = [rule for rule in workers[0].url_map.iter_rules() if "POST" in rule.methods]
    assert len(routes) > 10
    client = workers[0].test_client()
    for rule in routes:
        for body in (b"{", b"[" * 100_000):
            path = re.sub("<.*?>", SECRET, rule.rule)
            reply = client.post(path, data=body, content_type="application/json")
            assert reply.status_code < 500, path
