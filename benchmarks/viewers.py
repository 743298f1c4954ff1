"""A viewer of a run, who makes the page's requests.

Those with which a page opens are recorded from Chromium. Those that depend on time follow
assets/js/playback/player.js and assets/js/sharing/follow.js.
"""

import asyncio
import json
import random
import re
import secrets
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import sync_playwright

from tests.support.programs import find_chromium
from tests.support.questions import ADDRESS, asks, visit
from tests.support.server import Server

from .browsers import Browser, unpacked

FRAMES_A_SECOND = 5
FRAMES_A_REPLY = 12
FRAMES_IN_HAND = 6
PATIENCE_SECONDS = 300
_PLAYED = "window.Lab?.state.player?.index > 5 && document.querySelector('[data-chart=payoff]')"


def link(game: str, rounds: int, seed: int) -> str:
    return f"game={game}&rounds={rounds}&seed={seed}"


@dataclass(frozen=True, slots=True)
class Recording:
    """What a new phone asked for as it opened a run, other than frames."""

    link: str
    key: str
    headers: dict[str, str]
    files: list[str]
    callbacks: list[str]  # those that follow the one that lays out the page


def record(server: Server, game: str) -> Recording:
    opened, requests = link(game, 1000, seed=987_654), list[Any]()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium(driver))
        page = browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True)
        page.on("request", lambda request: requests.append(request))
        page.goto(f"{server.url}/?{opened}")
        page.wait_for_function(_PLAYED, polling=200, timeout=1000 * PATIENCE_SECONDS)
        first, *others = (each for each in requests if each.post_data and not asks("frames")(each))
        own = ("host", "cookie", "origin", "accept-encoding", "content-type", "content-length")
        return Recording(
            opened,
            page.evaluate("Lab.state.run.key"),
            {name: text for name, text in first.all_headers().items() if name not in own},
            [each.url.removeprefix(server.url) for each in requests[1:] if not each.post_data],
            [each.post_data for each in others],
        )


class Viewer(Browser):
    """`waits` are the seconds that its replies took, and `delays` how late its frames were."""

    def __init__(self, server: Server, recording: Recording) -> None:
        super().__init__(server.port, recording.headers)
        self._recording = recording
        self._name = secrets.token_hex(16)
        self.key = ""
        self.waits: list[float] = []
        self.delays: list[float] = []

    async def arrive(self, link: str) -> None:
        """Open a link on a phone that has never been here."""
        await self._timed(self.fetch(f"/?{link}"))
        await self._timed(asyncio.gather(*map(self.fetch, self._recording.files)))
        await self._timed(self.open(link))
        for body in self._recording.callbacks:
            body = body.replace(self._recording.key, self.key).replace(self._recording.link, link)
            await self._timed(self.fetch(ADDRESS, body.encode()))

    async def open(self, link: str) -> None:
        """Ask for the page alone."""
        page = unpacked(await self.fetch(ADDRESS, json.dumps(visit(f"/?{link}")).encode()))
        if b"could not be opened" in page or not (found := re.search(rb'"key":"(\w{40})"', page)):
            raise RuntimeError(f"{link} was refused")
        self.key = found[1].decode()

    async def frames(self, first: int, count: int = 1) -> int:
        """Poll until frames arrive, backing off as the page does. Return the index after them."""
        wish = {"key": self.key, "viewer": self._name, "view": "overview", "stride": 1}
        rest = 0.02
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (answer := await self.ask("frames", **wish, first=first, count=count))[
                "frames"
            ]:
                if answer["job"]["state"] == "failed":
                    raise RuntimeError(answer["job"]["error"])
                await asyncio.sleep(rest)
                rest = min(0.5, rest * 1.3)
        return int(min(first + count, answer["job"]["frames"]))

    async def watch(self, start: float, end: int, led: bool = False) -> None:
        """Play up to frame `end`. The first frame, which came with the page, is due at `start`.

        A follower does not wait for the start to ask for the frames that it keeps in hand.
        """
        in_hand = FRAMES_IN_HAND + led * random.randrange(FRAMES_A_REPLY)
        first = 1
        while first < end:
            asked = start + max(0, first - in_hand) / FRAMES_A_SECOND
            if led and first <= in_hand:
                asked = time.perf_counter()
            await asyncio.sleep(asked - time.perf_counter())
            after = await self.frames(first, FRAMES_A_REPLY - first % FRAMES_A_REPLY)
            # From when each was due, so that a viewer who falls behind shows in the figures.
            now = time.perf_counter()
            self.waits.append(now - asked)
            self.delays += [max(0, now - start - k / FRAMES_A_SECOND) for k in range(first, after)]
            first = after

    async def follow(self, room: str, until: float) -> float:
        """Ask for a presenter's place. Return when it was first heard to have paused."""
        while time.perf_counter() < until:
            asking = self.ask("follow", room=room, key=self.key, viewer=self._name)
            answer = await self._timed(asking)
            if answer["place"]["mode"] == "paused" and answer["place"]["wanted"]:
                return time.perf_counter()
            await asyncio.sleep(answer["rest"] / 1000)
        raise TimeoutError("The presenter's pause was never heard of")

    async def _timed(self, request: Awaitable[Any]) -> Any:
        asked = time.perf_counter()
        answer = await request
        self.waits.append(time.perf_counter() - asked)
        return answer
