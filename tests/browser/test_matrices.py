"""Matrices and finite domains on the Play page, entered with real key presses."""

import io
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from engine.games.file_contents import read_game_file
from engine.runs.links import read_link
from tests.support.pages import (
    box,
    button,
    caption,
    download,
    finish,
    heading,
    scrolls_sideways,
    serious_faults,
    upload,
    wait_for_run,
)


def cell(page, row, column):
    return box(page, f"Row {row}, column {column}")


def game_after(page, act):
    """Return the game in the address once an action has changed it."""
    before = page.url
    act()
    page.wait_for_url(lambda url: url != before)
    return read_link(page.url).game


def entered(page):
    return game_after(page, lambda: page.keyboard.press("Enter"))


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def downloaded(page):
    return read_game_file(download(page, button(page, "Download game")).path().read_bytes())


@pytest.mark.parametrize("width", [1440, 390])
def test_a_grid_is_edited_from_the_keyboard(new_page, width):
    page = new_page(width)
    page.goto("/?game=g2&rounds=1000")
    wait_for_run(page)
    expect(page.locator("#matrix")).to_be_hidden()
    game_after(page, lambda: box(page, "Game").select_option("matching-pennies"))
    expect(page.locator("#payoff")).to_be_hidden()
    expect(page.locator("#domains")).to_be_hidden()

    cell(page, 1, 1).click()
    button(page, "Add row").click()
    box(page, "Name of row 3").click()
    page.keyboard.type("<b>Edge</b>")
    for text in ("1/3", "oops"):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    expect(page.locator("#matrix-message")).to_contain_text("Row 3, column 2: 'oops' is not")
    expect(cell(page, 3, 2)).to_have_attribute("aria-invalid", "true")
    for key in ("ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    page.keyboard.type("pi")
    game = entered(page)
    assert game.matrix.listed() == [[1, -1], [-1, 1], [1 / 3, np.pi]]
    assert (game.actions_x[2], game.known, game.title) == ("<b>Edge</b>", None, "Custom game")
    expect(box(page, "Game")).to_have_value("own-matrix")
    finish(page)
    page.locator("[data-chart=play-x]").scroll_into_view_if_needed()
    expect(page.locator("[data-chart=play-x] .xtick").last).to_have_text("<b>Edge</b>")
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []

    cell(page, 1, 1).click()
    button(page, "Remove row").click()
    expect(box(page, "Name of row 1")).to_have_value("Tails")
    button(page, "Undo").click()
    expect(box(page, "Name of row 1")).to_have_value("Heads")
    page.reload()
    expect(cell(page, 3, 1)).to_have_value("1/3")
    page.go_back()
    expect(cell(page, 3, 1)).to_have_count(0)
    game_after(page, lambda: box(page, "Game").select_option("g2"))
    expect(page.locator("#payoff")).to_be_visible()


def test_a_matrix_is_typed_or_pasted(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/?game=g2&rounds=1000")
    wait_for_run(page)
    page.locator("#payoff").select_text()
    page.keyboard.type("[0 -1; 1 0]")
    assert entered(page).matrix.listed() == [[0, -1], [1, 0]]
    button(page, "Edit this matrix in a grid").click()
    expect(cell(page, 1, 1)).to_be_focused()

    paste(page, "\tL\tR\r\nU\t1,5\t2\r\nD\t3\t4\r\n")
    expect(box(page, "Name of column 2")).to_have_value("R")
    cell(page, 2, 2).click()
    paste(page, "7\t8\n")
    game = entered(page)
    assert (game.matrix.listed(), game.actions_y) == ([[1.5, 2, 0], [3, 7, 8]], ("L", "R", "2"))

    button(page, "Type or paste").click()
    text = box(page, "Matrix as text")
    expect(text).to_be_focused()
    button(page, "Edit in a grid").click()
    expect(box(page, "Name of column 3")).to_have_value("2")
    button(page, "Type or paste").click()
    text.select_text()
    page.keyboard.type("1 2\n3")
    expect(page.locator("#matrix-message")).to_contain_text("Row 2, column 2 is missing")
    page.keyboard.type(" 4")
    game = game_after(page, lambda: page.keyboard.press("ControlOrMeta+Enter"))
    assert (game.matrix.listed(), game.actions_x) == ([[1, 2], [3, 4]], ())


def test_a_csv_file_too_large_for_a_link(page, new_page):
    page.goto("/?game=kuhn-poker&rounds=1000")
    expect(page.locator("#matrix")).to_contain_text("27 × 64 matrix")
    upload(page, "Upload CSV", b"1,2\n3,n/a", "bad.csv")
    expect(page.locator("#matrix-message")).to_contain_text("not opened. Row 2, column 2")
    upload(page, "Upload game", b"<!doctype html><title>A run</title>", "report.json")
    expect(page.locator("#game-file-message")).to_contain_text("wrong kind of file")
    line = {"kind": "box", "bounds": [[0, 1]]}
    faulty = {"payoff": "x + sinn(y)", "domain_x": line, "domain_y": line}
    upload(page, "Upload game", json.dumps(faulty).encode(), "game.json")
    expect(page.locator("#game-file-message")).to_contain_text("In payoff, at character 5")

    # It is larger than any other request may be, too.
    entries = np.random.default_rng(0).normal(size=(600, 600))
    np.savetxt(content := io.BytesIO(), entries, delimiter=",")
    upload(page, "Upload CSV", content.getvalue(), "noise.csv")
    expect(heading(page)).to_have_text("noise")
    expect(page.locator("#matrix")).to_contain_text("too large for a link")
    assert np.array_equal(downloaded(page).matrix.entries, entries)
    other = new_page()
    other.goto(page.url)
    expect(caption(other, "play-x")).to_contain_text("of its 600 actions")
    other.goto(page.url.replace("large=", "large=0"))
    expect(other.locator("#notice")).to_contain_text("too large for a link")


def test_a_formula_on_points_with_pi_in_every_field(page):
    page.goto("/?game=g2&rounds=1000")
    wait_for_run(page)
    page.locator("#payoff").select_text()
    page.keyboard.type("beta*cos(x-y)")
    box(page, "x to").select_text()
    page.keyboard.type("2pi")
    assert entered(page).domain_y.bounds == ((0, 2 * np.pi),)
    box(page, "beta").select_text()
    assert game_after(page, lambda: page.keyboard.type("1/2")).parameters == {"beta": 0.5}

    button(page, "Other shapes").click()
    page.get_by_role("switch", name="Same for both players").click()
    button(page, "Points").click()
    page.locator("#points").select_text()
    page.keyboard.type("East: 0\nWest: pi\nNorth: 0")
    expect(page.locator("#points-message")).to_contain_text("The point 0 is listed twice")
    page.keyboard.type(" + pi/2")
    game = game_after(page, button(page, "Done").click)
    assert game.domain_x.points == ((0,), (np.pi,), (np.pi / 2,))
    assert game.domain_y.kind == "box"
    expect(page.locator("#edit-x")).to_contain_text("3 points for x")
    expect(page.locator("[data-chart=play-x] .xtick")).to_have_text(["East", "West", "North"])
