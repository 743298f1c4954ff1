"""A presenter leads, and viewers follow."""

import re

import pytest
from playwright.sync_api import expect

from engine.runs.links import read_link
from engine.timeline import frame_rounds
from tests.support.pages import (
    LOST,
    box,
    button,
    heading,
    hold,
    pause,
    retype,
    round_shown,
    serious_faults,
    wait_for_round,
    wait_for_run,
    wait_for_status,
)
from tests.support.questions import ADDRESS

START = "/?game=g2&rounds=1000"
ROUNDS = frame_rounds(1000)


def leading(page):
    return page.get_by_role("switch", name="Viewers follow")


def following(page):
    return page.get_by_role("switch", name="Follow the presenter")


def shared_link(page):
    button(page, "Share").click()
    link = box(page, "Link").input_value()
    page.keyboard.press("Escape")
    return link


@pytest.fixture
def presenter(new_page):
    """Leading a paused run, and back out of presenter mode."""
    page = new_page()
    page.goto(START)
    pause(page)
    button(page, "Present").click()
    leading(page).click()
    expect(page.get_by_text("Scan to follow")).to_be_visible()
    page.keyboard.press("Escape")
    return page


@pytest.fixture
def viewer(new_page, presenter):
    page = new_page(width=390, height=844, allowed=LOST)
    page.goto(shared_link(presenter))
    wait_for_round(page, round_shown(presenter))
    wait_for_status(page, "Paused")
    return page


def step(presenter):
    """Go a frame on, and return its round."""
    ahead = ROUNDS[ROUNDS.index(round_shown(presenter)) + 1]
    button(presenter, "Step").click()
    wait_for_round(presenter, ahead)
    return ahead


def test_leading_is_always_in_sight_and_adds_nothing_to_a_list(presenter, viewer):
    retype(box(presenter, "Payoff: x maximises, y minimises"), "xy")
    retype(box(presenter, "Title"), "Exam question 2\n")
    expect(heading(viewer)).to_have_text("Exam question 2")
    for name in ("Learn", "Play"):
        presenter.get_by_role("link", name=name, exact=True).click()
        presenter.mouse.wheel(0, 2000)
        expect(leading(presenter)).to_be_in_viewport()
        expect(leading(presenter)).to_be_checked()
    assert serious_faults(presenter) == serious_faults(viewer) == []
    leading(presenter).click()
    expect(viewer.get_by_text("not leading just now")).to_be_visible()
    expect(presenter.get_by_text("You are leading")).to_be_hidden()
    viewer.get_by_role("link", name="Runs", exact=True).click()
    expect(viewer.get_by_text("No runs yet")).to_be_visible()


def test_share_says_which_link_follows_and_which_plays(presenter):
    button(presenter, "Share").click()
    expect(box(presenter, "Link")).to_have_value(re.compile("follow="))
    expect(presenter.get_by_text("Whoever opens this link follows your screen")).to_be_visible()
    expect(box(presenter, "The run alone, from round 1")).to_have_value(presenter.url)
    presenter.keyboard.press("Escape")
    leading(presenter).click()
    button(presenter, "Share").click()
    expect(presenter.get_by_text("plays it from round 1")).to_be_visible()
    expect(box(presenter, "Link")).to_have_value(presenter.url)


def test_one_tab_leads_through_a_reload_and_a_duplicate(presenter, viewer):
    presenter.reload()
    expect(leading(presenter)).to_be_checked()
    wait_for_status(presenter, "Paused")
    # As a duplicate does, a tab that is opened this way starts with a copy of the storage.
    with presenter.expect_popup() as opened:
        presenter.evaluate("void open('/?game=g1&rounds=1000')")
    twin = opened.value
    pause(twin)
    button(twin, "Present").click()
    expect(leading(twin)).not_to_be_checked()
    wait_for_round(viewer, step(presenter))
    expect(heading(viewer)).to_contain_text("G2")

    leading(twin).click()
    expect(heading(viewer)).to_contain_text("G1")
    expect(presenter.get_by_text("You are leading")).to_be_hidden()


