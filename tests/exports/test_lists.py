import io
import json
from dataclasses import replace

import pytest

from components.play.page import SCENE
from components.playback import launch
from components.runs.labels import distinct_labels
from components.runs.refresh import PAGE_LENGTH
from engine.games.catalogue import find_game
from engine.jobs.housekeeping import drop_frames
from engine.runs import links, store
from engine.runs.spec import CompareSpec, PlaySpec, SweepSpec
from tests.support.jobs import play
from tests.support.processes import wait_until


def upload(browser, content, name="run.json"):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return browser.client.post("/api/runs/import", data={"file": (io.BytesIO(content), name)})


def test_a_list_and_its_names_are_private(me, stranger):
    key = me.finish(play())
    me.ask("save-run", key=key, name="Secret")
    assert "Secret" in str(me.page())
    assert "Secret" not in str(stranger.page(keys=[key], deleted=[{"key": key}]))
    assert stranger.charts(keys=[key]) == []
    assert "Secret" not in str(stranger.ask("export", key=key))
    assert "Secret" not in stranger.export(key, "result.json").text
    stranger.ask("save-run", key=key, name="Theirs")
    stranger.ask("delete-run", key=key, confirmed=True)
    assert (stranger.runs(), [run.name for run in me.runs()]) == ([], ["Secret"])


def test_saving_stops_at_the_quota_and_clearing_spares_what_is_saved(me):
    keys = [me.finish(play(seed, rounds=2)) for seed in range(3)]
    replies = [me.ask("save-run", key=key, name="Kept") for key in keys]
    assert replies[:2] == [{"answer": "Kept"}] * 2
    assert "You can keep 2 saved runs" in replies[2]["problem"]["message"]
    assert me.ask("delete-run", key=keys[0]) == {"answer": False}
    me.ask("clear-runs")
    assert {run.key for run in me.runs()} == set(keys[:2])


def test_undo_restores_a_run_with_its_name_and_place_however_often_it_is_sent(me):
    keys = [me.finish(play(seed, rounds=2)) for seed in range(3)]
    me.ask("save-run", key=keys[1], name="Middle")
    before = me.runs()
    run = {"key": keys[1], "name": "Middle", "opened": before[1].opened, "confirmed": True}
    for name, length in [("delete-run", 2)] * 2 + [("restore-run", 3)] * 2:
        assert "answer" in me.ask(name, **run)
        assert len(me.runs()) == length
    assert me.runs() == before


def test_a_long_list_comes_in_pages_and_an_unchanged_one_is_not_sent(me):
    keys = [me.finish(play(seed, rounds=1)) for seed in range(PAGE_LENGTH + 2)]
    rows = me.page(page=7)["runs-rows"]["children"]
    assert [row["props"]["id"] for row in rows] == [f"run-{key}" for key in keys[1::-1]]
    assert me.page(stamps=me.ask("runs")["answer"]["stamps"]) == {}


@pytest.mark.parametrize(
    ("name", "question", "cause"),
    [
        ("save-run", {"key": "none", "name": "A"}, "no longer has"),
        ("save-run", {"key": "\ud800", "name": "A"}, "key"),
        ("restore-run", {"key": "none"}, "no longer has"),
        ("export", {"key": "none"}, "no longer has"),
        ("runs", {"keys": ["k"] * 13}, "at most 12"),
        ("runs", {"measure": "about"}, "Unknown measure"),
    ],
)
def test_bad_questions_are_refused_with_their_cause(me, name, question, cause):
    assert cause in me.ask(name, **question)["problem"]["message"]


def test_an_import_believes_only_the_spec(me, stranger):
    key = me.finish(play(4))
    result = me.export(key, "result.json").json
    upload(stranger, result | {"gap": -1.0, "name": "From a friend"})
    assert stranger.export(key, "result.json").json["gap"] == result["gap"]
    assert upload(stranger, result).json == "It is already saved as “From a friend”."
    assert [run.name for run in stranger.runs()] == ["From a friend"]


