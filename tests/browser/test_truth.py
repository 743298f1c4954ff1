"""The Play page names what it shows, says when it cannot go on, and keeps what was typed."""

import json
import re

import pytest
from playwright.sync_api import expect

from engine.games.catalogue import find_game
from engine.runs.links import read_link
from tests.support.pages import (
    LOST,
    box,
    button,
    finish,
    heading,
    pause,
    readings,
    retype,
    traces,
    upload,
    wait_for_status,
)
from tests.support.questions import ADDRESS, asks


def unreachable(page):
    return page.get_by_role("alert").filter(has_text="cannot be reached")


def unrun(page):
    return page.get_by_text("Your changes are not run yet")


def test_offline_a_run_waits_with_a_message_and_then_plays_what_was_chosen(new_page):
    page = new_page(allowed=LOST)
    page.goto("/?game=g2&rounds=3")
    wait_for_status(page, "Finished")
    before = readings(page), page.url

    page.context.set_offline(True)
    button(page, "Run").click()
    expect(unreachable(page)).to_be_in_viewport()
    box(page, "Game").select_option("g3")
    expect(page.locator("#payoff")).to_have_value(find_game("g3").payoff)
    button(page, "Retry now").click()
    wait_for_status(page, "Queued: waiting for the server")
    expect(heading(page)).to_contain_text("G2")
    assert (readings(page), page.url) == before

    page.context.set_offline(False)
    button(page, "Run").click()
    expect(heading(page)).to_contain_text("G3")
    wait_for_status(page, "Finished")
    expect(unreachable(page)).to_be_hidden()
    assert read_link(page.url).game == find_game("g3")


def test_offline_sliders_the_reference_downloads_and_links_all_say_so_and_recover(new_page):
    page = new_page(allowed=LOST)
    page.goto("/?game=g3&rounds=3")
    wait_for_status(page, "Finished")
    expect(page.locator("[data-chart=payoff]")).to_be_visible()

    def cut_off(act):
        expect(unreachable(page)).to_be_hidden()
        page.context.set_offline(True)
        act()
        expect(unreachable(page)).to_be_visible()
        page.context.set_offline(False)

    cut_off(lambda: box(page, "Slider for pull").press("ArrowRight"))
    expect(page.locator("#run-subtitle")).to_contain_text("pull = 0.102")
    with page.expect_download():
        cut_off(button(page, "Download game").click)
    cut_off(page.get_by_role("switch", name="Reference solution").click)
    expect(page.locator("[data-chart=play-x] .legend")).to_contain_text("Reference")
    page.context.set_offline(True)
    button(page, "Gallery").click()
    button(page.get_by_role("dialog"), "Retry now").click()
    page.context.set_offline(False)
    expect(button(page, "Play: Silent duel")).to_be_visible()
    page.keyboard.press("Escape")
    cut_off(page.get_by_role("link", name="Learn", exact=True).click)
    expect(page).to_have_title(re.compile("^Learn"))


def test_a_page_that_the_server_fails_to_lay_out_says_so(new_page):
    page = new_page(allowed=LOST)
    page.route(f"**{ADDRESS}*", lambda route: route.fulfill(status=500))
    page.goto("/")
    expect(page.get_by_role("alert")).to_contain_text("failed with error 500")


def test_a_request_that_hangs_is_sent_again_and_a_failure_is_reported(new_page):
    page, held = new_page(allowed=LOST), []
    page.goto("/?game=g2&rounds=3")
    wait_for_status(page, "Finished")

    def answer_badly(route):
        if not asks("launch")(route):
            return route.continue_()
        held.append(route)
        return len(held) > 1 and route.fulfill(status=500)

    page.route(f"**{ADDRESS}*", answer_badly)
    retype(box(page, "Seed"), "5")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("failed with error 500")
    expect(unrun(page)).to_be_visible()
    expect(page.locator("#run-subtitle")).to_contain_text("seed 0")


