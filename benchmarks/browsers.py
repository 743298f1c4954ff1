"""Browsers by the thousand. They speak the least of HTTP, so as to take little of the two cores."""

import asyncio
import gzip
import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tests.support.questions import ADDRESS, call, reply_in
from tests.support.server import Server

CONNECTIONS = 6  # the most that a browser opens to one server
# A classroom's server has no certificate, and over plain HTTP a browser takes no Brotli.
_ALWAYS = {"Host": "127.0.0.1", "Accept-Encoding": "gzip", "Content-Type": "application/json"}

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Browser:
    """It keeps its cookie and its connections. Any error raises."""

    def __init__(self, port: int, headers: Mapping[str, str] | None = None) -> None:
        self._port = port
        self._headers = "".join(
            f"{name}: {text}\r\n" for name, text in {**(headers or {}), **_ALWAYS}.items()
        )
        self._cookie = ""
        self._idle: list[Connection] = []
        self._free = asyncio.Semaphore(CONNECTIONS)

    async def fetch(self, path: str, body: bytes = b"") -> bytes:
        """Return a response's body as it was sent. `unpacked` reads it."""
        head = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{self._headers}"
            f"Cookie: {self._cookie}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        async with self._free:
            reader, writer = connection = await self._connection()
            writer.write(head.encode() + body)
            status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = dict(line.split(": ", 1) for line in lines)
            content = await reader.readexactly(int(headers["Content-Length"]))
            if headers["Connection"] == "close":
                writer.close()
            else:
                self._idle.append(connection)
        if " 200 " not in status:
            raise RuntimeError(f"{path} was answered with {status}")
        self._cookie = headers.get("Set-Cookie", self._cookie).partition(";")[0]
        return content

    async def _connection(self) -> Connection:
        while self._idle:
            reader, writer = self._idle.pop()
            if not reader.at_eof():
                return reader, writer
            writer.close()
        return await asyncio.open_connection("127.0.0.1", self._port, limit=2**20)

    async def ask(self, name: str, /, **question: Any) -> Any:
        reply = _reply(await self.fetch(ADDRESS, json.dumps(call(name, question)).encode()))
        if "problem" in reply:
            raise RuntimeError(reply["problem"]["message"])
        return reply["answer"]

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()


def unpacked(body: bytes) -> bytes:
    return gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body


@lru_cache(maxsize=256)
def _reply(body: bytes) -> Any:
    """Viewers of one run get the same replies, and each phone reads its own."""
    return reply_in(unpacked(body))


def megabytes(server: Server) -> dict[str, float]:
    """Return the memory of a server's web processes together, and of its computing processes."""
    sizes = {"web": 0.0, "computing": 0.0}
    for process in server.family():
        kind = "computing" if "engine.jobs.worker" in process.cmdline() else "web"
        # Forked processes share pages, which their resident sizes would count again and again.
        held = process.memory_full_info()
        sizes[kind] += getattr(held, "pss", held.uss) / 1e6
    return sizes


def processor_seconds(server: Server) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in server.family()))
