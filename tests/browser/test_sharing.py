import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from engine.games.files import GameFile
from engine.runs.links import write_link
from engine.runs.spec import PlaySpec
from tests.support.pages import (
    box,
    button,
    finish,
    heading,
    readings,
    traces,
    wait_for_status,
)
from tests.support.server import Server

ROOM = {
    "kind": "polygon",
    "exterior": [[0, 0], [3, 0.2], [2.8, 2], [0.1, 1.7]],
    "holes": [[[1, 0.6], [2, 0.7], [1.4, 1.3]]],
}
TITLE = "=1+1 <b>A&B</b> <img src=x> $x$"
DRAWN = GameFile(
    title=TITLE, story=TITLE, payoff="geodesic(x,y) - x1/7", domain_x=ROOM, domain_y=ROOM
)


def test_a_shared_link_ends_on_the_same_numbers_on_another_server(page, server, tmp_path):
    # As on plain http, where a classroom's server is.
    page.add_init_script("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    page.goto(f"/?{write_link(PlaySpec(game=DRAWN, rounds=2000, seed=3, mesh=400))}")
    finish(page)
    ending = readings(page), traces(page, "bracket")
    expect(heading(page)).to_have_text(TITLE)
    expect(page.locator("#story")).to_have_text(TITLE)

    button(page, "Share").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("img", name="QR code")).to_be_visible()
    expect(dialog).to_contain_text("--host 0.0.0.0")
    page.keyboard.press("Escape")
    box(page, "Seed").fill("")
    page.keyboard.press("ControlOrMeta+v")
    link = box(page, "Seed").input_value()
    assert link == page.url

    with Server(tmp_path) as other:
        page.goto(link.replace(server.url, other.url))
        finish(page)
        assert (readings(page), traces(page, "bracket")) == ending
        page.close()


def test_a_game_too_long_for_a_request_line_still_opens_and_shares(page):
    story = "".join(chr(0x4E00 + number * number * 7919 % 20011) for number in range(1900))
    unit = {"kind": "box", "bounds": [[0, 1]]}
    link = write_link(
        PlaySpec(game=GameFile(payoff="xy", story=story, domain_x=unit, domain_y=unit))
    )
    page.goto(f"/?{link}")
    expect(page.locator("#story")).to_have_text(story)
    button(page, "Present").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    page.keyboard.press("Escape")
    assert "#custom=" in link
    assert page.url.endswith(link)


def test_the_embedded_view_works_in_another_page_with_storage_blocked(page, server, tmp_path):
    source = f"{server.url}/?game=g2&rounds=10&embed=1"
    frame = f'<link rel="icon" href="data:,"><iframe src="{source}" width=900 height=760></iframe>'
    (tmp_path / "index.html").write_text(frame)
    page.add_init_script("""
        for (const name of ["localStorage", "sessionStorage"]) {
            Object.defineProperty(window, name, {get() { throw new DOMException("Blocked"); }});
        }""")

    def without_cookies(route):
        page.context.clear_cookies()
        route.continue_()

    page.route("**/_dash-layout", without_cookies)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{course.server_port}/")
        course.shutdown()
    embedded = page.frame_locator("iframe")
    wait_for_status(embedded, "Finished")
    expect(embedded.get_by_role("navigation")).to_be_hidden()
    expect(box(embedded, "Rounds")).to_be_hidden()
    assert page.context.cookies() == []
