"""Remake docs/pictures from the real page: `.venv/bin/python -m scripts.pictures`.

It needs what `make test` installs.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from tests.support import tutorial
from tests.support.pages import PATIENCE_MS, box, heading, slider, wait_for_status
from tests.support.programs import find_chromium
from tests.support.server import Server

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
# Plotly draws a little after the text that the steps wait for.
SETTLE_MS = 1500
MARGIN = 6
# The animation shows every sixth frame of a run.
FRAME_STRIDE = 6
STEP_MS, HOLD_MS = 200, 2200

Still = tuple[Image.Image, int]


def screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save_picture(name: str, first: Locator, last: Locator) -> None:
    """Save the rectangle from one element's top left to another's bottom right."""
    page = first.page
    page.mouse.move(0, 0)
    page.wait_for_timeout(SETTLE_MS)
    start, end = first.bounding_box(), last.bounding_box()
    assert start
    assert end
    right, bottom = end["x"] + end["width"] + MARGIN, end["y"] + end["height"] + MARGIN
    scale = page.evaluate("devicePixelRatio")
    edges = [scale * edge for edge in (start["x"] - MARGIN, start["y"] - MARGIN, right, bottom)]
    picture = screenshot(page).crop((edges[0], edges[1], edges[2], edges[3]))
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(FOLDER / f"{name}.png", optimize=True)


def photograph_tutorial(page: Page) -> None:
    charts, cards = page.locator("#run-board [data-chart]"), page.locator(".setup > .card")
    tutorial.open_dashboard(page)
    tutorial.play_own_game(page)
    save_picture("typing", cards.nth(0), cards.nth(1))
    save_picture("play", charts.nth(0), charts.nth(1))
    save_picture("bracket", charts.nth(2), charts.nth(3))
    tutorial.show_reference(page)
    save_picture("reference", charts.nth(0), charts.nth(1))
    verdict = tutorial.check_guess(page)
    save_picture("check", verdict, verdict)


def held(page: Page) -> Still:
    page.mouse.move(0, 0)
    page.wait_for_timeout(SETTLE_MS)
    return screenshot(page), HOLD_MS


def watch_run(page: Page) -> Iterator[Still]:
    wait_for_status(page, "Running")
    page.mouse.move(0, 0)
    control = slider(page).element_handle()
    for index in range(0, int(control.get_attribute("max") or 0), FRAME_STRIDE):
        page.wait_for_function("([control, index]) => control.value >= index", arg=[control, index])
        yield screenshot(page), STEP_MS
    wait_for_status(page, "Finished")
    yield held(page)


def film(page: Page) -> Iterator[Still]:
    """Hide and seek from the gallery, and then the tutorial's game as it is typed and learnt."""
    # Half speed leaves time for the screenshots.
    page.goto("/?game=g3")
    box(page, "Speed").select_option("0.5")
    yield from watch_run(page)
    box(page, "Game").select_option("g2")
    expect(heading(page)).to_contain_text("G2")
    tutorial.type_payoff(page)
    yield held(page)
    tutorial.name_and_run(page)
    yield from watch_run(page)
    tutorial.show_reference(page)
    yield held(page)


def save_animation(stills: list[Still]) -> None:
    """One palette and no dithering keep unchanged pixels equal, so that GIF leaves them out."""
    ends = [image for image, duration in stills if duration == HOLD_MS]
    sheet = Image.new("RGB", (ends[0].width, ends[0].height * len(ends)))
    for row, image in enumerate(ends):
        sheet.paste(image, (0, row * image.height))
    palette = sheet.quantize(96, method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (
        image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in stills
    )
    durations = [duration for _, duration in stills]
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        Server(data) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(playwright)) as browser,
    ):

        def open_page(width: int, height: int, scale: float) -> Page:
            page = browser.new_page(
                base_url=server.url,
                viewport={"width": width, "height": height},
                device_scale_factor=scale,
            )
            page.set_default_timeout(PATIENCE_MS)
            return page

        with open_page(1440, 980, scale=2) as page:
            photograph_tutorial(page)
        with open_page(1440, 900, scale=1) as page:
            save_animation(list(film(page)))
    for path in sorted(FOLDER.iterdir()):
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
