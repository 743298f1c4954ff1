"""The command line, as real processes."""

import json
import math
import os
import subprocess

import pytest

from engine.runs.sources import open_run
from tests.support.server import REGRETLAB

UNIT = {"kind": "box", "bounds": [[0, 1]]}


def regretlab(*arguments, **options):
    command = [*REGRETLAB, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def answer(*arguments):
    done = regretlab(*arguments, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def write_game(folder, **fields):
    path = folder / "my game.json"
    text = json.dumps({"domain_x": UNIT, "domain_y": UNIT, **fields}, indent=1)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return path


@pytest.mark.slow
def test_a_result_a_link_and_the_options_describe_one_run(tmp_path):
    result = answer("play", "g2", "--rounds", "2e3", "--seed", 7, "--learner-y", "greedy")
    assert result["rounds"] == 2000
    assert result["value_lower"] < 4 / math.pi < result["value_upper"]
    assert result["gap"] == pytest.approx(result["x"]["regret"] + result["y"]["regret"])
    assert sum(result["x"]["weights"]) == pytest.approx(1)
    assert min(result["mesh"]) >= 1000
    (saved := tmp_path / "result.json").write_text(json.dumps(result))
    link = "https://example.edu/lab/?game=g2&rounds=2000&seed=7&learner_y=greedy"
    for source in (saved, link):
        assert answer("play", source) | {"seconds": 0} == result | {"seconds": 0}
    assert answer("play", saved, "--rounds", 10)["spec"] == result["spec"] | {"rounds": 10}


@pytest.mark.slow
def test_a_game_file_takes_its_parameters_from_the_command_line(tmp_path):
    path = write_game(tmp_path, payoff="beta*(x-y)^2")
    result = answer("solve", path, "--set", "beta=8")
    assert result["converged"]
    assert result["value_upper"] == pytest.approx(2, abs=1e-5)
    assert "beta" in regretlab("solve", path).stderr


def test_a_title_stays_text_in_the_summary(tmp_path):
    path = write_game(tmp_path, payoff="(x-y)^2", title="[red]<b>A&B</b>[/x] :smile:\x1b[2J")
    shown = regretlab("play", path, "--rounds", 1000).stdout
    assert "[red]<b>A&B</b>[/x] :smile:" in shown
    assert "\x1b" not in shown
    assert "between 0.2" in shown


@pytest.mark.parametrize("command", ["play", "solve"])
@pytest.mark.slow
def test_a_game_without_a_value_is_never_solved(command):
    result = answer(command, "sion-wolfe")
    assert result["value_lower"] <= 1 / 3 < 3 / 7 <= result["value_upper"]
    assert not result.get("converged")
    assert "converged" not in regretlab(command, "sion-wolfe").stdout


@pytest.mark.slow
def test_compare_prints_json_or_a_table():
    arguments = ("compare", "alternating", "--rounds", 400, "--learner", "greedy")
    figures = answer(*arguments, "--learner", "norm:1.5")["learners"]
    assert figures["greedy"]["regret"] == pytest.approx(2.5, rel=0.02)
    assert figures["greedy"]["bound"] is None
    assert figures["norm:1.5"]["regret"] < figures["norm:1.5"]["bound"]
    assert "greedy" in regretlab(*arguments).stdout


@pytest.mark.slow
def test_a_comparison_repeats_from_its_result_or_its_link(tmp_path):
    result = answer("compare", "alternating", "--rounds", 50, "--learner", "greedy")
    (saved := tmp_path / "result.json").write_text(json.dumps(result))
    assert answer("compare", saved)["learners"] == result["learners"]
    link = "http://localhost/compare?scenario=alternating&learners=greedy"
    assert answer("compare", link, "--rounds", 50)["spec"] == result["spec"]


def test_a_file_is_no_link_and_hides_no_id(tmp_path, monkeypatch):
    path = write_game(tmp_path, payoff="x")
    monkeypatch.chdir(tmp_path)
    for name in ("game=1.json", "g2", "mine"):
        path = path.rename(tmp_path / name)
        assert open_run(f"./{name}").game.payoff == "x"
        assert (open_run(name).game.payoff == "x") == (name != "g2")


@pytest.mark.slow
def test_a_summary_tells_far_points_apart_on_a_terminal_without_unicode(tmp_path):
    far = {"kind": "box", "bounds": [[1e6, 1e6 + 1]]}
    path = write_game(tmp_path, payoff="(x−y)²", domain_x=far, domain_y=far)
    done = regretlab("solve", path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "50% at 1000001" in done.stdout
    assert "always 1000000.5" in done.stdout


def test_the_catalogue_is_listed():
    assert "g3-hole" in regretlab("games").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play g22", "g2"),
        ("play nowhere.json", "No such file"),
        ("play .", "directory"),
        ("play g2 --rounds 0", "Rounds must be between"),
        ("play g2 --rounds many", "not a number"),
        ("play g3 --learner gp", "convex"),
        ("play g3 --set pul=1", "Did you mean 'pull'"),
        ("play g3 --set pull", "NAME=VALUE"),
        ("play g2 --rund 5", "--rounds"),
        ("solve http://localhost/?custom=abc", "damaged"),
        ("compare quadratic", "Did you mean 'quadratics'"),
        ("compare /?game=g2", "not a comparison"),
        ("serve --port 99999", "PORT"),
    ],
)
def test_bad_input_exits_with_two_and_one_message(arguments, cause):
    done = regretlab(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_score_reads_files_and_typed_text_and_repeats_from_its_result(tmp_path):
    saved = tmp_path / "mine.csv"
    saved.write_text("x;weight\n0;0,25\n1;0,75\n", encoding="utf-8-sig", newline="\r\n")
    result = answer("score", "squared-distance", "--x", saved, "--y", "0.4")
    figures = [result[key] for key in ("value_lower", "value_upper", "gap")]
    assert figures == pytest.approx([0.1875, 0.36, 0.1725], abs=1e-6)
    assert (result["proved"], result["y"]["best_reply"]) == (True, [1])
    assert result["value"][0] <= 0.25 <= result["value"][1]
    (tmp_path / "score.json").write_text(json.dumps(result))
    shown = " ".join(regretlab("score", tmp_path / "score.json").stdout.split())
    assert "25% at 0 and 75% at 1 Guarantee secures at least 0.187" in shown
    assert "x = 1, for a payoff of 0.36 Verdict not optimal: 0.11 above the value" in shown
    refused = regretlab("score", "g2", "--x", "-0.5")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "In the strategy of x: -0.5 is outside" in refused.stderr
