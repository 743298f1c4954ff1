"""Whole commands as a person runs them: each feature, and the memory of long runs and meshes."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from engine.games.catalogue import find_game

from .baselines import self_play_seconds_per_round
from .harness import Row, seconds
from .self_play import MILLION, table_of
from .workloads import write_inputs

COMMAND = str(Path(sys.executable).with_name("regretlab"))


# Each feature on a small and on a large input. workloads.py writes the files.
COMMANDS = (
    *("play line.json --rounds 1000", "play cube.json --rounds 1e6"),
    *("solve line.json", "solve cube.json"),
    *("play small.csv", "play large.csv", "solve small.csv", "solve large.csv"),
    *("score line.json --x x/2", "score cube.json --x strategy.csv"),
    *(f"sweep line.json --solve --vary a=1:5:{count} --csv rows.csv" for count in (10, 200)),
    *("compare alternating --rounds 100", "compare quadratics --dimension 3 --rounds 4000"),
    *("games", "reproduce"),
)


def command_seconds(arguments: str) -> float:
    def run() -> None:
        subprocess.run([COMMAND, *arguments.split()], check=True, capture_output=True)

    # The first run may compile. After a long one, noise matters too little to repeat it.
    return seconds(run, 3 if seconds(run, 1) < 2 else 1)


def play(arguments: str) -> tuple[float, float]:
    """Return a run's computing time in seconds, and its process's peak memory in MB."""
    # A child's peak starts at its parent's size, so a small process stands in between.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, COMMAND, "play", *arguments.split(), "--json"]
    result, peak = subprocess.check_output(command).splitlines()
    return json.loads(result)["seconds"], int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


def measure() -> Iterator[Row]:
    yield Row("`--help`", command_seconds("--help"), at_most=0.4)
    yield Row("`play g2 --rounds 1000`", command_seconds("play g2 --rounds 1000"), at_most=2)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(Path())
        for arguments in ("play g3 --rounds 1e6", "solve g2", *COMMANDS):
            yield Row(f"`{arguments}`", command_seconds(arguments))
    for name in ("g2", "g3"):
        _, short = play(f"{name} --rounds 1e6")
        _, long = play(f"{name} --rounds 1e7")
        yield Row(f"{name}, 10⁶ rounds, peak memory", short, "MB", at_most=600)
        yield Row(f"{name}, memory of 10⁷ rounds over 10⁶", long / short, "times", at_most=1.1)
    # The last has a kink and plays every node, so it gains from neither factors nor few rows.
    for name, mesh in (("g2", 10_000), ("g3", 20_000), ("exponential-kernel", 10_000)):
        ours, peak = play(f"{name} --rounds 1e6 --mesh {mesh}")
        plain = self_play_seconds_per_round(table_of(find_game(name), mesh), 2000) * MILLION
        yield Row(f"{name}, ten times the mesh, 10⁶ rounds", ours, "s", plain, least_ratio=4)
        usual, _ = play(f"{name} --rounds 1e6")
        yield Row(f"{name}, ten times the mesh over the usual", ours / usual, "times", at_most=11)
        yield Row(f"{name}, ten times the mesh, peak memory", peak, "MB", at_most=1000)