def test_a_follower_outlives_a_dropped_request_and_says_when_it_is_out_of_touch(presenter, viewer):
    dropped = []

    def drop_the_next_page(route):
        if dropped or "page.children" not in route.request.post_data:
            return route.continue_()
        dropped.append(route)
        return route.abort()

    viewer.route(re.compile(ADDRESS), drop_the_next_page)
    box(presenter, "Game").select_option("g1")
    expect(heading(presenter)).to_contain_text("G1")
    hold(presenter)
    expect(heading(viewer)).to_contain_text("G1")
    wait_for_status(viewer, "Running")
    assert dropped

    viewer.context.set_offline(True)
    expect(viewer.get_by_text("Out of touch with the presenter")).to_be_visible()
    wait_for_status(viewer, "Paused")
    viewer.context.set_offline(False)
    wait_for_status(viewer, "Running")
    presenter.close()
    expect(viewer.get_by_text("not leading just now")).to_be_visible()
    wait_for_status(viewer, "Paused")


def test_a_follower_on_a_slow_network_skips_ahead(presenter, viewer):
    box(presenter, "Speed").select_option("0.2")
    retype(box(presenter, "Rounds"), "100000")
    box(presenter, "Game").select_option("g3")
    expect(heading(presenter)).to_contain_text("G3")
    hold(presenter)
    expect(heading(viewer)).to_contain_text("G3")
    wait_for_status(viewer, "Running")
    network = viewer.context.new_cdp_session(viewer)
    slow = {"latency": 300, "downloadThroughput": 25_000, "uploadThroughput": 25_000}
    network.send("Network.emulateNetworkConditions", {"offline": False, **slow})
    viewer.locator("#round-now").evaluate("""round => {
        window.seen = new Set([round.textContent]);
        const changes = {childList: true, characterData: true, subtree: true};
        new MutationObserver(() => seen.add(round.textContent)).observe(round, changes);
    }""")
    box(presenter, "Speed").select_option("1")
    viewer.wait_for_function("seen.size >= 8")
    button(presenter, "Step").click()
    wait_for_status(presenter, "(Paused|Finished)")
    presenter.wait_for_function("Lab.state.player.arrived")
    wait_for_round(viewer, round_shown(presenter))


def test_a_follower_keeps_their_own_run_and_can_always_rejoin(presenter, viewer):
    button(viewer, "Step").click()
    expect(following(viewer)).not_to_be_checked()
    following(viewer).click()
    wait_for_round(viewer, round_shown(presenter))
    retype(box(viewer, "Seed"), "5")
    expect(following(viewer)).not_to_be_checked()
    box(viewer, "Game").select_option("g1")
    expect(heading(viewer)).to_contain_text("G1")
    own = read_link(viewer.url)
    viewer.reload()
    wait_for_run(viewer)
    expect(following(viewer)).not_to_be_checked()
    assert read_link(viewer.url) == own

    following(viewer).click()
    expect(heading(viewer)).to_contain_text("G2")
    viewer.go_back()
    expect(heading(viewer)).to_contain_text("G1")
    viewer.get_by_role("link", name="Learn", exact=True).click()
    expect(heading(viewer)).to_contain_text("lessons")
    following(viewer).click()
    wait_for_round(viewer, step(presenter))
    expect(heading(viewer)).to_contain_text("G2")


def test_a_follower_may_look_at_another_view_and_gets_the_reference(presenter, viewer):
    button(viewer, "Inside the learner").click()
    wait_for_round(viewer, step(presenter))
    expect(button(viewer, "Inside the learner")).to_have_attribute("aria-pressed", "true")
    expect(following(viewer)).to_be_checked()
    button(presenter, "Cumulative").click()
    expect(button(viewer, "Cumulative")).to_have_attribute("aria-pressed", "true")
    button(presenter, "Overview").click()
    presenter.get_by_role("switch", name="Reference solution").click()
    expect(viewer.get_by_role("switch", name="Reference solution")).to_be_checked()
    expect(viewer.locator("[data-chart=play-x] .legend")).to_contain_text("Reference")
