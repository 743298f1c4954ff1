"""Frames that redraw only their traces must look as if Plotly had drawn them afresh."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, pause, plot, slider, wait_for_status

# Steps to a frame. Returns how many plots Plotly rebuilt, and each plot's picture and a new one's.
STEP = """async (index) => {
    const {react} = Plotly;
    let rebuilt = 0;
    Plotly.react = (...given) => (rebuilt++, react(...given));
    Lab.state.player.seek(index);
    while (!Lab.state.player.arrived) await new Promise((resolve) => setTimeout(resolve, 20));
    const cards = [...Lab.ChartGrid.in(`run-board`).cards.values()];
    for (const card of cards) card.draw();
    Plotly.react = react;

    const picture = ({plot}) =>
        [...plot.querySelectorAll(".cartesianlayer :is(.trace path, .hm image, text)")]
            .map((each) => [
                ...["d", "href", "x", "y", "transform"].map((name) => each.getAttribute(name)),
                ...["fill", "stroke", "strokeDasharray"].map((name) => each.style[name]),
                each.textContent,
            ].join())
            .sort();
    const pairs = cards.map((card) => {
        const fresh = Object.assign(new card.constructor(card.chart), {size: card.size});
        document.body.append(fresh.element);
        fresh.show(card.chart);
        fresh.draw();
        const pair = [picture(card), picture(fresh)];
        fresh.element.remove();
        return pair;
    });
    return {rebuilt, pairs};
}"""


@pytest.mark.parametrize(
    "address", ["/?game=g2", "/?game=cube", "/?game=quadratic-saddle&learner_x=greedy", "/compare"]
)
def test_a_retraced_frame_is_the_picture_that_plotly_draws(page, address):
    page.goto(address)
    pause(page)
    rebuilt = plots = 0
    for index in (0, 1, 2, 3, 40, 41, 42, 40):
        step = page.evaluate(STEP, index)
        for shown, fresh in step["pairs"]:
            assert shown == fresh != []
        rebuilt, plots = rebuilt + step["rebuilt"], plots + len(step["pairs"])
    assert rebuilt < plots


def test_zoom_hover_and_reset_follow_a_retraced_frame(page):
    page.goto("/?game=g2")
    pause(page)
    for index in (60, 61):
        slider(page).fill(str(index))
        page.wait_for_function("Lab.state.player.arrived")
    wait_for_status(page, "Paused")
    bracket = plot(page, "bracket")
    newest = """plot => {
        Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 61}]);
        return plot.querySelector(".hovertext") && plot._hoverdata[0].x;
    }"""
    assert bracket.evaluate(newest) == page.evaluate("Lab.state.run.rounds[61]")
    span = "plot => plot.layout.xaxis.range"
    whole = bracket.evaluate(span)
    bracket.evaluate("plot => void Plotly.relayout(plot, {'xaxis.range[1]': 1})")
    button(page, "Reset zoom").click()
    assert bracket.evaluate(span) == whole


def test_the_whole_page_needs_few_scripts(page):
    page.goto("/")
    pause(page)
    page.locator("#typeset math").wait_for()
    names = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    scripts = [name for name in names if ".js" in name or ".css" in name]
    assert len(scripts) <= 12
    assert not [name for name in scripts if "async-" in name]
    bundles = [name for name in scripts if "?m=" in name]
    assert bundles
    for name in bundles:
        for encoding in ("gzip", "br"):
            headers = page.request.get(name, headers={"Accept-Encoding": encoding}).headers
            assert headers["content-encoding"] == encoding
            assert "immutable" in headers["cache-control"]
            assert "Accept-Encoding" in headers["vary"]


def test_a_run_waits_at_its_first_frame_for_plotly_even_if_that_is_lost_once(new_page):
    page, held = new_page(allowed=["Failed to load resource"]), []
    page.route("**/plotly.js*", lambda route: held.append(route if held else route.abort()))
    page.goto("/?game=g2", wait_until="commit")
    expect(page.locator("[data-chart=play-x] .reading")).to_contain_text("After 1 round")
    while len(held) < 2:
        page.wait_for_timeout(200)
    assert page.evaluate("Lab.state.player.wanted") == 0
    held[1].continue_()
    expect(page.locator("[data-chart=play-x] .trace").first).to_be_attached()
    page.wait_for_function("Lab.state.player.index > 2")


def test_what_is_asked_for_ahead_of_dash_is_not_asked_for_again(page):
    asked = []
    page.on("request", lambda request: asked.append(f"{request.url} {request.post_data}"))
    page.goto("/?game=g2&rounds=10")
    wait_for_status(page, "Finished")
    for mark in ("_dash-layout", "_dash-dependencies", "..page.children"):
        assert sum(mark in request for request in asked) == 1
