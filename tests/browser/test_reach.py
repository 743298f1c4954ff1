"""Keys go where they are meant to, and on a phone a change and its effect are seen together."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import (
    box,
    button,
    heading,
    hold,
    pause,
    plot,
    retype,
    scrolls_sideways,
    serious_faults,
    slider,
    wait_for_status,
)


@pytest.fixture
def phone(new_page):
    page = new_page(width=390, height=844, has_touch=True, is_mobile=True)
    page.goto("/?game=g2&rounds=3")
    wait_for_status(page, "Finished")
    expect(plot(page, "payoff")).to_be_attached()
    return page


def expect_seen(part):
    """It is on screen, and nothing lies over its middle."""
    expect(part).to_be_in_viewport(ratio=0.99)
    assert part.evaluate("""part => {
        const {x, y, width, height} = part.getBoundingClientRect();
        return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def by_gallery(page):
    button(page, "Gallery").click()
    button(page, "Play: G1: bilinear game").click()


def by_list(page):
    box(page, "Game").click()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")


@pytest.mark.parametrize("choose", [by_gallery, by_list])
def test_after_choosing_a_game_the_keys_work_its_playback(page, choose):
    page.goto("/?game=g2")
    pause(page)
    choose(page)
    expect(heading(page)).to_contain_text("G1")
    hold(page)
    page.keyboard.press("Space")
    wait_for_status(page, "Paused")
    index = int(slider(page).input_value())
    page.keyboard.press("ArrowRight")
    expect(slider(page)).to_have_value(str(index + 1))
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(box(page, "Game")).to_have_value("g1")


def test_the_list_of_games_can_still_be_gone_through_by_keyboard(page):
    page.goto("/?game=g1&rounds=3")
    wait_for_status(page, "Finished")
    for name in ("G2", "G3"):
        box(page, "Game").press("ArrowDown")
        expect(heading(page)).to_contain_text(name)
        expect(box(page, "Game")).to_be_focused()
    page.keyboard.press("ArrowRight")
    wait_for_status(page, "(Paused|Finished)")
    expect(box(page, "Game")).to_have_value("g3")


def test_a_zoom_between_two_powers_of_ten_keeps_labels_on_the_round_axis(page):
    page.goto("/?game=g2&rounds=100000")
    pause(page)
    for chart in ("regret", "bracket"):
        area = plot(page, chart).locator(".nsewdrag").first.bounding_box()
        page.mouse.move(area["x"] + 0.44 * area["width"], area["y"] + 20)
        page.mouse.down()
        page.mouse.move(area["x"] + 0.56 * area["width"], area["y"] + 90, steps=4)
        page.mouse.up()
        expect(plot(page, chart).locator(".xtick").first).to_have_text(re.compile(r"^\d{3}$"))
        expect(plot(page, chart).locator(".xtick").nth(1)).to_have_text(re.compile(r"^\d{3}$"))


def test_on_a_phone_a_setting_and_its_charts_are_seen_together(phone):
    retype(box(phone, "Seed"), "4")
    expect_seen(button(phone, "Run"))
    button(phone, "Run").tap()
    expect(phone.locator("#run-subtitle")).to_contain_text("seed 4")
    for part in (heading(phone), plot(phone, "play-x"), box(phone, "Seed")):
        expect_seen(part)
    assert serious_faults(phone) == []
    assert not scrolls_sideways(phone)

    retype(box(phone, "Rounds"), "many")
    button(phone, "Hide the settings").tap()
    expect(box(phone, "Rounds")).not_to_be_in_viewport()
    button(phone, "Run").tap()
    expect(phone.locator("#rounds-message")).to_contain_text("many")
    expect_seen(phone.locator("#rounds-message"))
    expect_seen(box(phone, "Rounds"))


def test_on_a_phone_an_error_comes_to_the_field_being_typed_in(phone):
    retype(phone.locator("#payoff"), "log(x + 1) - y")
    expect_seen(button(phone, "Run"))
    phone.keyboard.press("Enter")
    expect(heading(phone)).to_have_text("Custom game")
    for part in (phone.locator(".formula-box"), phone.locator("[data-chart=play-x] .plot")):
        expect(part).to_be_in_viewport(ratio=0.99)

    bound = box(phone, "x from")
    retype(bound, "-2")
    expect(bound).to_have_accessible_description(re.compile("log"))
    expect_seen(bound)
    expect_seen(phone.locator("#domain-x-message"))
    retype(bound, "0")
    expect(bound).to_have_accessible_description("")


def test_on_a_phone_an_upload_shows_its_result(phone):
    def upload(content):
        with phone.expect_file_chooser() as chooser:
            button(phone, "Upload game").tap()
        chooser.value.set_files({"name": "a.json", "mimeType": "text/plain", "buffer": content})

    upload(b"{")
    expect(phone.locator("#game-file-message")).to_contain_text("not opened")
    expect_seen(phone.locator("#game-file-message"))
    unit = {"kind": "box", "bounds": [[0, 1]]}
    upload(json.dumps({"title": "Up", "payoff": "xy", "domain_x": unit, "domain_y": unit}).encode())
    expect(heading(phone)).to_have_text("Up")
    expect_seen(heading(phone))
    expect_seen(plot(phone, "play-x"))


def test_the_narrowest_phone_shows_every_control_and_a_long_parameter(new_page):
    page = new_page(width=320, height=640, has_touch=True)
    page.goto("/?game=g2&rounds=100000")
    pause(page)
    stop, speed = button(page, "Stop").bounding_box(), box(page, "Speed").bounding_box()
    assert stop["x"] + stop["width"] <= speed["x"]
    retype(page.locator("#payoff"), "temperature*x*y")
    label = page.locator(".parameter label")
    expect(label).to_have_text("temperature")
    assert label.evaluate("label => label.scrollWidth <= label.clientWidth")
    assert not scrolls_sideways(page)
