"""The pages: what a frame costs the server, and what a person waits for in a browser."""

import gzip
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from app import create_app
from components.play.page import SCENE
from components.playback.painting import encode, moment_of
from components.server.context import service
from engine.games.catalogue import catalogue, find_game
from engine.jobs.settings import Settings
from engine.runs.spec import PlaySpec
from tests.support.processes import wait_until
from tests.support.programs import find_chromium
from tests.support.questions import ADDRESS, call
from tests.support.server import Server

from .harness import Row, seconds

GAMES = ("g2", "g3", "blotto", "cube")
FRAME = 80
NEIGHBOURS = range(FRAME, FRAME + 9)
# Between these the axes change too, which costs more to draw.
FAR_APART = (5, 80, 20, 95, 35, 65, 10, 88, 50)
PATIENCE_MS = 240_000
# Notes when every plot in sight shows a new run's first frame, on the page's own clock.
_WATCH = """{
    const look = () => {
        const player = window.Lab?.state.player;
        if (!player?.shown) return;
        const cards = [...Lab.ChartGrid.in("run-board").cards.values()];
        const inSight = cards.filter((card) => card.visible !== false);
        const drawn = (card) => !card.stale && card.plot.querySelector(".trace");
        if (inSight.length && inSight.every(drawn))
            player.drawnAt ??= performance.now();
    };
    setInterval(look, 5);
}"""
_FINISHED = "Lab.state.player?.status === 'Finished'"
_KB = """(callbacks) => performance.getEntriesByType("resource")
    .filter(({name}) => name.includes("_dash-update") === callbacks)
    .reduce((sum, {transferSize}) => sum + transferSize / 1000, 0)"""
