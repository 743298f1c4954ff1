import pytest
from playwright.sync_api import expect

from app import PAGES
from tests.support.pages import (
    button,
    heading,
    hold,
    pause,
    plot,
    scrolls_sideways,
    serious_faults,
    slider,
)

THEME = "Switch between light and dark"


def settle(page):
    """Wait for the page's content, and hold any playback still."""
    expect(heading(page)).to_be_attached()
    if page.locator("#transport").count():
        pause(page)
    page.wait_for_load_state("networkidle")


@pytest.mark.parametrize("path", [page.path for page in PAGES])
def test_every_page_suits_a_phone_and_both_themes(new_page, path):
    page = new_page(width=390, height=844, reduced_motion="reduce")
    page.goto(path)
    settle(page)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []
    button(page, THEME).click()
    page.set_viewport_size({"width": 1440, "height": 900})
    assert serious_faults(page) == []


def test_a_phone_opens_on_a_whole_plot_and_a_formula_that_a_tap_edits(new_page):
    page = new_page(width=390, height=844, has_touch=True, is_mobile=True)
    page.goto("/?game=g2&rounds=10000")
    pause(page)
    formula = page.locator("#typeset math")
    expect(formula).to_be_visible()
    expect(page.locator("[data-chart=play-x]")).to_be_in_viewport(ratio=1)
    height = page.locator("#transport").bounding_box()["height"]
    slider(page).press("End")
    expect(button(page, "Run longer")).to_be_visible()
    assert page.locator("#transport").bounding_box()["height"] == height
    place = formula.bounding_box()
    page.touchscreen.tap(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    expect(page.locator("#payoff")).to_be_focused()
    typing = page.locator("#payoff").bounding_box()
    assert formula.bounding_box()["y"] >= typing["y"] + typing["height"]


def test_the_share_dialog_messages_and_presenter_mode_are_accessible(new_page):
    page = new_page(width=390, height=844, color_scheme="dark", reduced_motion="reduce")
    page.goto("/?game=nothing")
    settle(page)
    button(page, "Share").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    assert serious_faults(page) == []
    button(page, "Close").click()
    button(page, "Present").click()
    assert serious_faults(page) == []
    assert not scrolls_sideways(page)


def test_the_theme_reaches_the_plots_and_is_remembered(page):
    page.goto("/")
    pause(page)
    paper = "plot => plot.layout.template.layout.paper_bgcolor"
    light = plot(page, "regret").evaluate(paper)
    button(page, THEME).click()
    dark = plot(page, "regret").evaluate(paper)
    assert light != dark
    assert page.evaluate("getComputedStyle(document.body).getPropertyValue('--card')") == dark
    page.reload()
    assert plot(page, "regret").evaluate(paper) == dark


def test_an_unknown_address_leads_back_by_keyboard(page):
    page.goto("/nowhere")
    expect(heading(page)).to_have_text("There is no page here")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    hold(page)
    expect(page).to_have_title("Play · Regret Lab")
    expect(plot(page, "play-x")).to_be_in_viewport(ratio=1)
