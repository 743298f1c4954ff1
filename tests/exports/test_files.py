import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.games.catalogue import find_game
from engine.games.file_contents import read_game_file, write_game_file
from engine.games.files import GameFile
from engine.runs.exports import command_line
from engine.runs.slices import complete
from engine.runs.sources import open_run, read_run_file
from engine.runs.spec import CompareSpec, PlaySpec
from tests.support.jobs import ENDLESS, play
from tests.support.processes import wait_until
from tests.support.runs import frames_of

SAMPLES = Path(__file__).parents[1] / "samples"
UNIT = {"kind": "box", "bounds": [[0, 1]]}
SQUARE = {"kind": "box", "bounds": [[0, 1], [0, 1]]}
AWKWARD = GameFile(
    title='it\'s "$HOME" & `so`; #1', payoff="(x1 - y)^2 + x2/3", domain_x=SQUARE, domain_y=UNIT
)
CONTEST = CompareSpec(
    scenario="quadratics", rounds=30, repetitions=5, mesh=100, learners=["entropy", "ogd"]
)


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def test_csv_holds_every_digit_of_every_frame(me):
    spec = PlaySpec(game=AWKWARD, rounds=200, mesh=100)
    key, frames, result = me.finish(spec), frames_of(spec), complete(spec)
    for row, frame in zip(rows_of(me.export(key, "curves.csv")), frames, strict=True):
        assert row.pop("proved") == "true"
        numbers = {name: float(text) if text else None for name, text in row.items()}
        stored = {"last_gap": None} | frame.numbers
        assert numbers == {name: stored[name] for name in stored.keys() - {"about", "orbit"}}

    rows = rows_of(me.export(key, "distributions.csv"))
    for player in "xy":
        own = [row for row in rows if row["player"] == player]
        points = [[float(row[axis]) for axis in ("s1", "s2") if row[axis]] for row in own]
        assert points == result[player]["points"]
        assert [float(row["weight"]) for row in own] == result[player]["weights"]


def test_exports_say_whether_a_bracket_is_proved(me):
    key = me.finish(play(11, rounds=3))
    assert "brackets and gaps are proved" in me.export(key, "report.html").text
    assert me.export(key, "result.json").json["proved"] is True
    # The first release searched for its brackets, and its frames say nothing of proofs.
    with me.service.database.transaction() as stored:
        query = "UPDATE frames SET numbers = json_remove(numbers, '$.about.proved') WHERE key = ?"
        stored.execute(query, (key,))
    assert "gaps were found by a search" in me.export(key, "report.html").text
    assert me.export(key, "result.json").json["proved"] is False
    for table in (me.export(key, "curves.csv"), me.table(keys=[key])):
        assert {row["proved"] for row in rows_of(table)} == {"false"}
    assert "not proved" in me.charts(keys=[key])[0]["notes"][-1]


def test_a_comparison_exports_densities_and_points(me):
    key, frames = me.finish(CONTEST), frames_of(CONTEST)
    last = rows_of(me.export(key, "curves.csv"))[-1]
    assert (last["round"], last["learner"]) == ("30", "ogd")
    assert float(last["regret"]) == frames[-1].numbers["learners"]["ogd"]["regret"]

    *grid, point = rows_of(me.export(key, "distributions.csv"))
    assert (point["learner"], point["density"]) == ("ogd", "")
    table = np.array([[float(row[name]) for name in ("s1", "s2", "density")] for row in grid])
    # The trapezoid rule gives the density a mass of 1, and the mean that the engine reports.
    weights = table[:, 2] * np.where(np.abs(table[:, :2]) == 0.5, 0.5, 1).prod(axis=1)
    assert weights.sum() / (len(grid) ** 0.5 - 1) ** 2 == pytest.approx(1, abs=1e-5)
    mean = weights @ table[:, :2] / weights.sum()
    assert mean == pytest.approx(frames[-1].arrays["positions"][0], abs=1e-5)
    assert b"Negative entropy" in me.export(key, "report.html").data
    assert me.export(key, "game.json").status_code == 400


