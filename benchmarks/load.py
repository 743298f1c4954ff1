"""A class on one server, over loopback, making the requests that the page makes.

The server is `regretlab serve` with two computing processes. The clients are threads of this
process, so they share its cores.
"""

import gzip
import http.client
import json
import re
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from engine.games.catalogue import catalogue
from engine.timeline import frame_rounds
from tests.support.questions import ADDRESS, call, reply_in
from tests.support.server import Server

from .harness import Row

CLASS, CROWD = 100, 1000
# As in assets/js/playback/player.js.
FRAMES_A_SECOND = 5
FRAMES_A_REPLY = 12
FRAMES_IN_HAND = 6
WATCHED_FRAMES = 75
RUNS = 1000
PATIENCE_SECONDS = 300
# The callback that answers an address with its page, and starts the run that the address holds.
OUTPUTS = [("page", "children"), ("navigation", "children"), ("arrival", "data")]

Result = TypeVar("Result")


class Tab:
    """One browser on one connection. Any error, or a run that fails, raises."""

    def __init__(self, server: Server) -> None:
        self._url = server.url
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, PATIENCE_SECONDS)
        self._headers = {"Accept-Encoding": "gzip", "Content-Type": "application/json"}
        self._viewer = secrets.token_hex(16)
        self._key = ""
        self._headers["Cookie"] = self._ask("/")[0].headers["Set-Cookie"].partition(";")[0]

    def _ask(self, path: str, sent: Any = None) -> tuple[http.client.HTTPResponse, bytes]:
        method, body = ("GET", None) if sent is None else ("POST", json.dumps(sent).encode())
        try:
            self._connection.request(method, path, body, self._headers)
            reply = self._connection.getresponse()
        except (http.client.RemoteDisconnected, BrokenPipeError):
            # The server closes an idle connection, and a browser then opens another.
            self._connection.close()
            self._connection.request(method, path, body, self._headers)
            reply = self._connection.getresponse()
        if reply.status >= 400:
            raise RuntimeError(f"{path} was answered with {reply.status}")
        body = reply.read()
        return reply, gzip.decompress(body) if reply.headers["Content-Encoding"] else body

    def open(self, game: str, rounds: int, seed: int) -> None:
        visit = {"address": f"{self._url}/?game={game}&rounds={rounds}&seed={seed}", "visit": "1"}
        opening = {
            "output": f"..{'...'.join(map('.'.join, OUTPUTS))}..",
            "outputs": [{"id": name, "property": part} for name, part in OUTPUTS],
            "inputs": [{"id": "address", "property": "data", "value": visit}],
            "changedPropIds": ["address.data"],
        }
        page = self._ask(ADDRESS, opening)[1].decode()
        if "could not be opened" in page or not (found := re.search(r'"key":"(\w{32,})"', page)):
            raise RuntimeError(f"{visit['address']} was refused")
        self._key = found[1]

    def frame(self, first: int, count: int = 1) -> int:
        """Poll until frames arrive, backing off as the page does. Return the index after them."""
        rest, deadline = 0.02, time.monotonic() + PATIENCE_SECONDS
        wish = {"key": self._key, "viewer": self._viewer, "view": "overview", "count": count}
        while time.monotonic() < deadline:
            body = self._ask(ADDRESS, call("frames", wish | {"first": first}))[1]
            answer = reply_in(body)["answer"]
            if answer["frames"]:
                return int(min(first + count, answer["job"]["frames"]))
            if answer["job"]["state"] == "failed":
                raise RuntimeError(answer["job"]["error"])
            time.sleep(rest)
            rest = min(0.5, rest * 1.3)
        raise TimeoutError(f"Frame {first} did not come")


def last_frame(rounds: int) -> int:
    return len(frame_rounds(rounds)) - 1


def together(
    tabs: list[Tab], act: Callable[[Tab, int], Result], name: str
) -> tuple[list[Result], Row]:
    """Let every tab act at once. Return what those without an error found, and the error count."""
    with ThreadPoolExecutor(len(tabs)) as pool:
        futures = [pool.submit(act, tab, number) for number, tab in enumerate(tabs)]
    results = [future.result() for future in futures if future.exception() is None]
    return results, Row(f"{name}: errors", len(tabs) - len(results), "", at_most=0)


def first_frames(server: Server) -> Iterator[Row]:
    def wait(game: str, seed: int) -> float:
        start = time.perf_counter()
        tab.open(game, 100_000, seed)
        tab.frame(0)
        waited = time.perf_counter() - start
        tab.frame(last_frame(100_000))
        return waited

    tab = Tab(server)
    for seed, name in enumerate(["new to the server", "seen before"]):
        waits = {game: wait(game, seed) for game in catalogue()}
        slowest = max(waits, key=waits.__getitem__)
        title = f"Link to first frame, catalogue game {name}"
        yield Row(f"{title}: median", float(np.median(list(waits.values()))), at_most=0.5)
        yield Row(f"{title}: slowest ({slowest})", waits[slowest], at_most=0.5)