def test_a_matrix_and_a_sweep_are_imported_and_listed(me):
    sweep = SweepSpec(run=play(rounds=2), vary={"seed": "0-2"})
    upload(me, {"spec": sweep.model_dump(mode="json")})
    assert "pennies" in upload(me, b"1,-1\n-1,1", "pennies.csv").json
    matrix, swept = me.runs()
    assert (swept.name, swept.played, swept.gap) == ("Sweep of G2: rational game", False, "–")
    assert swept.address.startswith("/sweep?")
    assert links.read_link(swept.address) == sweep
    seeds = links.read_link(matrix.seeds_address)
    assert [seeds.point(index).seed for index in range(seeds.size)] == list(range(20))
    assert seeds.point(0) == links.read_link(matrix.address)
    assert me.ask("runs")["answer"]["keys"] == [matrix.key]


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


def test_a_comparison_has_one_spec_however_its_learners_are_named():
    usual = links.read_link("scenario=random-signs")
    assert usual == links.read_link("scenario=random-signs&learners=entropy,norm:1.5,greedy,gp,gp")


def test_labels_keep_what_tells_runs_apart():
    def game(**changes):
        return PlaySpec(game=find_game("g2").edited(title="", story="", **changes))

    terms = " + ".join(f"{n}*x*y" for n in range(20))
    runs = [(None, game(payoff=f"{terms} + {n}*x + {terms}")) for n in (77, 88)]
    runs += [(None, game(domain_x={"kind": "box", "bounds": [[0, n]]})) for n in (0.25, 0.75)]
    runs += [("Lecture", play(seed)) for seed in (5, 6)]
    marks = ["77*x", "88*x", "0.25", "0.75", "Lecture, seed 5", "Lecture, seed 6"]
    for label, mark in zip(distinct_labels(runs), marks, strict=True):
        assert mark in label
        assert len(label) < 130


def test_the_overlay_tells_runs_apart_and_marks_regret_of_zero_or_less(me):
    flat = PlaySpec(game=find_game("g2").edited(payoff="1", title="Flat"), rounds=5)
    contest = CompareSpec(scenario="alternating", rounds=5, dimension=1, learners=["greedy"])
    keys = [me.finish(spec) for spec in (play(1), play(2), flat, contest)]
    (chart,) = me.charts(keys=keys)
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
    assert me.runs()[0].state == "Finished"
    wait_until(lambda: me.charts(keys=[key]))


def test_a_saved_run_reopens_whole_under_another_release_and_catalogue(me, monkeypatch):
    key = me.finish(play(90, rounds=30))
    me.ask("save-run", key=key, name="Old")
    monkeypatch.setattr(store, "release", lambda: "later")
    monkeypatch.setattr(links, "catalogue", lambda: {"g2": find_game("g1")})
    monkeypatch.setattr(launch, "frame_rounds", lambda rounds: [1, rounds])
    stricter = replace(SCENE, prepare=lambda spec: pytest.fail("A saved run was checked again."))
    address = me.runs()[0].address
    assert "custom=" in address
    with me.client:
        me.client.get("/healthz")
        run = launch.open_address(stricter, address, None).run
    assert (run["key"], run["saved"]) == (key, True)
    assert run["rounds"] == [*range(1, 21), 22, 25, 27, 30]


def test_a_run_that_this_release_rejects_says_so_and_can_be_deleted(me):
    good, bad = (me.finish(play(seed, rounds=2)) for seed in (91, 92))
    with me.service.database.transaction() as stored:
        query = "UPDATE specs SET spec = json_set(spec, '$.feedback', 'withdrawn') WHERE key = ?"
        stored.execute(query, (bad,))
    assert [run.state for run in me.runs()] == ["Failed", "Finished"]
    assert "withdrawn" in me.runs()[0].remark
    assert "withdrawn" in str(me.page())
    me.ask("delete-run", key=bad)
    assert [run.key for run in me.runs()] == [good]
