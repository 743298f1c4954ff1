"""Whatever a person does, the numbers on screen belong to the run that the page names.

Every state that the document passes through is noted, and checked against the engine.
"""

import random
from functools import cache

import pytest
from playwright.sync_api import expect

from components.play.page import SCENE
from components.playback.naming import subtitle_of
from components.playback.scenes import Moment
from engine.runs.links import read_link
from tests.support.pages import LOST, box, button, retype, wait_for_status
from tests.support.questions import ADDRESS
from tests.support.runs import frames_of

STEPS = 30
DROPPED = 0.15
GAMES = ("g1", "g2", "squared-distance")
FORMULAS = ("k*(x-y)^2", "x*y - k*x", "x - y^2", "x +")
# While another page is on its way, the one on screen is dimmed and its address has gone.
NOTE_STATES = """{
    let last = "";
    const text = (selector) => document.querySelector(selector)?.textContent;
    const value = (id) => document.getElementById(id).value;
    new MutationObserver(() => {
        const readings = [...document.querySelectorAll("#run-board .reading")];
        if (!readings.length || document.getElementById("page").ariaBusy === "true") return;
        const marked = "unrun" in document.documentElement.dataset;
        const settled = !marked && !text("#status").startsWith("Queued");
        const seen = {
            address: location.href,
            name: [text("h1"), text("#run-subtitle")],
            round: Number(text("#round-now")),
            readings: readings.map((each) => each.textContent),
            form: settled ? ["payoff", "seed", "learner_y"].map(value) : null,
        };
        if (last !== (last = JSON.stringify(seen))) noteState(seen);
    }).observe(document, {subtree: true, childList: true, characterData: true, attributes: true});
}"""


@cache
def true_readings(spec):
    frames = frames_of(spec)
    history = [frame.numbers for frame in frames]
    moments = (Moment(spec, frames[0], one, history[: k + 1]) for k, one in enumerate(frames))
    charts = SCENE.views[0].charts
    return {at.frame.numbers["round"]: [chart.reading for chart in charts(at)] for at in moments}


def moves(page, chance):
    def slide():
        for handle in page.get_by_role("slider", name="Slider for").all():
            handle.press(chance.choice(["ArrowLeft", "ArrowRight"]))

    def choose_learner():
        if not (learner := page.locator("#learner_y")).is_visible():
            page.get_by_text("Advanced").click()
        learner.select_option(chance.choice(["entropy", "greedy"]))

    def go_back():
        if page.evaluate("navigation.canGoBack"):
            page.go_back()

    return [
        lambda: box(page, "Game").select_option(chance.choice(GAMES)),
        lambda: retype(page.locator("#payoff"), chance.choice(FORMULAS) + chance.choice("\n ")),
        lambda: retype(box(page, "Seed"), chance.choice("012x") + chance.choice("\n ")),
        lambda: button(page, "Run").click(),
        lambda: button(page, "Run").dblclick(),
        lambda: button(page, chance.choice(["Pause", "Step", "Stop"])).click(),
        slide,
        choose_learner,
        go_back,
        page.go_forward,
        page.reload,
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_numbers_never_stand_under_another_name(new_page, seed):
    page, states = new_page(allowed=LOST), []
    chance, network = random.Random(seed), random.Random(-seed)
    page.expose_function("noteState", lambda state: states.append(state))
    page.add_init_script(NOTE_STATES)
    page.route(
        f"**{ADDRESS}*",
        lambda route: route.abort() if network.random() < DROPPED else route.continue_(),
    )
    page.goto("/?game=g2&rounds=6")
    for _ in range(STEPS):
        page.wait_for_function("window.Lab?.state.run")
        chance.choice(moves(page, chance))()
        page.wait_for_timeout(chance.choice([0, 0, 100, 400]))

    page.wait_for_function("window.Lab?.state.run")
    retype(box(page, "Seed"), "77")
    box(page, "Game").select_option("g1")
    expect(page.locator("#run-subtitle")).to_contain_text("seed 77")
    wait_for_status(page, "Finished")

    specs = set()
    for state in states:
        specs.add(spec := read_link(state["address"]))
        assert state["name"] == [spec.game.title, subtitle_of(spec)], state
        assert state["readings"] == true_readings(spec)[state["round"]], state
        if state["form"]:
            typed = [text.strip() for text in state["form"]]
            assert typed == [spec.game.payoff.strip(), str(spec.seed), spec.learner_y], state
    assert len(specs) > 2
