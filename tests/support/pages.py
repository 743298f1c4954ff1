"""Driving a page as a person would, by the names that it shows."""

import mimetypes
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)
# What the console says of a request that fails.
LOST = ("Failed to load resource",)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def box(page, name):
    return page.get_by_label(name, exact=True)


def slider(page):
    return page.get_by_role("slider", name="Round")


def wait_for_status(page, word):
    expect(page.get_by_role("status")).to_have_text(re.compile(f"^{word}"))


def wait_for_run(page):
    """Wait for a frame. On a busy machine a short run is over before anyone sees it running."""
    wait_for_status(page, "(Running|Finished)")


def wait_for_round(page, number):
    expect(page.locator("#round-now")).to_have_text(f"{number:,}")
    page.wait_for_function("Lab.state.player.arrived")


def round_shown(page):
    return int(page.locator("#round-now").inner_text().replace(",", ""))


def hold(page):
    """Stop the clock of a run that is playing, until a playback control is next used.

    The run stays "Running" however long a busy machine takes over the test's next steps.
    """
    page.wait_for_function("""() => {
        const timer = window.Lab?.state.player?.timer;
        clearTimeout(timer);
        return timer;
    }""")
    wait_for_status(page, "Running")


def pause(page):
    """Pause once the first frame is drawn, and return the frame's index."""
    hold(page)
    button(page, "Pause").click()
    wait_for_status(page, "Paused")
    return int(slider(page).input_value())


def finish(page):
    wait_for_run(page)
    box(page, "Speed").select_option("20")
    wait_for_status(page, "Finished")


def plot(page, chart):
    return page.locator(f"[data-chart={chart}] .js-plotly-plot")


def caption(page, chart):
    return page.locator(f"[data-chart={chart}] figcaption")


def traces(page, chart):
    """Return the data that Plotly is showing."""
    plot(page, chart).scroll_into_view_if_needed()
    return plot(page, chart).evaluate("plot => JSON.parse(JSON.stringify(plot.data))")


def readings(page):
    return page.locator("#run-board figcaption").all_inner_texts()


def scrolls_sideways(page):
    return page.evaluate(
        "document.documentElement.scrollWidth > document.documentElement.clientWidth"
    )


def serious_faults(page):
    """Return what axe-core finds serious or critical."""
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], [node["target"] for node in fault["nodes"]]) for fault in serious]


def retype(control, text):
    """Replace a field's text key by key."""
    control.click()
    control.press("ControlOrMeta+a")
    control.press("Backspace")
    control.press_sequentially(text)


def heading(page):
    return page.get_by_role("heading", level=1)


def upload(page, label, content, name="a.json"):
    """Press a button that asks for a file, and give it one."""
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files(
        {"name": name, "mimeType": mimetypes.guess_type(name)[0], "buffer": content}
    )


def download(page, control):
    with page.expect_download() as coming:
        control.click()
    return coming.value