@pytest.mark.parametrize(
    "spec",
    [
        PlaySpec(game=AWKWARD, rounds=50, mesh=60, learner_x="norm:1.5", rate_y="2,0.25", seed=3),
        PlaySpec(
            game=find_game("g3").with_parameters({"pull": -1 / 3}),
            rounds=20,
            mesh=60,
            feedback="expected",
            learner_x="optimistic",
            learner_y="optimistic",
            rate_x="paper",
        ),
        CONTEST.model_copy(update={"seed": 5, "dimension": 1, "rate": "default"}),
    ],
)
def test_the_command_repeats_the_exported_result_in_a_shell(me, spec, tmp_path):
    exported = me.export(me.finish(spec), "result.json").json
    assert exported["finished"]
    assert read_run_file(json.dumps(exported).encode()) == spec
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = subprocess.check_output(
        f"{exported['command']} --json", shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}
    )
    repeated = json.loads(printed) | {"seconds": exported["seconds"]}
    assert repeated == {name: exported[name] for name in repeated}


def test_the_command_leaves_out_defaults_and_needs_no_quotes():
    assert command_line(play(learner_x="greedy")) == (
        "regretlab play g2 --rounds 100 --seed 0 --learner greedy --learner-y entropy"
    )
    assert re.fullmatch(r"[\w =-]+", command_line(PlaySpec(game=AWKWARD)))


def test_an_unfinished_run_says_how_much_it_holds(me):
    key = me.start(play(rounds=ENDLESS))
    me.service.watch(key, "tab", me.visitor)
    wait_until(lambda: me.service.status(key).frames)
    reply = me.export(key, "result.json")
    assert "Unfinished: this holds only the first" in me.export(key, "report.html").text
    me.service.release(key, "tab")
    result = reply.json
    assert not result["finished"]
    assert result["curves"][-1]["round"] == result["rounds"] < result["spec"]["rounds"] == ENDLESS
    assert f"-unfinished-{result['rounds']}-result.json" in reply.headers["Content-Disposition"]
    assert me.ask("last-charts", key=key)["answer"]["charts"]
    assert me.service.status(key).state == "stopped"
    assert me.export("unknown", "curves.csv").status_code == 400


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", '</script><b>A&B</b>"; ../é $x$'])
def test_a_title_or_name_stays_text(me, name):
    game = GameFile(title=name, story=name, payoff="x*y", domain_x=UNIT, domain_y=UNIT)
    key = me.finish(PlaySpec(game=game, rounds=2, mesh=5))
    me.ask("save-run", key=key, name=name)
    assert me.export(key, "result.json").json["name"] == name
    assert read_game_file(me.export(key, "game.json").data).title == name
    report = me.export(key, "report.html")
    assert "<b>A&B" not in report.text
    header = r"attachment; filename=\w[\w-]*\.html(; filename\*=UTF-8''[\w%-]*\.html)?"
    assert re.fullmatch(header, report.headers["Content-Disposition"], re.ASCII)
    cell = rows_of(me.table(keys=[key]))[0]["run"]
    assert cell == (name if name[0] == "<" else f"'{name}")


def test_a_game_file_of_version_1_opens():
    path = SAMPLES / "game-1.json"
    spec = open_run(str(path))
    assert json.loads(write_game_file(spec.game)) == json.loads(path.read_bytes())
    result = complete(spec.model_copy(update={"rounds": 2000}))
    assert result["value_lower"] <= spec.game.known.value == 0.5 <= result["value_upper"]
    assert result["gap"] < 0.05


def test_a_result_of_version_1_opens_and_todays_has_all_its_keys(me):
    path = SAMPLES / "result-1.json"
    spec, sample = open_run(str(path)), json.loads(path.read_bytes())
    assert (spec.game.title, spec.rounds, spec.seed) == ("Guess my number", 5, 7)
    assert (spec.learner_x, spec.learner_y) == ("entropy", "greedy")
    today = me.export(me.finish(spec), "result.json").json
    assert sample.keys() <= today.keys()
    assert sample["curves"][0].keys() <= today["curves"][0].keys()
