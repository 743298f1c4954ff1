import io
import json
from dataclasses import replace

import numpy as np
import pytest

from components.play.page import SCENE
from components.playback import launch
from engine.games.catalogue import find_game
from engine.jobs.housekeeping import drop_frames
from engine.runs import links, store
from engine.runs.spec import CompareSpec, PlaySpec
from tests.support.jobs import ENDLESS, play
from tests.support.processes import wait_until
from tests.support.runs import frames_of


def upload(browser, content, name=""):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    form = {"file": (io.BytesIO(content), "run.json"), "name": name}
    return browser.client.post("/api/runs/import", data=form)


def active(browser):
    query = "SELECT count(*) FROM results WHERE state IN ('queued', 'running') AND owner = ?"
    return browser.service.database.row(query, browser.visitor)[0]


def test_a_list_and_its_names_are_private(me, stranger):
    key = me.finish(play())
    me.post("save", {"key": key, "name": "Secret"})
    assert stranger.runs() == []
    assert stranger.post("overlay", {"keys": [key], "seeds": {key: 5}}).json["charts"] == []
    assert "Secret" not in stranger.client.get(f"/api/exports/{key}").text
    assert "Secret" not in stranger.export(key, "result.json").text
    stranger.post("save", {"key": key, "name": "Theirs"})
    stranger.post(f"delete?saved={key}", {"keys": [key]})
    assert (stranger.runs(), [run["name"] for run in me.runs()]) == ([], ["Secret"])


def test_saving_stops_at_the_quota_and_clearing_spares_what_is_saved(me):
    keys = [me.finish(play(seed, rounds=2)) for seed in range(3)]
    replies = [me.post("save", {"key": key, "name": "Kept"}) for key in keys]
    assert [reply.status_code for reply in replies] == [200, 200, 400]
    assert "You can keep 2 saved runs" in replies[2].text
    me.post("delete", {"keys": keys})
    assert {run["key"] for run in me.runs()} == set(keys[:2])


@pytest.mark.parametrize(
    ("path", "sent", "cause"),
    [
        ("save", [], "dictionary"),
        ("save", {"key": "none", "name": "A"}, "no longer has"),
        ("save", {"key": "\ud800", "name": "A"}, "key"),
        ("delete", {"keys": "all"}, "list"),
        ("overlay", {"keys": ["k"] * 13}, "at most 12"),
        ("overlay", {"keys": [], "seeds": {"k": 10**6}}, "between 2 and 100"),
        ("overlay", {"keys": [], "measure": "about"}, "Unknown measure"),
        ("seeds", "many", "not a number"),
    ],
)
def test_bad_requests_are_refused_with_their_cause(me, path, sent, cause):
    reply = me.post(path, sent)
    assert (reply.status_code, reply.mimetype) == (400, "text/plain")
    assert cause in reply.text


def test_an_import_believes_only_the_spec(me, stranger):
    result = me.export(me.finish(play(4)), "result.json").json
    key = upload(stranger, result | {"gap": -1.0}, "From a friend").json["key"]
    assert stranger.export(key, "result.json").json["gap"] == result["gap"]
    assert upload(stranger, result, "Again").json == {"key": key, "new": False}
    assert [run["name"] for run in stranger.runs()] == ["From a friend"]


def test_a_bad_import_names_its_cause_and_lists_nothing(me):
    spec = play().model_dump(mode="json")
    causes = {
        "not valid JSON": b"round,gap\n1,0.5",
        "format version": {"version": 2, "spec": spec},
        "sinn": {"spec": spec | {"game": spec["game"] | {"payoff": "sinn(x)"}}},
        "at most 1,000,000,000 rounds": {"spec": spec | {"rounds": 10**10}},
    }
    for cause, content in causes.items():
        assert cause in upload(me, content).text
    assert me.runs() == []


