import math

import pytest
from playwright.sync_api import expect

from engine.domains.presets import PRESETS
from engine.domains.registry import read_domain
from engine.domains.vertices import read_polygon
from engine.runs.links import read_link
from tests.support.pages import (
    box,
    button,
    finish,
    heading,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_run,
)
from tests.support.server import Server

START = "/lab/?game=g2&rounds=1000"
PLAY = "Play hide and seek here"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The editor makes requests of its own, so every journey here goes through a path prefix."""
    with Server(tmp_path_factory.mktemp("server"), path_prefix="/lab") as running:
        yield running


def canvas(page):
    return page.get_by_role("application", name="Floor plan")


def spot(page, point):
    """Where a point of the unit square is on a canvas that has not been zoomed."""
    frame = canvas(page).bounding_box()
    side = min(frame["width"], frame["height"]) - 68
    return (
        frame["x"] + frame["width"] / 2 + (point[0] - 0.5) * side,
        frame["y"] + frame["height"] / 2 - (point[1] - 0.5) * side,
    )


def drag(page, start, end):
    page.mouse.move(*spot(page, start))
    page.mouse.down()
    page.mouse.move(*spot(page, end), steps=3)
    page.mouse.up()


def play(page):
    """Press the dialog's button, and return the game that the address then holds."""
    before = page.url
    button(page, PLAY).click()
    expect(page).not_to_have_url(before)
    return read_link(page.url).game


def begin(page, name, address=START):
    page.goto(address)
    wait_for_run(page)
    button(page, name).click()


def test_hide_and_seek_on_a_drawn_plan_with_a_hole(page):
    begin(page, "Draw a floor plan")
    for ring in ([(0, 0), (1, 0), (1, 1), (0, 1)], [(0.2, 0.2), (0.6, 0.2), (0.4, 0.5)]):
        for point in [*ring, ring[0]]:
            page.mouse.click(*spot(page, point))
    drag(page, (1, 1), (0.8, 0.9))
    drawn = read_polygon("POLYGON ((0 0, 1 0, 0.8 0.9, 0 1), (0.2 0.2, 0.6 0.2, 0.4 0.5))")
    game = play(page)
    assert (game.payoff, game.domain_x, game.domain_y) == ("geodesic(x, y)", drawn, drawn)
    finish(page)
    page.reload()
    page.get_by_role("button", name="Polygon for x and y").click()
    expect(canvas(page)).to_be_focused()
    assert read_polygon(box(page, "Vertices").input_value()) == drawn


def test_pasted_vertices_keep_their_digits_on_a_phone(new_page):
    page = new_page(width=390, height=844, color_scheme="dark", reduced_motion="reduce")
    begin(page, "Draw a floor plan")
    box(page, "Vertices").fill("0 0\n1 1\n1 0\n0 1")
    crossing = page.get_by_text("The outline crosses itself near (0.5, 0.5)")
    expect(crossing).to_be_in_viewport()
    assert crossing.bounding_box()["y"] < button(page, "Done").bounding_box()["y"] - 30
    box(page, "Vertices").fill("\n".join(f"{k} {k * k}" for k in range(201)))
    expect(page.get_by_text("at most 200 vertices")).to_be_visible()
    pasted = "POLYGON ((500000.123456 4000000, 500030 4000000, 500000 4000020.5))"
    box(page, "Vertices").fill(pasted)
    expect(button(page, "Add a hole")).to_be_enabled()
    expect(box(page, "Vertices")).to_have_value(pasted)
    assert serious_faults(page) == []
    assert not scrolls_sideways(page)
    assert play(page).domain_x == read_polygon(pasted)


def test_each_player_runs_on_a_domain_of_another_kind(page):
    begin(page, "Other shapes")
    page.get_by_role("switch", name="Same for both players").click()
    button(page, "Ball").click()
    box(page, "Radius").fill("-1")
    expect(page.get_by_text("The radius must be positive")).to_be_visible()
    box(page, "Radius").select_text()
    page.keyboard.type("pi/2")
    button(page, "Player y").click()
    button(page, "Simplex").click()
    game = play(page)
    assert game.domain_x == read_domain({"kind": "ball", "center": [0, 0], "radius": math.pi / 2})
    assert game.domain_y == read_domain({"kind": "simplex", "dimension": 3})
    finish(page)
    assert traces(page, "play-x") != traces(page, "play-y")


