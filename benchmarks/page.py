"""The Play page: what a frame costs the server, and what a person waits for in a browser."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from app import create_app
from components.pages.play import SCENE
from components.playback.routes import encode, moment_of
from components.server.context import service
from engine.games.catalogue import find_game
from engine.jobs.settings import Settings
from engine.runs.spec import PlaySpec
from tests.support.processes import wait_until
from tests.support.programs import find_chromium
from tests.support.server import Server

from .harness import Row, seconds

GAMES = ("g2", "g3", "blotto", "cube")
FRAME = 80
# Notes when each run's first frame has been drawn, on the page's own clock.
_WATCH = """document.addEventListener("lab:playback", ({detail: player}) => {
    if (player.shown && document.querySelector("#run-board .js-plotly-plot"))
        player.drawnAt ??= performance.now();
});"""
_RUN = """() => {
    Lab.player.drawnAt = null;
    Lab.player.close();
    document.querySelector("[data-action=run]").click();
    return performance.now();
}"""
_SCRUB = """async (indices) => {
    const times = [];
    for (const index of indices) {
        const start = performance.now();
        Lab.player.seek(index);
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
        yield from _browser_rows(browser, server.url)


def _server_rows(folder: Path) -> Iterator[Row]:
    server = create_app(Settings(data_dir=folder, workers=1, log_level="warning")).server
    client = server.test_client()

    def paint(key: str) -> bytes:
        moment = moment_of(key, FRAME)
        return encode(SCENE.views[0].charts(moment)) if moment else b""

    with server.app_context():
        for name in GAMES:
            key = service().submit(PlaySpec(game=find_game(name), rounds=10_000), "benchmark")
            size = len(wait_until(partial(paint, key)))
            yield Row(f"Size of a frame, {name}", size / 1000, "kB", at_most=20)
            yield Row(f"Painting a frame, {name}", 1000 * seconds(partial(paint, key), 21), "ms")
        address = f"/api/frames/{key}/{FRAME}?view=overview&viewer=benchmark"
        poll = partial(client.get, address, headers={"Accept-Encoding": "gzip"})
        yield Row("A poll for a painted frame", 1000 * seconds(poll, 201), "ms", at_most=1)
        service().stop()


def _browser_rows(browser: Any, url: str) -> Iterator[Row]:
    def drawn(page: Any) -> float:
        return float(page.wait_for_function("Lab.player?.drawnAt", timeout=240_000).json_value())

    def visit(address: str) -> tuple[Any, float]:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(_WATCH)
        page.goto(url + address)
        return page, drawn(page) / 1000

    # The first visit warms the server. Each page has a cold browser cache of its own.
    visit("/")[0].close()
    page, opening = visit("/")
    page.close()
    yield Row("Opening / to a moving plot", opening, at_most=2)
    for name in GAMES:
        page, _ = visit(f"/?game={name}")
        indices = range(FRAME, FRAME + 9)
        for index in indices:
            page.evaluate("index => Lab.player.seek(index)", index)
            page.wait_for_function("Lab.player.arrived", timeout=240_000)
        scrub = median(page.evaluate(_SCRUB, list(indices)))
        yield Row(f"Scrubbing to a frame already seen, {name}", scrub, "ms", at_most=50)
        page.get_by_label("Seed").fill("1")
        pressed = page.evaluate(_RUN)
        yield Row(f"Run to first frame, {name}", (drawn(page) - pressed) / 1000, at_most=0.5)
        page.close()
