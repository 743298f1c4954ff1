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
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_status,
)
from tests.support.server import running_server

START = "/lab/?game=g2&rounds=1000"
PLAY = "Play hide and seek here"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The editor makes requests of its own, so every journey here goes through a path prefix."""
    with running_server(tmp_path_factory.mktemp("server"), path_prefix="/lab") as running:
        yield running


def spot(page, point):
    """Where a point of the unit square is on a canvas that has not been zoomed."""
    frame = page.get_by_role("application", name="Floor plan").bounding_box()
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


def begin(page, name):
    page.goto(START)
    wait_for_status(page, "(Running|Finished)")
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
    expect(page.locator("#numbers-message")).to_contain_text("reversed")
    expect(page.locator("#domain-dialog [aria-invalid]")).to_have_count(2)
    expect(box(page, "x2 from")).to_have_attribute("aria-invalid", "true")
    button(page, "Ball").click()
    button(page, "1 dimension").click()
    expect(page.locator(".domain-figure text")).to_have_text(["-1", "1"])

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
    expect(page.get_by_role("heading", level=1)).to_have_text("Colonel Blotto")
    finish(page)
    assert read_link(page.url).game.domain_x == read_domain({"kind": "simplex", "dimension": 4})
