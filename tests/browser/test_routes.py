"""What the page's scripts ask of the server, with two apps on one folder as two web workers."""

import gzip
import json
import re
from types import SimpleNamespace

import pytest

from components.playback import frames, painting
from components.server.context import service
from components.sharing import rooms
from engine.games.catalogue import find_game
from engine.runs.spec import PlaySpec
from engine.runs.store import Store
from tests.support.processes import wait_until
from tests.support.questions import ADDRESS, ask, call, reply_in, visit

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


def test_the_first_request_for_a_new_run_waits_for_its_first_frame(workers, monkeypatch):
    monkeypatch.setattr(frames, "LONGEST_WAIT", 300)
    with workers[0].app_context():
        key = service().submit(PlaySpec(game=find_game("g2"), rounds=4), "someone")
    wish = {"key": key, "viewer": "me", "view": "overview", "first": 0}
    assert ask(workers[1].test_client(), "frames", wish)["answer"]["frames"]


def test_viewers_share_one_painting_and_one_compressed_reply(workers, monkeypatch):
    with workers[0].app_context():
        key = service().submit(PlaySpec(game=find_game("g2"), rounds=6), "someone")
        wait_until(lambda: service().status(key).state == "finished")
    painted, moment_of = [], painting.moment_of
    monkeypatch.setattr(painting, "moment_of", lambda *at: painted.append(at[1]) or moment_of(*at))

    def reply(worker, viewer, first):
        wish = {"key": key, "viewer": viewer, "view": "overview", "first": first, "count": 6}
        headers = {"Accept-Encoding": "gzip"}
        return worker.test_client().post(ADDRESS, json=call("frames", wish), headers=headers).data

    mine, theirs = reply(workers[0], "me", 0), reply(workers[1], "you", 0)
    reply(workers[0], "another", 3)
    assert mine == theirs
    assert len(json.loads(reply_in(gzip.decompress(mine))["answer"]["frames"])) == 6
    assert painted == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("question", [{}, {"kind": "play", "draft": {"game": 1}}])
def test_a_question_of_the_wrong_shape_is_refused(workers, question):
    playback = ("launch", "frames", "release", "lead", "follow")
    for name in (*playback, "formula", "preview", "matrix-grid", "matrix-text"):
        assert ask(workers[0].test_client(), name, question)["problem"]["message"]


def lead(client, key, since=1, secret=SECRET, wanted=9):
    place = {"key": key, "wanted": wanted, "mode": "paused", "view": "inside", "speed": 1}
    sent = {"secret": secret, "since": since, "place": key and place | {"reference": False}}
    return ask(client, "lead", sent)["answer"]


def stored_run(server):
    with server.app_context():
        return service().submit(PlaySpec(game=find_game("g2"), rounds=5), "someone")


def test_only_the_presenter_drives_a_room_on_every_worker(workers):
    presenter, viewer = (server.test_client() for server in workers)
    key = stored_run(workers[0])
    room = lead(presenter, key)
    lead(viewer, key, since=2, secret=room.ljust(32, "0"), wanted=1)
    seen = ask(viewer, "follow", {"room": room})["answer"]
    assert (seen["place"]["wanted"], seen["address"]) == (9, f"?run={key}")
    assert SECRET not in str(seen)
    assert lead(presenter, None) is None
    assert ask(viewer, "follow", {"room": room})["answer"] == {"away": True, "rest": 200}


def test_followers_ask_less_often_while_they_are_many(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(rooms, "time", SimpleNamespace(monotonic=lambda: now[0]))
    pace = rooms.Pace()

    def rest_after(viewers, seconds):
        now[0] += seconds
        return [pace.rest(str(viewer)) for viewer in range(viewers)][-1]

    assert rest_after(50, 0) == rest_after(50, 1) == 200
    assert rest_after(600, 1) == rest_after(1, 2) == 1500
    assert rest_after(5000, 1) == 3000
    assert rest_after(1, 60) == 200


def test_visitors_share_a_page_but_not_each_others_names_or_room_addresses(workers):
    def opened(client, **options):
        return client.post(ADDRESS, json=visit("/?game=g2&rounds=7"), **options).text

    mine, theirs = (workers[0].test_client() for _ in range(2))
    for client in (mine, theirs):
        client.get("/")
    key = re.search(r'"key":"(\w{40})"', opened(mine))[1]
    # A page holds the first frame once there is one, which must not happen between two visits.
    with workers[0].app_context():
        wait_until(lambda: service().status(key).state == "finished")
    assert opened(mine) == opened(theirs)
    with workers[0].app_context():
        (owner,) = service().database.row("SELECT visitor FROM entries WHERE key = ?", key)
        service().save(owner, key, "My own name")
    assert sorted("My own name" in opened(client) for client in (mine, theirs)) == [False, True]
    assert "lab.example" in opened(mine, base_url="http://lab.example")
    assert "lab.example" not in opened(theirs)


def test_the_tab_that_began_to_lead_last_keeps_the_room(workers):
    client, key, secret = workers[0].test_client(), stored_run(workers[0]), "b" * 32
    room = lead(client, key, since=2, secret=secret)
    assert lead(client, key, secret=secret, wanted=1) is lead(client, None, secret=secret) is None
    assert ask(client, "follow", {"room": room})["answer"]["place"]["wanted"] == 9


def test_a_follower_who_saved_the_run_before_an_upgrade_is_not_sent_to_it_again(
    workers, monkeypatch
):
    client, key = workers[0].test_client(), stored_run(workers[0])
    room, spec = lead(client, key, secret="c" * 32), Store.spec
    monkeypatch.setattr(Store, "spec", lambda store, its: spec(store, its.removeprefix("earlier")))
    for have, address in (("another", f"?run={key}"), (f"earlier{key}", None)):
        assert ask(client, "follow", {"room": room, "key": have})["answer"]["address"] == address


def test_no_route_fails_on_json_that_is_malformed_or_nested_too_deeply(workers):
    routes = [rule for rule in workers[0].url_map.iter_rules() if "POST" in rule.methods]
    assert routes
    client = workers[0].test_client()
    for rule in routes:
        for body in (b"{", b"[" * 100_000):
            path = re.sub("<.*?>", SECRET, rule.rule)
            reply = client.post(path, data=body, content_type="application/json")
            assert reply.status_code < 500, path


def test_frames_are_the_same_with_and_without_compression(workers):
    game = find_game("g3").model_copy(update={"title": '{"bulk":true}'})
    with workers[0].app_context():
        key = service().submit(PlaySpec(game=game, rounds=3), "someone")
        wait_until(lambda: service().status(key).state == "finished")
    wish = call("frames", {"key": key, "viewer": "me", "view": "overview", "first": 0, "count": 3})
    plain, packed = (
        workers[0].test_client().post(ADDRESS, json=wish, headers={"Accept-Encoding": name}).data
        for name in ("identity", "gzip")
    )
    assert gzip.decompress(packed) == plain
    assert [index for index, _ in json.loads(reply_in(plain)["answer"]["frames"])] == [0, 1, 2]
