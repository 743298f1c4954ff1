"""Sweeps against grid LPs, and on two cores against one."""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import regretlab
from tests.support.questions import ADDRESS, visit
from tests.support.server import Server

from .baselines import grid_solve_seconds
from .browsers import Browser, megabytes, unpacked
from .harness import Row, seconds

MANY, ROUNDS = 1000, 100
UNIT = {"kind": "box", "bounds": [[0, 1]]}
# Each with the values of a, and the one at which the baseline is timed.
SMOOTH = {"1/(1+a*(x-y)^2)": ("0.1:10:100", 5), "sin(a*x*y) + cos(2x-y)": ("0.1:6:100", 3)}


def _sweep(*arguments: object) -> float:
    command = [sys.executable, "-m", "regretlab", "sweep", *map(str, arguments), "--json"]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1)


async def _on_the_page(server: Server, points: int, seed: int) -> float:
    """Return the seconds until a sweep's last charts, polling as assets/js/sweep/page.js does."""
    browser, start = Browser(server.port), time.perf_counter()
    address = f"/sweep?game=g2&rounds={ROUNDS}&vary.seed={seed}-{seed + points - 1}"
    await browser.fetch(address)
    page = unpacked(await browser.fetch(ADDRESS, json.dumps(visit(address)).encode())).decode()
    (key,) = re.findall(r'"key":"(\w{40})"', page)
    news: dict[str, Any] = {"state": "Queued", "shown": ""}
    while True:
        asked = time.perf_counter()
        news |= await browser.ask("sweep", key=key, viewer="benchmark", shown=news["shown"])
        if news["state"] not in ("Queued", "Running"):
            break
        await asyncio.sleep(min(0.25 + 3 * (time.perf_counter() - asked), 3))
    browser.close()
    if not news["words"].startswith(f"{points:,} of {points:,}"):
        raise RuntimeError(news["words"])
    return time.perf_counter() - start


def _growth_rows() -> Iterator[Row]:
    name, sizes = f"Ten times the points ({MANY})", (MANY // 10, MANY)
    calls = (partial(regretlab.sweep, "g2", {"seed": range(size)}, rounds=ROUNDS) for size in sizes)
    few, many = (seconds(call, 1) for call in calls)
    yield Row(f"{name}, in Python", many / few, "times", at_most=11)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), workers=2, web_workers=2) as server,
    ):
        # The first warms the server.
        _, few, many = (
            asyncio.run(_on_the_page(server, size, seed=10 * MANY * turn))
            for turn, size in enumerate((20, *sizes))
        )
        yield Row(f"{name}, on the page", many / few, "times", at_most=11)
        for kind, size in megabytes(server).items():
            yield Row(f"Memory of both {kind} processes after it", round(size), "MB", at_most=1000)


def measure() -> Iterator[Row]:
    importing = [sys.executable, "-c", "import regretlab"]
    yield Row("`import regretlab`", seconds(lambda: subprocess.run(importing, check=True)))
    _sweep("g2", "--vary", "seed=0", "--rounds", 2000)  # Compiles whatever is not cached yet.
    grid = np.linspace(0, 1, 1000)[:, None]
    for payoff, (values, middle) in SMOOTH.items():
        game = regretlab.game_from_formula(payoff, UNIT, a=middle)
        regretlab.solve(game)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "game.json")
            file.write_text(json.dumps({"payoff": payoff, "domain_x": UNIT, "domain_y": UNIT}))
            whole = _sweep(file, "--solve", "--vary", f"a={values}")
        three = 3 * grid_solve_seconds(game.payoff(grid, grid))
        # Like the baseline, the call is timed without imports. A repeat would find its games built.
        call = seconds(partial(regretlab.sweep, game, {"a": values}, solve=True), 1)
        yield Row(f"100 solves of `{payoff}`, beside three grid LPs", call, "s", three, 1)
        yield Row("The same as a whole command, with its start-up", whole, "s", three, 1)
    one, two = (_sweep("g2", "--vary", "seed=0-199", "--workers", count) for count in (1, 2))
    yield Row("A command with 200 runs of G2 on two cores, beside one", two, "s", one, 1.7)
    yield from _growth_rows()