def test_the_band_is_the_quantiles_of_the_seeds_and_keeps_within_limits(me):
    key, seeds = me.finish(play(40)), 7
    choice = {"keys": [key], "seeds": {key: seeds}, "measure": "regret_x"}

    def done():
        reply = me.post("overlay", choice).json
        assert active(me) <= 2
        assert reply["bands"][0]["problem"] == ""
        return not reply["busy"]

    wait_until(done)
    assert len(me.runs()) == 1
    regrets = [
        [frame.numbers["regret_x"] for frame in frames_of(play(40 + n))] for n in range(seeds)
    ]
    lines = me.post("overlay.csv", choice).text.splitlines()[1:]
    band = [[float(cell) for cell in line.split(",")[-3:]] for line in lines]
    assert band == np.quantile(regrets, [0.1, 0.5, 0.9], axis=0).T.tolist()


def test_removing_a_band_stops_its_seeds_but_not_what_others_want(me, stranger):
    key = me.start(play(60, ENDLESS))
    me.post("overlay", {"keys": [key], "seeds": {key: 50}})
    assert active(me) == 2
    me.post("stop-seeds", {"keys": [key]})
    assert active(me) == 1
    me.post("overlay", {"keys": [key], "seeds": {key: 50}})
    theirs = stranger.start(play(61, ENDLESS))
    me.post("stop-seeds", {"keys": [key]})
    assert me.service.status(theirs).state != "stopped"
    me.post("delete", {"keys": [key]})
    stranger.post("delete", {"keys": [theirs]})
    assert active(me) == 0


def test_the_overlay_tells_runs_apart_and_marks_regret_of_zero_or_less(me):
    flat = PlaySpec(game=find_game("g2").edited(payoff="1", title="Flat"), rounds=5)
    contest = CompareSpec(scenario="alternating", rounds=5, dimension=1, learners=["greedy"])
    keys = [me.finish(spec) for spec in (play(1), play(2), flat, contest)]
    (chart,) = me.post("overlay", {"keys": keys}).json["charts"]
    traces = chart["figure"]["data"]
    assert [trace["name"] for trace in traces if trace.get("showlegend", True)] == [
        "G2: rational game, seed 1",
        "G2: rational game, seed 2",
        "Flat",
        "Alternating affine rewards (Example S.2): Greedy",
    ]
    (marks,) = (trace for trace in traces if trace.get("name") == "Flat: zero or less")
    assert marks["x"] == [1, 2, 3, 4, 5]
    assert any("▼" in note for note in chart["notes"])


def test_a_run_whose_frames_were_dropped_comes_back_to_be_plotted(me):
    key = me.finish(play(80))
    with me.service.database.transaction() as rows:
        rows.execute("UPDATE results SET watched = 0 WHERE key = ?", (key,))
    drop_frames(me.service.database, 0)
    assert me.service.status(key).dropped
    assert me.runs()[0]["state"] == "Finished"
    wait_until(lambda: me.post("overlay", {"keys": [key]}).json["charts"])


def test_a_saved_run_reopens_whole_under_another_release_and_catalogue(me, monkeypatch):
    key = me.finish(play(90, rounds=30))
    me.post("save", {"key": key, "name": "Old"})
    monkeypatch.setattr(store, "release", lambda: "later")
    monkeypatch.setattr(links, "catalogue", lambda: {"g2": find_game("g1")})
    monkeypatch.setattr(launch, "frame_rounds", lambda rounds: [1, rounds])
    stricter = replace(SCENE, prepare=lambda spec: pytest.fail("A saved run was checked again."))
    address = me.runs()[0]["address"]
    assert "custom=" in address
    with me.client:
        me.client.get("/api/runs")
        run = launch.open_address(stricter, address, None).run
    assert (run["key"], run["saved"]) == (key, True)
    assert run["rounds"] == [*range(1, 21), 22, 25, 27, 30]


def test_a_run_that_this_release_rejects_says_so_and_can_be_deleted(me):
    good, bad = (me.finish(play(seed, rounds=2)) for seed in (91, 92))
    with me.service.database.transaction() as stored:
        query = "UPDATE specs SET spec = json_set(spec, '$.feedback', 'withdrawn') WHERE key = ?"
        stored.execute(query, (bad,))
    assert [run["state"] for run in me.runs()] == ["Failed", "Finished"]
    assert "withdrawn" in me.runs()[0]["remark"]
    me.post("delete", {"keys": [bad]})
    assert [run["key"] for run in me.runs()] == [good]