def one_run(server: Server, game: str, viewers: int) -> Iterator[Row]:
    def watch(tab: Tab, number: int) -> tuple[list[float], list[float]]:
        def due(index: int) -> float:
            return start + (index + number / viewers * spread) / FRAMES_A_SECOND

        waits, delays, first = [], [], 0
        while first < WATCHED_FRAMES:
            asked = due(max(0, first - FRAMES_IN_HAND))
            time.sleep(max(0, asked - time.perf_counter()))
            after = tab.frame(first, FRAMES_A_REPLY - first % FRAMES_A_REPLY if first else 1)
            # From when each was due, so that a viewer who falls behind shows in the figures.
            now = time.perf_counter()
            waits.append(now - asked)
            delays += [max(0, now - due(index)) for index in range(first, after)]
            first = after
        return waits, delays

    # A class opens a link within a frame, at worst. A crowd takes as long as one reply lasts.
    spread = 1 if viewers == CLASS else FRAMES_A_REPLY
    tabs = [Tab(server) for _ in range(viewers)]
    for tab in tabs:
        tab.open(game, 1_000_000, seed=7)
    name = f"{viewers} viewers of one {game} run, {FRAMES_A_SECOND} frames a second each"
    start = time.perf_counter() + 0.5
    found, errors = together(tabs, watch, name)
    waits, delays = (1000 * np.concatenate(times) for times in zip(*found, strict=True))
    yield Row(f"{name}: a reply, p95", float(np.percentile(waits, 95)), "ms", at_most=250)
    yield Row(f"{name}: a frame's delay, p95", float(np.percentile(delays, 95)), "ms", at_most=100)
    yield Row(f"{name}: the longest stall", float(delays.max()), "ms")
    yield errors


def many_runs(server: Server, game: str) -> Iterator[Row]:
    def visit(tab: Tab, number: int) -> tuple[float, float]:
        tab.open(game, 100_000, seed=1000 + number)
        tab.frame(0)
        first = time.perf_counter() - start
        tab.frame(last_frame(100_000))
        return first, time.perf_counter() - start

    tabs = [Tab(server) for _ in range(CLASS)]
    name = f"{CLASS} visitors, each a {game} run of 10^5 rounds"
    start = time.perf_counter()
    times, errors = together(tabs, visit, name)
    yield Row(f"{name}: last first frame", max(first for first, _ in times), at_most=10)
    yield Row(f"{name}: all finished", max(last for _, last in times))
    yield errors


def memory(server: Server) -> Iterator[Row]:
    def megabytes_after(seeds: range) -> dict[str, float]:
        def browse(tab: Tab, number: int) -> None:
            for seed in seeds[number :: len(tabs)]:
                tab.open(("g2", "g3")[seed % 2], 100, seed)
                tab.frame(last_frame(100))

        if together(tabs, browse, "")[1].figure:
            raise RuntimeError(f"Some runs failed:\n{server.output()[-2000:]}")
        sizes = {"web": 0.0, "computing": 0.0}
        for process in server.family():
            kind = "computing" if "engine.jobs.worker" in process.cmdline() else "web"
            # Forked processes share pages, which their resident sizes would count again and again.
            held = process.memory_full_info()
            sizes[kind] += getattr(held, "pss", held.uss) / 1e6
        return sizes

    tabs = [Tab(server) for _ in range(8)]
    before, after = megabytes_after(range(200)), megabytes_after(range(200, 200 + RUNS))
    for kind, size in before.items():
        yield Row(f"Memory of the {kind} processes together, warm", round(size), "MB")
        yield Row(
            f"Its growth over {RUNS} more runs", 100 * (after[kind] / size - 1), "%", at_most=5
        )


def measure() -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), workers=2, web_workers=2) as server,
    ):
        # Runs in flight on several connections reach every process, and warm it.
        tabs = [Tab(server) for _ in range(8)]
        for seed, tab in enumerate(tabs, start=10**6):
            tab.open("g2", 1_000_000, seed)
        together(tabs, lambda tab, _: tab.frame(last_frame(1_000_000)), "")
        yield from first_frames(server)
        for game in ("g2", "g3"):
            yield from one_run(server, game, CLASS)
            yield from many_runs(server, game)
        yield from one_run(server, "g2", CROWD)
        yield from memory(server)
