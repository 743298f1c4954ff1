from playwright.sync_api import expect

from engine.domains.registry import read_domain
from engine.domains.vertices import read_polygon
from engine.runs.links import read_link
from tests.support.pages import (
    box,
    button,
    finish,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_status,
)

START = "/?game=g2&rounds=1000"
PLAY = "Play hide and seek here"


def spot(page, point):
    """Where a point of the unit square is on a canvas that has not been zoomed."""
    frame = page.get_by_role("application", name="Floor plan").bounding_box()
    side = min(frame["width"], frame["height"]) - 68
    return (
        frame["x"] + frame["width"] / 2 + (point[0] - 0.5) * side,
        frame["y"] + frame["height"] / 2 - (point[1] - 0.5) * side,
    )


def play(page):
    """Press the dialog's button, and return the game that the address then holds."""
    before = page.url
    button(page, PLAY).click()
    expect(page).not_to_have_url(before)
    return read_link(page.url).game


def begin(page, name):
    page.goto(START)
    wait_for_status(page, "(Running|Finished)")
    button(page, name).click()


def test_hide_and_seek_on_a_drawn_plan_with_a_hole(page):
    begin(page, "Draw a floor plan")
    for ring in ([(0, 0), (1, 0), (1, 1), (0, 1)], [(0.2, 0.2), (0.6, 0.2), (0.4, 0.5)]):
        for point in [*ring, ring[0]]:
            page.mouse.click(*spot(page, point))
    page.mouse.move(*spot(page, (1, 1)))
    page.mouse.down()
    page.mouse.move(*spot(page, (0.8, 0.9)), steps=3)
    page.mouse.up()
    drawn = read_polygon("POLYGON ((0 0, 1 0, 0.8 0.9, 0 1), (0.2 0.2, 0.6 0.2, 0.4 0.5))")
    game = play(page)
    assert (game.payoff, game.domain_x, game.domain_y) == ("geodesic(x, y)", drawn, drawn)
    finish(page)
    page.reload()
    page.get_by_role("button", name="Polygon for x and y").click()
    assert read_polygon(box(page, "Vertices").input_value()) == drawn


def test_pasted_vertices_keep_their_digits_on_a_phone(new_page):
    page = new_page(width=390, height=844, color_scheme="dark", reduced_motion="reduce")
    begin(page, "Draw a floor plan")
    box(page, "Vertices").fill("0 0\n1 1\n1 0\n0 1")
    expect(page.get_by_text("The outline crosses itself near (0.5, 0.5)")).to_be_visible()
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
    box(page, "Radius").fill("2")
    button(page, "Player y").click()
    button(page, "Simplex").click()
    game = play(page)
    assert game.domain_x == read_domain({"kind": "ball", "center": [0, 0], "radius": 2})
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
    expect(page.get_by_role("heading", level=1)).to_have_text("Hide and seek")
