"""A class on one server, over loopback, making the requests that the page makes.

The server is `regretlab serve` with two web and two computing processes. The viewers are tasks of
this process, so they share its cores.
"""

import asyncio
import secrets
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from components.server.system import allow_open_files
from engine.games.catalogue import catalogue
from engine.timeline import frame_rounds
from tests.support.server import Server

from .browsers import megabytes
from .harness import Row
from .viewers import FRAMES_A_REPLY, FRAMES_A_SECOND, Recording, Viewer, link, record

CLASS, CROWD = 100, 1000
WATCHED_FRAMES = 75
JOINING_SECONDS = 20  # shorter than the run plays, so that in the end the whole crowd is watching
GATHERING_SECONDS = 5  # over which a room's pages begin to follow
RUNS = 1000


def last_frame(rounds: int) -> int:
    return len(frame_rounds(rounds)) - 1


async def together(
    viewers: list[Viewer], act: Callable[[Viewer, int], Awaitable[Any]], name: str = ""
) -> tuple[list[Any], Row]:
    """Let all act at once. Return what those without an error found, and the error count."""
    ends = await asyncio.gather(*map(act, viewers, range(len(viewers))), return_exceptions=True)
    for viewer in viewers:
        viewer.close()
    results = [end for end in ends if not isinstance(end, BaseException)]
    if not results:
        raise ends[0]
    return results, Row(f"{name}: errors", len(ends) - len(results), "", at_most=0)


async def seated(server: Server, recording: Recording, count: int, run: str = "") -> list[Viewer]:
    """Return viewers who have their cookies and, if a run is given, its page."""
    viewers = [Viewer(server, recording) for _ in range(count)]
    for viewer in viewers:
        await viewer.fetch("/")
        if run:
            await viewer.open(run)
    return viewers


def playback_rows(name: str, viewers: list[Viewer]) -> list[Row]:
    waits = 1000 * np.concatenate([viewer.waits for viewer in viewers])
    delays = 1000 * np.concatenate([viewer.delays for viewer in viewers])
    return [
        Row(f"{name}: a reply, p95", float(np.percentile(waits, 95)), "ms", at_most=250),
        Row(f"{name}: a frame's delay, p95", float(np.percentile(delays, 95)), "ms", at_most=100),
        # A frame that is late by less than its own time on screen stalls nothing.
        Row(f"{name}: the longest delay", float(delays.max()), "ms", at_most=200),
    ]


async def warm(server: Server, recording: Recording) -> None:
    """Runs in flight on several connections reach every process."""

    async def play(viewer: Viewer, number: int) -> None:
        await viewer.arrive(link("g2", 1_000_000, 10**6 + number))
        await viewer.frames(last_frame(1_000_000))

    await together(await seated(server, recording, 8), play)


async def first_frames(server: Server, recording: Recording) -> list[Row]:
    async def wait(game: str, seed: int) -> float:
        start = time.perf_counter()
        await viewer.open(link(game, 100_000, seed))
        await viewer.frames(0)
        waited = time.perf_counter() - start
        await viewer.frames(last_frame(100_000))
        return waited

    (viewer,), rows = await seated(server, recording, 1), []
    for seed, name in enumerate(["new to the server", "seen before"]):
        waits = {game: await wait(game, seed) for game in catalogue()}
        slowest = max(waits, key=waits.__getitem__)
        title = f"Link to first frame, catalogue game {name}"
        rows.append(Row(f"{title}: median", float(np.median(list(waits.values()))), at_most=0.5))
        rows.append(Row(f"{title}: slowest ({slowest})", waits[slowest], at_most=0.5))
    viewer.close()
    return rows


async def one_run(server: Server, recording: Recording, game: str, count: int) -> list[Row]:
    """Pages that are open all start to play a run of which only the first frame is painted."""
    viewers = await seated(server, recording, count, link(game, 1_000_000, seed=count))
    # A class starts within a frame, at worst. A crowd takes as long as one reply lasts.
    spread = (1 if count == CLASS else FRAMES_A_REPLY) / FRAMES_A_SECOND
    name = f"{count} viewers of one {game} run, {FRAMES_A_SECOND} frames a second each"
    start = time.perf_counter() + 0.5
    _, errors = await together(
        viewers, lambda viewer, k: viewer.watch(start + spread * k / count, WATCHED_FRAMES), name
    )
    return [*playback_rows(name, viewers), errors]


