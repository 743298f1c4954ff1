"""The Orbit view and the fields of a course, by real presses and keys."""

import numpy as np
import pytest
from playwright.sync_api import expect

from engine.runs.links import read_link
from tests.support.pages import (
    box,
    button,
    finish,
    plot,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_run,
    wait_for_status,
)

PIXEL = """(plot, [x, y]) => {
    const {xaxis, yaxis} = plot._fullLayout;
    return {x: xaxis._offset + xaxis.d2p(x), y: yaxis._offset + yaxis.d2p(y)};
}"""


def start_of(page, chart):
    start = next(trace for trace in traces(page, chart) if trace.get("name") == "Start")
    return [*start["x"], *start["y"]]


def player(page, name):
    return page.get_by_role("group", name=name)


@pytest.mark.parametrize("width", [1440, 390])
def test_a_press_on_the_map_starts_play_there(new_page, width):
    page = new_page(width, has_touch=width < 500)
    page.goto("/?game=bilinear&learner=gda&rate=0.1&rounds=60")
    button(page, "Orbit").click()
    finish(page)
    assert start_of(page, "orbit") == pytest.approx([0.5, 0.25])
    orbit = plot(page, "orbit")
    (orbit.tap if width < 500 else orbit.click)(position=orbit.evaluate(PIXEL, [-0.3, 0.6]))
    expect(page.locator("#run-subtitle")).to_contain_text("start")
    finish(page)
    spec = read_link(page.url)
    assert [float(spec.start_x), float(spec.start_y)] == pytest.approx([-0.3, 0.6], abs=0.02)
    assert start_of(page, "orbit") == pytest.approx([float(spec.start_x), float(spec.start_y)])
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []

    page.go_back()
    expect(page.locator("#run-subtitle")).not_to_contain_text("start")


def test_a_press_in_a_triangle_sets_that_players_strategy_until_the_game_changes(page):
    page.goto("/?game=rock-paper-scissors&feedback=expected&rate=0.2&rounds=30#orbit,20")
    wait_for_status(page, "Finished")
    expect(page.locator("[data-chart=orbit-y]")).to_contain_text("still where it started")
    orbit = plot(page, "orbit-y")
    # Rock is at the top, Paper at the left and Scissors at the right.
    orbit.click(position=orbit.evaluate(PIXEL, [0.4, 0.6 * 3**0.5 / 2]))
    expect(page.locator("[data-chart=orbit-x]")).to_contain_text("from the star")
    spec = read_link(page.url)
    assert spec.start_x is None
    assert np.array(spec.start_y.split(","), float) == pytest.approx([0.6, 0.3, 0.1], abs=0.02)

    box(page, "Game").select_option("g2")
    expect(page.locator("#run-title")).to_contain_text("G2")
    expect(box(player(page, "Player 2 (y)"), "Start")).to_have_value("")


def test_the_fields_of_a_course(page):
    page.goto("/?game=g2&rounds=50")
    wait_for_run(page)
    expect(box(page, "Updates")).to_be_hidden()
    page.get_by_text("Advanced").click()
    first = player(page, "Player 1 (x)")
    box(first, "Rate").fill("nonsense")
    box(first, "Learner").select_option("rm+")
    expect(box(first, "Rate")).to_be_hidden()
    box(page, "Updates").select_option("alternating")
    box(page, "Average").select_option("linear")
    box(first, "Start").press_sequentially("7\n")
    expect(page.locator("#start_x-message")).to_contain_text("outside the domain")
    box(first, "Start").press_sequentially("/10\n")
    expect(page.locator("#run-subtitle")).to_contain_text("alternating updates")
    spec = read_link(page.url)
    assert (spec.learner_x, spec.rate_x, spec.start_x) == ("rm+", "default", "0.7")
    assert (spec.updates, spec.average) == ("alternating", "linear")

    box(page, "Feedback").select_option("bandit")
    box(first, "Learner").select_option("ogda")
    box(first, "Rate").clear()
    button(page, "Run").click()
    expect(page.locator("#learner_x-message")).to_contain_text("only one payoff")
