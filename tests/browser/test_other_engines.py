"""The main journeys in WebKit, as on iPhones, and in Firefox."""

import base64
import io

import pytest
from PIL import Image

from engine.runs.links import read_link
from tests.support import engines
from tests.support.pages import slider
from tests.support.presenting import lead
from tests.support.programs import find
from tests.support.tabs import ENTER, Tab

pytestmark = pytest.mark.browser

PLOTS = "document.querySelectorAll('.js-plotly-plot .trace').length"
# Neither browser's own download prompt can be driven, so files are taken on their way to it.
CATCH_FILES = """
const blobs = new Map(), create = URL.createObjectURL;
URL.createObjectURL = (blob) => { const url = create(blob); blobs.set(url, blob); return url; };
HTMLAnchorElement.prototype.click = function () {
  if (!blobs.has(this.href)) return void (window.file = this.href);
  const reader = Object.assign(new FileReader(), {onload: () => (window.file = reader.result)});
  reader.readAsDataURL(blobs.get(this.href));
};
"""


@pytest.fixture(scope="module", params=["webkit", "firefox"])
def engine(request, tmp_path_factory):
    if not find(request.param) or (request.param == "webkit" and not find("xvfb-run")):
        pytest.skip("Install Firefox, WebKitGTK's driver and Xvfb (see docs/browsers.md).")
    with getattr(engines, request.param)(tmp_path_factory.mktemp(request.param)) as send:
        yield Tab(send)


@pytest.fixture
def tab(engine):
    yield engine
    assert engine.take_errors() == []


def press_and_read_the_new_run(tab, name):
    before = tab.run("return location.href")
    tab.click(name)
    return read_link(tab.wait_for("location.href != arguments[0] && location.href", before))


def test_watch_a_run_and_export_it(tab, server, tmp_path):
    tab.goto(f"{server.url}/?game=g2&rounds=10")
    tab.wait_for_status("Finished")
    tab.wait_for(f"{PLOTS} > 5")
    tab.click("Export")
    tab.run(CATCH_FILES)
    tab.click("as PNG")
    picture = Image.open(io.BytesIO(base64.b64decode(tab.wait_for("window.file").split(",")[1])))
    assert len(set(picture.convert("L").tobytes())) > 50

    address = "`/api/${named('Report (HTML)').dataset.path}`"
    tab.run(f"fetch({address}).then(r => r.text()).then(t => window.report = t)")
    (tmp_path / "report.html").write_text(tab.wait_for("window.report"), "utf-8")
    tab.goto((tmp_path / "report.html").as_uri())
    tab.wait_for(f"{PLOTS} > 5")


def test_type_a_game_and_see_every_line_of_it(tab, server):
    tab.goto(f"{server.url}/?game=g2&rounds=10")
    tab.wait_for_status("Finished")
    payoff = " + ".join(f"sin({k}x - y) / {k}" for k in range(1, 6))
    tab.type("Payoff", payoff)
    tab.wait_for("document.querySelector('math')?.textContent.includes('sin')")
    tab.wait_for("named('Payoff').scrollHeight <= named('Payoff').clientHeight + 1")
    assert press_and_read_the_new_run(tab, "Run").game.payoff == payoff
    tab.wait_for_status("Finished")


def test_draw_a_floor_plan(tab, server):
    tab.goto(f"{server.url}/?game=g2&rounds=10")
    tab.wait_for_status("Finished")
    tab.click("Draw a floor plan")
    corners = [(0.35, 0.7), (0.65, 0.7), (0.65, 0.3), (0.5, 0.5), (0.35, 0.3)]
    for corner in [*corners, corners[0]]:
        tab.click("Floor plan", *corner)
    assert tab.run("return getComputedStyle(named('Floor plan')).webkitUserSelect") == "none"
    game = press_and_read_the_new_run(tab, "Play hide and seek here").game
    assert game.payoff == "geodesic(x, y)"
    assert len(game.domain_x.exterior) == len(corners)
    tab.wait_for_status("Finished")


def test_follow_a_presenter(tab, page):
    tab.goto(lead(page, "/?game=g2&rounds=1000", frame=30))
    tab.wait_for("named('Round')?.value == 30")
    slider(page).fill("7")
    tab.wait_for("named('Round').value == 7")


def test_open_a_class_and_play_in_it(tab, server):
    tab.goto(f"{server.url}/class?game=g3")
    tab.type("Rounds", "2")
    tab.click("Open a class")
    tab.wait_for_status("Running: round 1 of 2")
    screen, link = tab.run("return [location.href, document.querySelector('.invitation a').href]")
    tab.goto(link)
    tab.type("Your name", f"Ada{ENTER}")
    tab.wait_for_status("Running: round 1 of 2")
    tab.type("Your move", f"0.1, 0.2{ENTER}")
    tab.wait_for("document.querySelector('#receipt').textContent.startsWith('Stored')")
    tab.goto(screen)
    tab.click("Close round")
    tab.wait_for("document.querySelector('#leaders').textContent.includes('Ada')")
    tab.wait_for(PLOTS)


def test_play_a_challenge(tab, server):
    tab.goto(f"{server.url}/challenge")
    tab.wait_for_status("Running: round 1 of")
    tab.type("Your move", f"0.25{ENTER}")
    tab.wait_for_status("Running: round 2 of")
    assert "0.250" in tab.run("return document.querySelector('main').textContent")