async def joining(server: Server, recording: Recording, game: str) -> list[Row]:
    """New phones scan a code, load everything and watch to the end. All their files are a reply."""

    async def join(viewer: Viewer, number: int) -> None:
        await asyncio.sleep(start + JOINING_SECONDS * number / CROWD - time.perf_counter())
        await viewer.arrive(link(game, 1_000_000, seed=8))
        await viewer.frames(0)
        await viewer.watch(time.perf_counter(), last_frame(1_000_000) + 1)

    viewers = [Viewer(server, recording) for _ in range(CROWD)]
    name = f"{CROWD} new phones join one {game} run within {JOINING_SECONDS} s"
    start = time.perf_counter() + 0.5
    _, errors = await together(viewers, join, name)
    return [*playback_rows(name, viewers), errors]


async def one_room(server: Server, recording: Recording, count: int) -> list[Row]:
    """A presenter plays and then pauses. The followers all need each frame at the same time."""
    presenter, *viewers = await seated(server, recording, count + 1, link("g2", 10**6, count + 1))
    claim = {"secret": secrets.token_hex(16), "since": 1}
    shown = {"key": presenter.key, "view": "overview", "speed": 1, "reference": False}

    async def lead(wanted: int, mode: str) -> str:
        place = shown | {"wanted": wanted, "mode": mode}
        return str(await presenter.ask("lead", **claim, place=place))

    async def present() -> None:
        while time.perf_counter() < start - 1.5:
            await asyncio.sleep(1.5)
            await lead(0, "paused")
        for index in range(WATCHED_FRAMES + 1):
            await asyncio.sleep(start + index / FRAMES_A_SECOND - time.perf_counter())
            await lead(index, "playing" if index < WATCHED_FRAMES else "paused")

    async def follow(viewer: Viewer, number: int) -> float:
        await asyncio.sleep(GATHERING_SECONDS * number / count)
        hearing = asyncio.create_task(viewer.follow(room, until=paused + 10))
        await viewer.watch(start, WATCHED_FRAMES, led=True)
        return await hearing - paused

    room, name = await lead(0, "paused"), f"{count} followers of one presenter"
    start = time.perf_counter() + GATHERING_SECONDS + 2
    paused = start + WATCHED_FRAMES / FRAMES_A_SECOND
    _, (lags, errors) = await asyncio.gather(present(), together(viewers, follow, name))
    presenter.close()
    lag = Row(f"{name}: from a pause until the last has heard", max(lags), at_most=2)
    return [*playback_rows(name, viewers), lag, errors]


async def many_runs(server: Server, recording: Recording, game: str) -> list[Row]:
    async def visit(viewer: Viewer, number: int) -> tuple[float, float]:
        await viewer.open(link(game, 100_000, seed=1000 + number))
        await viewer.frames(0)
        first = time.perf_counter() - start
        await viewer.frames(last_frame(100_000))
        return first, time.perf_counter() - start

    viewers = await seated(server, recording, CLASS)
    name = f"{CLASS} visitors, each a {game} run of 10^5 rounds"
    start = time.perf_counter()
    times, errors = await together(viewers, visit, name)
    return [
        Row(f"{name}: last first frame", max(first for first, _ in times), at_most=10),
        Row(f"{name}: all finished", max(last for _, last in times)),
        errors,
    ]


async def memory(server: Server, recording: Recording) -> list[Row]:
    async def megabytes_after(seeds: range) -> dict[str, float]:
        async def browse(viewer: Viewer, number: int) -> None:
            for seed in seeds[number :: len(viewers)]:
                await viewer.open(link(("g2", "g3")[seed % 2], 100, seed))
                await viewer.frames(last_frame(100))

        if (await together(viewers, browse))[1].figure:
            raise RuntimeError(f"Some runs failed:\n{server.output()[-2000:]}")
        return megabytes(server)

    viewers, rows = await seated(server, recording, 8), []
    before, after = await megabytes_after(range(200)), await megabytes_after(range(200, 200 + RUNS))
    for kind, size in before.items():
        growth = 100 * (after[kind] / size - 1)
        rows.append(Row(f"Memory of the {kind} processes together, warm", round(size), "MB"))
        rows.append(Row(f"Its growth over {RUNS} more runs", growth, "%", at_most=5))
    return rows


def measure() -> Iterator[Row]:
    allow_open_files()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), workers=2, web_workers=2) as server,
    ):
        g2, g3 = record(server, "g2"), record(server, "g3")
        asyncio.run(warm(server, g2))
        yield from asyncio.run(first_frames(server, g2))
        for game, recording in {"g2": g2, "g3": g3}.items():
            yield from asyncio.run(one_run(server, recording, game, CLASS))
            yield from asyncio.run(one_run(server, recording, game, CROWD))
            yield from asyncio.run(many_runs(server, recording, game))
        yield from asyncio.run(joining(server, g2, "g2"))
        for count in (CLASS, CROWD):
            yield from asyncio.run(one_room(server, g2, count))
        yield from asyncio.run(memory(server, g2))
