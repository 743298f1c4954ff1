"""`regretlab sweep`, as real processes."""

import csv
import json
import signal
import subprocess

import psutil
import pytest

from tests.support.processes import is_running, wait_until
from tests.support.server import REGRETLAB
from tests.support.sweeps import CHASE, chase_value

SWEEP = [*REGRETLAB, "sweep"]


def sweep(*arguments):
    command = [*SWEEP, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.slow
def test_rows_as_json_and_csv_and_again_from_the_result(tmp_path):
    game, table, result = (tmp_path / name for name in ("game.json", "rows.csv", "result.json"))
    game.write_text(json.dumps(CHASE))
    done = sweep(game, "--solve", "--vary", "a=0:2:5", "--json", "--csv", table)
    assert (done.returncode, done.stderr) == (0, "")
    rows = json.loads(done.stdout)["rows"]
    assert [row["value_upper"] for row in rows] == pytest.approx(
        [chase_value(step / 2) for step in range(5)], abs=1e-6
    )
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert [float(row["gap"]) for row in csv.DictReader(file)] == [row["gap"] for row in rows]
    result.write_text(done.stdout)
    assert json.loads(sweep(result, "--json").stdout)["rows"] == rows


@pytest.mark.slow
def test_two_processes_give_the_rows_of_one():
    arguments = ["g2", "--vary", "seed=0-19", "--rounds", 30, "--mesh", 50, "--json", "--workers"]
    one, two = (json.loads(sweep(*arguments, count).stdout)["rows"] for count in (1, 2))
    assert len(one) == 20
    assert one == two


def test_a_failure_is_told_beside_the_table():
    done = sweep("g3", "--vary", "learner=gp,entropy", "--rounds", 10)
    assert done.returncode == 0
    assert [line.split()[0] for line in done.stdout.splitlines()[1:]] == [
        "learner",
        "gp",
        "entropy",
    ]
    assert done.stderr.startswith("Failed at learner=gp: Greedy projection needs a convex domain")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("g2", "things to vary"),
        ("g2 --vary seed", "NAME=VALUES"),
        ("g2 --vary seed=1 --vary seed=2", "twice"),
        ("g2 --vary seed=1 --csv no/such/folder.csv", "Cannot write"),
        ("g3 --vary learner=gp", "Every run failed"),
    ],
)
def test_bad_input_exits_with_one_message(arguments, words):
    done = sweep(*arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_no_process_outlives_the_command(ending):
    command = [*SWEEP, "g2", "--vary", "seed=0-9", "--rounds", "1e10", "--workers", "2", "--json"]
    with psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            wait_until(lambda: any(child.cpu_times().user > 0.2 for child in process.children()))
            family = process.children(recursive=True)
            process.send_signal(ending)
            output, errors = process.communicate()
        finally:
            if process.poll() is None:
                process.kill()
    wait_until(lambda: not any(map(is_running, family)))
    if ending == signal.SIGINT:
        assert json.loads(output)["finished"] is False
        assert "Traceback" not in errors
