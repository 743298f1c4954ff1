"""A live class on one server, over loopback, making the requests that its phones make.

The phones are tasks of this process, so they share its cores with the server. Each asks again as
the server tells it to, and its move waits for a question that is under way, as on the page.
"""

import asyncio
import csv
import gzip
import io
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from components.server.system import allow_open_files
from tests.support.questions import ADDRESS, call, reply_in
from tests.support.server import Server

from .harness import Row

STUDENTS, ROUNDS, MOVING_SECONDS = 500, 3, 3.0
PATIENCE_SECONDS = 180
# A game, whether it is played in pairs, and the coordinates of a tap.
CLASSES = (("g2", False, 1), ("g3", True, 2))


class Browser:
    """One connection. The least of HTTP, so that the phones take little of the two cores."""

    async def open(self, port: int) -> "Browser":
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        self._cookie = ""
        await self.fetch("/class")
        return self

    async def fetch(self, path: str, body: bytes = b"") -> bytes:
        head = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Cookie: {self._cookie}\r\nAccept-Encoding: gzip\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        status, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        content = await self._reader.readexactly(int(headers["Content-Length"]))
        if " 200 " not in status:
            raise RuntimeError(f"{path} was answered with {status}")
        self._cookie = headers.get("Set-Cookie", self._cookie).partition(";")[0]
        return gzip.decompress(content) if "Content-Encoding" in headers else content

    async def ask(self, name: str, /, **question: Any) -> Any:
        reply = reply_in(await self.fetch(ADDRESS, json.dumps(call(name, question)).encode()))
        if "problem" in reply:
            raise RuntimeError(reply["problem"]["message"])
        return reply["answer"]

    def close(self) -> None:
        self._writer.close()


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


async def _class(port: int, game: str, pairs: bool, axes: int) -> list[Row]:
    rng, lecturer, asking = np.random.default_rng(0), await Browser().open(port), asyncio.Lock()
    choice = {"game": game, "side": 1, "rounds": ROUNDS, "learner": "entropy", "pairs": pairs}
    code = await lecturer.ask("open-class", choice=choice, opening="benchmark")
    phones = [Phone() for _ in range(STUDENTS)]

    async def join(some: list[Phone]) -> None:
        for phone in some:
            await phone.open(port)
            await phone.ask("join-class", code=code, name=f"Student {phones.index(phone)}")

    await asyncio.gather(*(join(phones[first::20]) for first in range(20)))
    waits: list[float] = []
    delays: list[float] = []
    async with asyncio.TaskGroup() as tasks:
        projector = tasks.create_task(_project(lecturer, code, asking))
        for phone in phones:
            tasks.create_task(phone.take_part(code, rng.random()))
        await asyncio.sleep(2)
        for number in range(1, ROUNDS + 1):
            due = time.perf_counter() + 0.1 + MOVING_SECONDS * rng.random(STUDENTS)
            taps = rng.random((STUDENTS, axes)).round(3).tolist()
            waits += await asyncio.gather(*map(Phone.move, phones, [number] * STUDENTS, taps, due))
            async with asking:
                closed = time.perf_counter()
                await lecturer.ask("class-command", code=code, command="close", value=number)
            while not all(number in phone.heard for phone in phones):
                await asyncio.sleep(0.1)
            delays.append(max(phone.heard[number] for phone in phones) - closed)
        async with asking:
            projector.cancel()
    table = (await lecturer.fetch(f"/api/classes/{code}/moves.csv")).decode("utf-8-sig")
    stored = {(row["round"], row["student"]) for row in csv.DictReader(io.StringIO(table))}
    for browser in (lecturer, *phones):
        browser.close()
    name = f"{STUDENTS} students on {game}{', in pairs' * pairs}"
    return [
        Row(f"{name}: move confirmed, p95", float(np.quantile(waits, 0.95)), at_most=0.2),
        Row(f"{name}: close to the last phone's result", max(delays), at_most=2),
        Row(f"{name}: moves lost", STUDENTS * ROUNDS - len(stored), "", at_most=0),
    ]


def measure() -> Iterator[Row]:
    allow_open_files()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), web_workers=2) as server:
        for chosen in CLASSES:
            yield from asyncio.run(asyncio.wait_for(_class(server.port, *chosen), PATIENCE_SECONDS))
