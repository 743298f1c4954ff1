""" "Check my answer", as a student uses it."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import box, button, pause, scrolls_sideways, serious_faults, traces, upload


def open_check(page, address):
    page.goto(address)
    pause(page)
    button(page, "Check my answer").click()
    return box(page, "Strategy of player 1 (x)"), box(page, "Strategy of player 2 (y)")


def test_an_answer_is_checked_corrected_and_kept(page):
    x, y = open_check(page, "/?game=squared-distance&rounds=1000")
    verdict = page.locator("#verdict-x")
    page.keyboard.type("0: 1/4; 1: 1/2\n")
    expect(page.locator("#answer-x-message")).to_contain_text("The weights add up to 0.75")
    expect(x).to_have_attribute("aria-invalid", "true")

    x.fill("0: 1/4; 1: 3/4")
    y.press_sequentially("0.5")
    button(page, "Check").dblclick()
    expect(verdict).to_contain_text("Not optimal: 0.0625 short of the value")
    expect(verdict).to_contain_text("y = 0.75, for a payoff of 0.1875")
    expect(page.locator("#verdict-y")).to_contain_text("Optimal")
    expect(page.locator("#check-summary")).to_contain_text(
        "proved. Your two strategies leave a gap"
    )
    expect(page.locator("#replies-x .legend")).to_contain_text("Value")
    star = traces(page, "replies-of-y-chart")[-1]
    assert star["x"] + star["y"] == pytest.approx([0.75, 0.1875], abs=1e-3)
    assert serious_faults(page) == []

    x.press("Backspace")
    expect(verdict).to_be_empty()
    page.reload()
    button(page, "Check my answer").click()
    expect(x).to_have_value("0: 1/4; 1: 3/")


def test_a_verdict_goes_with_its_game_and_a_phone_opens_a_file(new_page):
    page = new_page(390, 844, has_touch=True)
    open_check(page, "/?game=weighted-rock-paper-scissors&rounds=1000")
    table = "\ufeffaction;probability\r\nRock;0,25\r\nPaper;0,5\r\nScissors;0,25\r\n"
    upload(page, "Open a file for y", table.encode(), "mine.csv")
    expect(page.locator("#verdict-y")).to_contain_text("Optimal")
    expect(page.locator("#verdict-y")).to_contain_text("50% on Paper")
    assert not scrolls_sideways(page)
    opener = button(page, "Check my answer").bounding_box()
    assert opener["x"] + opener["width"] <= 390

    page.keyboard.press("Escape")
    page.evaluate("Lab.go('/?game=g2&rounds=1000')")
    expect(page.locator("#run-title")).to_contain_text("G2")
    button(page, "Check my answer").click()
    expect(page.locator("#verdict-y")).to_be_empty()
    button(page, "Check").click()
    expect(page.locator("#answer-y-message")).to_contain_text("Line 2: 'Rock' is not a number")
