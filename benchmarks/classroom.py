"""A live class on one server, over loopback, making the requests that its phones make.

The phones are tasks of this process, so they share its cores with the server. Each asks again as
the server tells it to, and its move waits for a question that is under way, as on the page.
"""

import asyncio
import csv
import io
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from components.server.system import allow_open_files
from engine.classroom.students import MOST_STUDENTS
from tests.support.server import Server

from .browsers import Browser, megabytes, processor_seconds, unpacked
from .harness import Row

STUDENTS, ROUNDS, MOVING_SECONDS = 500, 3, 3.0
PATIENCE_SECONDS = 180
# A game, whether it is played in pairs, and the coordinates of a tap.
CLASSES = (("g2", False, 1), ("g3", True, 2))


class Phone(Browser):
    """Notes when each round's result reached it, and how long each move waited."""

    async def take_part(self, code: str, start: float) -> None:
        self.heard: dict[int, float] = {}
        self._tapped = asyncio.Event()
        self._waiting: tuple[Any, asyncio.Future[None]] | None = None
        seen, rest = "", start
        while ROUNDS not in self.heard:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._tapped.wait(), rest)
            self._tapped.clear()
            waiting, self._waiting = self._waiting, None
            news = await self.ask("student", code=code, seen=seen, sent=waiting and waiting[0])
            seen, rest = news.get("seen", seen), news["rest"] / 1000
            if "round" in news:
                self.heard.setdefault(news["round"] - 1, time.perf_counter())
            if waiting and news["stored"]:
                waiting[1].set_result(None)

    async def move(self, number: int, tap: list[float], due: float) -> float:
        await asyncio.sleep(due - time.perf_counter())
        confirmed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting = {"round": number, "serial": number, "move": tap}, confirmed
        self._tapped.set()
        await confirmed
        return time.perf_counter() - due


async def _project(screen: Browser, code: str, asking: asyncio.Lock) -> None:
    seen = ""
    for _ in range(int(PATIENCE_SECONDS / 0.4)):
        async with asking:
            seen = (await screen.ask("projector", code=code, seen=seen))["seen"]
        await asyncio.sleep(0.4)


class Lesson(NamedTuple):
    rows: list[Row]
    scoring: float  # seconds to close and score a round, the median
    working: float  # seconds of the server's processors, from the first to join to the download


async def _class(server: Server, students: int, game: str, pairs: bool, axes: int) -> Lesson:
    port, idle = server.port, processor_seconds(server)
    rng, lecturer, asking = np.random.default_rng(0), Browser(port), asyncio.Lock()
    await lecturer.fetch("/class")
    choice = {"game": game, "side": 1, "rounds": ROUNDS, "learner": "entropy", "pairs": pairs}
    code = await lecturer.ask("open-class", choice=choice, opening="benchmark")
    phones = [Phone(port) for _ in range(students)]

    async def join(some: list[Phone]) -> None:
        for phone in some:
            await phone.fetch("/class")
            await phone.ask("join-class", code=code, name=f"Student {phones.index(phone)}")

    await asyncio.gather(*(join(phones[first::20]) for first in range(20)))
    waits: list[float] = []
    delays: list[float] = []
    scoring: list[float] = []
    async with asyncio.TaskGroup() as tasks:
        projector = tasks.create_task(_project(lecturer, code, asking))
        for phone in phones:
            tasks.create_task(phone.take_part(code, rng.random()))
        await asyncio.sleep(2)
        for number in range(1, ROUNDS + 1):
            due = time.perf_counter() + 0.1 + MOVING_SECONDS * rng.random(students)
            taps = rng.random((students, axes)).round(3).tolist()
            waits += await asyncio.gather(*map(Phone.move, phones, [number] * students, taps, due))
            async with asking:
                closed = time.perf_counter()
                await lecturer.ask("class-command", code=code, command="close", value=number)
                scoring.append(time.perf_counter() - closed)
            while not all(number in phone.heard for phone in phones):
                await asyncio.sleep(0.1)
            delays.append(max(phone.heard[number] for phone in phones) - closed)
        async with asking:
            projector.cancel()
    table = unpacked(await lecturer.fetch(f"/api/classes/{code}/moves.csv")).decode("utf-8-sig")
    stored = {(row["round"], row["student"]) for row in csv.DictReader(io.StringIO(table))}
    for browser in (lecturer, *phones):
        browser.close()
    name = f"{students} students on {game}{', in pairs' * pairs}"
    heard_within = 2 if students <= STUDENTS else None
    rows = [
        Row(f"{name}: move confirmed, p95", float(np.quantile(waits, 0.95)), at_most=0.2),
        Row(f"{name}: close to the last phone's result", max(delays), at_most=heard_within),
        Row(f"{name}: moves lost", students * ROUNDS - len(stored), "", at_most=0),
    ]
    return Lesson(rows, float(np.median(scoring)), processor_seconds(server) - idle)


def measure() -> Iterator[Row]:
    allow_open_files()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), web_workers=2) as server:
        for chosen in CLASSES:
            few, usual, many = (
                asyncio.run(asyncio.wait_for(_class(server, size, *chosen), PATIENCE_SECONDS))
                for size in (MOST_STUDENTS // 10, STUDENTS, MOST_STUDENTS)
            )
            yield from (*usual.rows, *many.rows)
            name = f"Ten times the students on {chosen[0]}"
            yield Row(f"{name}: scoring a round", many.scoring / few.scoring, "times", at_most=11)
            yield Row(f"{name}: the server's work", many.working / few.working, "times", at_most=11)
        web = megabytes(server)["web"]
        yield Row("Memory of the web processes after these", round(web), "MB", at_most=1000)