@pytest.mark.parametrize("width", [1440, 390])
def test_an_unrun_change_is_marked_with_run_in_reach(new_page, width):
    page = new_page(width=width, height=700)
    page.goto("/?game=g2&rounds=3")
    wait_for_status(page, "Finished")
    name = page.locator("#run-subtitle")
    for part in (heading(page), name):
        expect(part).to_be_in_viewport(ratio=1)
        assert part.bounding_box()["width"] > 60

    for label, text in (("x to", "2"), ("Seed", "8")):
        usual = box(page, label).input_value()
        expect(unrun(page)).to_be_hidden()
        retype(box(page, label), text)
        expect(unrun(page)).to_be_in_viewport()
        retype(box(page, label), usual)
    page.get_by_text("Advanced").click()
    box(page.get_by_role("group", name="Player 2"), "Learner").select_option("greedy")
    button(page, "Download game").scroll_into_view_if_needed()
    expect(unrun(page)).to_be_in_viewport()
    expect(button(page, "Run")).to_be_in_viewport(ratio=1)
    expect(button(page, "Run longer")).to_be_hidden()
    expect(name).not_to_contain_text("Greedy")

    button(page, "Share").click()
    expect(page.get_by_role("dialog").get_by_text("press Run first")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Run").click()
    expect(name).to_contain_text("Entropy vs Greedy")
    expect(unrun(page)).to_be_hidden()


def test_enter_runs_every_key_that_was_typed_on_a_slow_machine(page):
    page.goto("/?game=g2&rounds=100000")
    wait_for_status(page, "Running")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    for label, text in (("Payoff", "(x-y)^2+0.412"), ("Rounds", "12345"), ("Seed", "67890")):
        before = page.url
        retype(page.get_by_role("textbox", name=label), f"{text}\n")
        expect(page).not_to_have_url(before)
    spec = read_link(page.url)
    assert (spec.game.payoff, spec.rounds, spec.seed) == ("(x-y)^2+0.412", 12345, 67890)


def test_a_run_that_cannot_start_is_refused_and_the_one_before_keeps_its_name(page):
    page.goto("/?game=g3&rounds=3")
    wait_for_status(page, "Finished")
    before = readings(page), page.url, page.locator("#run-subtitle").inner_text()
    page.get_by_text("Advanced").click()
    box(page, "Feedback").select_option("expected")
    retype(mesh := box(page, "Mesh nodes for each player"), "10,000\n")
    expect(mesh).to_have_accessible_description(re.compile("Use a coarser mesh"))
    expect(page.locator("#mesh-message")).to_be_in_viewport()
    wait_for_status(page, "Finished")
    assert (readings(page), page.url, page.locator("#run-subtitle").inner_text()) == before


def test_stop_gives_up_a_run_that_is_still_queued(page):
    page.goto("/?game=g2&rounds=3")
    wait_for_status(page, "Finished")

    def keep_queued(route):
        if not asks("frames")(route):
            return route.continue_()
        (store,) = (body := route.fetch().json())["response"].values()
        store["data"]["answer"] = {"job": {"state": "queued", "frames": 0}}
        return route.fulfill(json=body)

    page.route(f"**{ADDRESS}*", keep_queued)
    with page.expect_response(asks("frames")):
        box(page, "Game").select_option("g1")
    wait_for_status(page, "Queued")
    with page.expect_request(asks("release")):
        button(page, "Stop").click()
    expect(heading(page)).to_contain_text("G2")
    expect(unrun(page)).to_be_visible()


def test_refusals_name_the_limits_of_this_server(page):
    page.goto("/?game=g2&rounds=3&mesh=50")
    for label, text, limit in [
        ("Rounds", "0", "1 and 1,000,000,000."),
        ("Rounds", "1e12", "1 and 1,000,000,000."),
        ("Mesh nodes for each player", "1e6", "2 and 50,000."),
    ]:
        retype(box(page, label), f"{text}\n")
        expect(box(page, label)).to_have_accessible_description(re.compile(f"{limit}$"))
        retype(box(page, label), "9")
        expect(box(page, label)).to_have_accessible_description("")
    page.goto("/?game=g2&rounds=0")
    expect(page.locator("#notice")).to_contain_text("1 and 1,000,000,000.")


def test_the_form_offers_only_what_a_learner_uses_and_says_why_one_is_stuck(page):
    page.goto("/?game=blotto&rounds=3&learner_x=gp&learner_y=norm:1.5")
    expect(page.locator("[data-chart=play-x]")).to_contain_text("player 1 never moves")
    second = page.get_by_role("group", name="Player 2")
    rho = box(second, "Potential's ρ")
    retype(rho, "1e6\n")
    expect(rho).to_have_accessible_description(re.compile("between"))
    limits = re.findall(r"\d+(?:\.\d+)?", page.locator("#rho_y-message").inner_text())[:2]
    expect(second).to_contain_text("From {} to {}.".format(*limits))

    retype(box(second, "Rate"), "3, 0.5")
    box(second, "Learner").select_option("greedy")
    expect(box(second, "Rate")).to_be_hidden()
    button(page, "Run").click()
    page.wait_for_url(re.compile("greedy"))
    assert read_link(page.url).rate_y == "default"


def test_an_uploaded_story_goes_with_its_formula(page):
    unit = {"kind": "box", "bounds": [[0, 1]]}
    game = {"payoff": "x*y", "story": "A tale of a product.", "domain_x": unit, "domain_y": unit}
    page.goto("/?game=g2&rounds=3")
    upload(page, "Upload game", json.dumps(game).encode())
    expect(page.locator("#story")).to_have_text(game["story"])
    page.wait_for_url(re.compile("custom="))
    before = page.url
    retype(page.locator("#payoff"), "x - y\n")
    expect(page).not_to_have_url(before)
    expect(page.locator("#story")).to_be_empty()
    assert read_link(page.url).game.story == ""


def test_the_means_that_g1_says_to_watch_are_drawn(page):
    page.goto("/?game=g1&rounds=20000")
    finish(page)
    expect(page.locator("#theory")).to_contain_text("means")
    for chart, mean in (("play-x", 0.582), ("play-y", 0.418)):
        (mark,) = (trace for trace in traces(page, chart) if trace["name"] == "Mean")
        assert mark["x"] == pytest.approx([mean], abs=0.03)


def test_back_returns_to_the_game_before_a_slider_started_another(page):
    page.goto("/?game=g1&rounds=3")
    wait_for_status(page, "Finished")
    retype(page.locator("#payoff"), "k*(x-y)^2")
    for value in ("1.02", "1.04"):
        box(page, "Slider for k").press("ArrowRight")
        expect(page.locator("#run-subtitle")).to_contain_text(f"k = {value}")
    page.go_back()
    expect(heading(page)).to_contain_text("G1")
    expect(unrun(page)).to_be_hidden()
    page.go_forward()
    expect(box(page, "k")).to_have_value("1.04")


def test_unrun_work_outlasts_a_reload_another_page_and_another_game(page):
    page.goto("/?game=g2&rounds=1000")
    pause(page)
    formula = page.locator("#payoff")
    retype(formula, "x^2 - y^3")
    retype(box(page, "Title"), "Mine")

    def kept():
        expect(heading(page)).to_contain_text("G2")
        expect(formula).to_have_value("x^2 - y^3")
        expect(box(page, "Title")).to_have_value("Mine")
        expect(unrun(page)).to_be_visible()

    page.reload()
    kept()
    page.get_by_role("link", name="Runs").click()
    expect(heading(page)).to_have_text("Runs")
    page.go_back()
    kept()
    box(page, "Game").select_option("g1")
    expect(heading(page)).to_contain_text("G1")
    page.go_back()
    kept()
    button(page, "Revert").click()
    expect(formula).to_have_value(find_game("g2").payoff)
    expect(box(page, "Game")).to_have_value("g2")
    expect(unrun(page)).to_be_hidden()