_RUN = """() => {
    document.querySelector("[data-action=run]").click();
    return performance.now();
}"""
_PICK = """(name) => {
    const picker = Object.assign(document.getElementById("picker"), {value: name});
    picker.dispatchEvent(new Event("change", {bubbles: true}));
    return performance.now();
}"""
_SCRUB = """async (indices) => {
    const times = [];
    for (const index of indices) {
        const start = performance.now();
        Lab.state.player.seek(index);
        document.body.offsetHeight;  // counts the browser's layout too
        times.push(performance.now() - start);
        await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return times;
}"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _server_rows(Path(folder))
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=find_chromium(driver))
        for rows in (_opening_rows, _phone_rows, _first_frame_rows, _scrubbing_rows):
            yield from rows(browser, server.url)


def _server_rows(folder: Path) -> Iterator[Row]:
    server = create_app(Settings(data_dir=folder, workers=1, log_level="warning")).server
    client = server.test_client()

    def paint(key: str) -> bytes:
        moment = moment_of(key, FRAME)
        return gzip.compress(encode(SCENE.views[0].charts(moment)).encode(), 4) if moment else b""

    with server.app_context():
        for name in GAMES:
            key = service().submit(PlaySpec(game=find_game(name), rounds=10_000), "benchmark")
            size = len(wait_until(partial(paint, key)))
            yield Row(f"Size of a frame, {name}", size / 1000, "kB", at_most=20)
            yield Row(f"Painting a frame, {name}", 1000 * seconds(partial(paint, key), 21), "ms")
        wish = {"key": key, "viewer": "benchmark", "view": "overview", "first": 72, "count": 12}
        sent = {"json": call("frames", wish), "headers": {"Accept-Encoding": "gzip"}}
        poll = partial(client.post, ADDRESS, **sent)
        wait_until(partial(moment_of, key, 84))
        poll()
        each = 1000 * seconds(poll, 201) / 12
        yield Row("Sending a painted frame, in a reply of 12", each, "ms", at_most=1)
        service().stop()


def _drawn(page: Any, since: float = 0) -> float:
    """Return the seconds from a time on the page's clock to the next run's first frame."""
    found = page.wait_for_function(
        "since => Lab.state.player?.drawnAt > since && Lab.state.player.drawnAt",
        arg=since,
        polling=100,
        timeout=PATIENCE_MS,
    )
    return (float(found.json_value()) - since) / 1000


@contextmanager
def _visit(browser: Any, address: str) -> Iterator[Any]:
    """Each page has a cold browser cache of its own."""
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.add_init_script(_WATCH)
        page.goto(address, timeout=PATIENCE_MS)
        yield page


def _opening_rows(browser: Any, url: str) -> Iterator[Row]:
    def opening(path: str) -> float:
        with _visit(browser, url + path) as page:
            return _drawn(page)

    for path in ("/", "/compare"):
        opening(path)  # warms the server
        waited = median(opening(path) for _ in range(3))
        yield Row(f"Opening {path} to a moving plot", waited, at_most=2)


def _phone_rows(browser: Any, url: str) -> Iterator[Row]:
    """A new phone opens the usual first run. The second is on 2 Mbit/s, with a quarter the CPU."""
    slow = {"offline": False, "latency": 60, "downloadThroughput": 25e4, "uploadThroughput": 25e4}
    for throttled in (False, True):
        with browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True) as page:
            page.add_init_script(_WATCH)
            if throttled:
                tools = page.context.new_cdp_session(page)
                tools.send("Network.enable")
                tools.send("Network.emulateNetworkConditions", slow)
                tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
            page.goto(url, timeout=PATIENCE_MS)
            first, started = _drawn(page), time.perf_counter()
            page.wait_for_function(_FINISHED, polling=200, timeout=PATIENCE_MS)
            if throttled:
                pace = page.evaluate("Lab.state.player.last") / (time.perf_counter() - started)
                yield Row("First plot on a slow phone", first, at_most=3.5)
                yield Row("Its frames a second after that", pace, "")
            else:
                yield Row(
                    "Code that a new phone loads", page.evaluate(_KB, False), "kB", at_most=900
                )
                yield Row("Frames of its first run", page.evaluate(_KB, True), "kB", at_most=250)
                page.goto(f"{url}/?game=g3", timeout=PATIENCE_MS)
                page.wait_for_function(_FINISHED, polling=200, timeout=PATIENCE_MS)
                yield Row("Frames of a run of G3", page.evaluate(_KB, True), "kB")


def _first_frame_rows(browser: Any, url: str) -> Iterator[Row]:
    """A game is chosen, which builds its table, and then run with a seed not yet computed."""
    with _visit(browser, f"{url}/?game=g2&seed=1") as page:
        _drawn(page)
        choosing = {}
        for name in catalogue():
            choosing[name] = _drawn(page, page.evaluate(_PICK, name))
            page.get_by_label("Seed").fill(str(1 + len(choosing)))
            page.wait_for_timeout(500)  # a person does not type and press in the same instant
            yield Row(f"Run to first frame, {name}", _drawn(page, page.evaluate(_RUN)), at_most=0.5)
        slowest = max(choosing, key=choosing.__getitem__)
        title = "Choosing a new game to its first frame"
        yield Row(f"{title}, median", median(choosing.values()), at_most=0.4)
        yield Row(f"{title}, slowest ({slowest})", choosing[slowest], at_most=0.4)


def _scrubbing_rows(browser: Any, url: str) -> Iterator[Row]:
    for name in GAMES:
        with _visit(browser, f"{url}/?game={name}") as page:
            _drawn(page)
            for words, indices in (("nearby", NEIGHBOURS), ("far away", FAR_APART)):
                for index in indices:
                    page.evaluate("index => Lab.state.player.seek(index)", index)
                    page.wait_for_function("Lab.state.player.arrived", timeout=PATIENCE_MS)
                scrub = median(page.evaluate(_SCRUB, list(indices)))
                yield Row(f"Scrubbing to a seen frame {words}, {name}", scrub, "ms", at_most=50)