def test_reversed_bounds_get_a_message_and_the_run_stays(page):
    begin(page, "Pause")
    before = page.url
    box(page, "x from").fill("3")
    expect(box(page, "y from")).to_have_value("3")
    button(page, "Run").click()
    expect(page.locator("#domain-x-message")).to_contain_text("reversed")
    expect(box(page, "x from")).to_have_value("3")
    assert page.url == before


def test_fingers_and_keys_draw_and_a_misfit_formula_gets_an_offer(new_page):
    page = new_page(width=390, height=844, has_touch=True)
    begin(page, "Draw a floor plan")
    for point in [(0, 0), (1, 0), (0, 1), (0, 0)]:
        page.touchscreen.tap(*spot(page, point))
    expect(box(page, "Vertices")).to_have_value("0, 0\n1, 0\n0, 1")
    for key in ("n", "a", "ArrowDown", "Delete", "Control+z"):
        page.keyboard.press(key)
    expect(box(page, "Vertices")).to_have_value("0, 0\n0.5, -0.05\n1, 0\n0, 1")
    button(page, "Done").click()
    expect(page.get_by_text("Now x is the point (x1, x2)")).to_be_visible()
    button(page, "Hide and seek: geodesic(x, y)").click()
    expect(heading(page)).to_have_text("Hide and seek")


def test_a_plan_is_edited_by_pointer_and_every_step_can_be_undone(page):
    begin(page, "Draw a floor plan")
    vertices, square = box(page, "Vertices"), "0, 0\n0, 1\n1, 1\n1, 0"
    drag(page, (0, 0), (1, 1))
    # Both axes are numbered up to the square's corners.
    assert page.locator(".sketch text").all_text_contents().count("1") == 2
    drag(page, (0.2, 0.2), (0.4, 0.4))
    drag(page, (0.3, 0.3), (1.15, 0.3))
    expect(page.locator("#sketch-message")).to_have_text("Hole 1 lies outside the outline.")
    button(page, "Undo").click()
    expect(page.locator("#sketch-message")).to_be_empty()
    expect(vertices).to_have_value(square + "\n\n0.2, 0.2\n0.2, 0.4\n0.4, 0.4\n0.4, 0.2")
    page.mouse.click(*spot(page, (0.3, 0.3)))
    button(page, "Delete hole").click()
    button(page, "Undo").click()
    button(page, "Redo").click()
    expect(vertices).to_have_value(square)

    page.get_by_role("switch", name="Snap to grid").click()
    drag(page, (0.5, 0), (0.52, 0.13))
    added = [float(number) for number in vertices.input_value().splitlines()[4].split(",")]
    assert added == pytest.approx([0.52, 0.13], abs=0.004)
    floor = page.locator(".sketch .floor")
    fitted = floor.get_attribute("d")
    button(page, "Zoom in").click()
    expect(floor).not_to_have_attribute("d", fitted)
    button(page, "Fit to view").click()
    expect(floor).to_have_attribute("d", fitted)


def test_a_preset_is_within_reach_on_a_phone_and_runs(new_page):
    page = new_page(width=390, height=844)
    begin(page, "Draw a floor plan")
    button(page, "Maze").click()
    drag(page, (1, 1), (0.9, 0.9))
    assert "0.9, 0.9" in box(page, "Vertices").input_value()
    button(page, "Undo").click()
    assert play(page).domain_y == PRESETS["maze"]
    finish(page)


def test_faults_are_shown_where_they_lie_and_shares_get_blotto(page):
    begin(page, "Other shapes")
    button(page, "Box").click()
    button(page, "3 dimensions").click()
    box(page, "x2 to").fill("-1")
    expect(page.locator("#domain-dialog .message:not(:empty)")).to_contain_text("reversed")
    expect(page.locator("#domain-dialog [aria-invalid]")).to_have_count(2)
    expect(box(page, "x2 from")).to_have_attribute("aria-invalid", "true")
    button(page, "Ball").click()
    button(page, "1 dimension").click()
    expect(page.get_by_text("In the formula, x is a number.")).to_be_visible()

    link = page.get_by_role("switch", name="Same for both players")
    link.click()
    for name in ("Player y", "Polygon", "Player x", "Done"):
        button(page, name).click()
    expect(page.get_by_text("Draw an outline first")).to_be_visible()
    for name in ("Simplex", "4 shares"):
        button(page, name).click()
    link.click()
    button(page, "Done").click()
    page.get_by_role("button", name="Colonel Blotto: tanh").click()
    expect(heading(page)).to_have_text("Colonel Blotto")
    finish(page)
    assert read_link(page.url).game.domain_x == read_domain({"kind": "simplex", "dimension": 4})


