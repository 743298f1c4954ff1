"""Whole commands as a person runs them: start-up, and the memory of long runs and fine meshes."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from engine.games.catalogue import find_game

from .baselines import self_play_seconds_per_round
from .harness import Row, seconds
from .self_play import MILLION, table_of

COMMAND = str(Path(sys.executable).with_name("regretlab"))


def command_seconds(arguments: str) -> float:
    def run() -> None:
        subprocess.run([COMMAND, *arguments.split()], check=True, capture_output=True)

    run()
    return seconds(run)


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
    for arguments in ("play g3 --rounds 1e6", "solve g2", "solve g3", "compare alternating"):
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
        yield Row(f"{name}, ten times the mesh, peak memory", peak, "MB", at_most=1000)
