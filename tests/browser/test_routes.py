"""What the page's scripts ask of the server, with two apps on one folder as two web workers."""

import gzip
import json
import re

import pytest

from components.playback import frames
from components.server.context import service
from engine.games.catalogue import find_game
from engine.runs.spec import PlaySpec
from tests.support.processes import wait_until
from tests.support.questions import ADDRESS, ask, call, reply_in

SECRET = "a" * 32


def test_apps_in_one_process_have_the_same_callbacks(workers):
    first, second = (server.test_client().get("/_dash-dependencies").json for server in workers)
    assert first == second != []


def test_frames_arrive_when_they_are_ready(workers):
    with workers[0].app_context():
        key = service().submit(PlaySpec(game=find_game("g2"), rounds=5), "someone")
    client = workers[1].test_client()

    def frames(first, **more):
        wish = {"key": key, "viewer": "me", "view": "overview", "first": first}
        return ask(client, "frames", wish | more)

    wait_until(lambda: frames(4)["answer"]["frames"])
    patches = json.loads(frames(0, stride=2, count=9)["answer"]["frames"])
    assert [index for index, _ in patches] == [0, 2, 4]
    assert [chart["name"] for chart in patches[0][1]["is"]][:2] == ["play-x", "play-y"]
    assert frames(5)["answer"]["frames"] is frames(10**30)["answer"]["frames"] is None
    assert "no such view" in frames(0, view="other")["problem"]["message"]
    assert frames(0, count=1000)["problem"]["field"] == "count"
    assert frames(0, key="gone")["answer"]["job"]["state"] == "failed"


def test_viewers_share_one_painting_and_one_compressed_reply(workers, monkeypatch):
    with workers[0].app_context():
        key = service().submit(PlaySpec(game=find_game("g2"), rounds=6), "someone")
        wait_until(lambda: service().status(key).state == "finished")
    painted, moment_of = [], frames.moment_of
    monkeypatch.setattr(frames, "moment_of", lambda *at: painted.append(at[1]) or moment_of(*at))

    def reply(worker, viewer, first):
        wish = {"key": key, "viewer": viewer, "view": "overview", "first": first, "count": 6}
        headers = {"Accept-Encoding": "gzip"}
        return worker.test_client().post(ADDRESS, json=call("frames", wish), headers=headers).data

    mine, theirs = reply(workers[0], "me", 0), reply(workers[1], "you", 0)
    reply(workers[0], "another", 3)
    assert mine == theirs
    assert len(json.loads(reply_in(gzip.decompress(mine))["answer"]["frames"])) == 6
    assert painted == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("question", [None, [], "text", {}, {"kind": "play", "draft": {"game": 1}}])
def test_a_question_of_the_wrong_shape_is_refused(workers, question):
    for name in ("launch", "frames", "release", "formula", "preview", "matrix-grid", "matrix-text"):
        assert ask(workers[0].test_client(), name, question)["problem"]["message"]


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
    assert routes
    client = workers[0].test_client()
    for rule in routes:
        for body in (b"{", b"[" * 100_000):
            path = re.sub("<.*?>", SECRET, rule.rule)
            reply = client.post(path, data=body, content_type="application/json")
            assert reply.status_code < 500, path