def draw(page, *points):
    for point in points:
        page.mouse.click(*spot(page, point))


def summary(page, words):
    return page.get_by_role("button", name=words)


def test_a_plan_can_be_drawn_by_keys_from_the_moment_that_the_canvas_opens(page):
    page.goto(START)
    wait_for_run(page)
    button(page, "Draw a floor plan").press("Enter")
    expect(canvas(page)).to_be_focused()
    for key in ("Enter", "Shift+ArrowRight", "Enter", "Shift+ArrowUp", "Enter", "c"):
        page.keyboard.press(key)
    expect(box(page, "Vertices")).to_have_value("0.5, 0.5\n0.75, 0.5\n0.75, 0.75")


def test_only_done_applies_a_choice(page):
    begin(page, "Pause", "/lab/?game=g3&rounds=1000")
    before = page.url
    leaving = [
        lambda: page.keyboard.press("Escape"),
        button(page, "Close").click,
        button(page, "Cancel").click,
    ]
    for leave in leaving:
        summary(page, "Polygon for x and y").click()
        button(page, "Ball").click()
        expect(box(page, "Radius")).to_be_visible()
        leave()
        expect(page.get_by_role("dialog")).to_be_hidden()
        assert page.evaluate("Lab.state.draft.game.domain_x.kind") == "polygon"
    assert page.url == before
    summary(page, "Polygon for x and y").click()
    button(page, "Ball").click()
    box(page, "Radius").press("Enter")
    expect(summary(page, "Disc for x and y")).to_be_visible()


def test_linking_the_players_sets_a_domain_aside_and_does_not_lose_it(page):
    begin(page, "Pause")
    box(page, "y to").select_text()
    page.keyboard.type("pi")
    link = page.get_by_role("switch", name="y same as x")
    for bound in ("1", "pi"):
        link.click()
        expect(box(page, "y to")).to_have_value(bound)

    button(page, "Other shapes").click()
    dialog = page.get_by_role("dialog")
    for player, label, bound in (("Player y", "y to", "pi"), ("Player x", "x to", "1")):
        for _ in range(2):
            dialog.get_by_role("switch").click()
        button(dialog, player).click()
        expect(box(dialog, label)).to_have_value(bound)
    before = page.url
    button(page, "Done").click()
    button(page, "Run").click()
    expect(page).not_to_have_url(before)
    assert read_link(page.url).game.domain_y.bounds == ((0, math.pi),)


def test_a_slip_onto_the_backdrop_closes_nothing_that_holds_work(page):
    begin(page, "Draw a floor plan")
    draw(page, (0, 0), (1, 0))
    page.mouse.click(5, 5)
    expect(box(page, "Vertices")).to_have_value("0, 0\n1, 0")
    button(page, "Cancel").click()

    button(page, "Save").click()
    box(page, "Name of the run").select_text()
    page.keyboard.type("Half typed")
    page.mouse.click(5, 5)
    expect(box(page, "Name of the run")).to_have_value("Half typed")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Gallery").click()
    page.get_by_role("dialog").get_by_role("heading", level=2).hover()
    page.mouse.down()
    page.mouse.move(5, 5, steps=3)
    page.mouse.up()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.mouse.click(5, 5)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_drawing_outlasts_back_a_reload_and_escape(page):
    page.goto("/lab/learn")
    page.get_by_role("link", name="Play", exact=True).click()
    wait_for_run(page)
    button(page, "Draw a floor plan").click()
    draw(page, (0, 0), (1, 0), (0, 1), (0, 0), (0.1, 0.1))
    page.go_back()
    expect(heading(page)).to_contain_text("lessons")
    for leave in (page.go_forward, page.reload, button(page, "Close").click):
        leave()
        button(page, "Continue drawing").click()
        expect(box(page, "Vertices")).to_have_value("0, 0\n1, 0\n0, 1\n\n0.1, 0.1")
    button(page, "Cancel").click()
    expect(button(page, "Draw a floor plan")).to_be_visible()
