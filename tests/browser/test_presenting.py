"""What a room sees fits its screen, can be read, and has the right name."""

import math
import re
from itertools import combinations, pairwise
from pathlib import Path

import pytest
import segno
from playwright.sync_api import expect

from components.charts.theme import LEVELS
from engine.games.files import GameFile
from engine.runs.links import read_link, write_link
from engine.runs.spec import PlaySpec
from tests.support.pages import (
    LOST,
    box,
    button,
    finish,
    heading,
    pause,
    plot,
    scrolls_sideways,
    wait_for_run,
)
from tests.support.questions import ADDRESS

COMPARISON = "/compare?scenario=alternating&rounds=100&repetitions=5"


def overlap(one, other):
    sides = ("x", "width"), ("y", "height")
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in sides
    )


def overflows(page):
    return page.locator("html").evaluate("root => root.scrollHeight > root.clientHeight")


def heat(page, chart):
    """Return the levels, from 1 to 127 or 0 outside, that each map of a chart is drawn with."""
    plot(page, chart).scroll_into_view_if_needed()
    expect(plot(page, chart).locator(".hm image").first).to_be_attached()
    return plot(page, chart).evaluate(
        """plot => plot._fullData.filter(trace => trace.type === "heatmap")
            .map(trace => trace.z.map(row => [...row]))"""
    )


@pytest.mark.parametrize("address", ["/?game=g3&rounds=100", COMPARISON])
def test_every_view_fits_a_small_projector(new_page, address):
    page = new_page(width=1280, height=720)
    page.goto(address)
    finish(page)
    button(page, "Present").click()
    views = page.get_by_role("group", name="View").get_by_role("button").all()
    assert len(views) > 1
    for view in views:
        view.click()
        page.wait_for_function("Lab.state.player.arrived")
        assert not overflows(page), view.inner_text()
    expect(button(page, "Leave presenter mode")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("width", [560, 900])
def test_the_copied_frame_shows_the_gap(page, new_page, width):
    page.goto("/?game=g2&rounds=100")
    pause(page)
    button(page, "Share").click()
    page.get_by_text("Put it in slides").click()
    source, height = re.search(
        r'src="(.*?)".*height="(\d+)"', box(page, "HTML").input_value()
    ).groups()
    frame = new_page(width=width, height=int(height))
    frame.goto(source.replace("&amp;", "&"))
    finish(frame)
    expect(frame.locator("[data-chart=bracket] .reading")).to_be_in_viewport(ratio=1)
    assert not overflows(frame)


def test_a_large_plan_gets_a_code_that_is_easy_to_scan(new_page):
    turns = [2 * math.pi * k / 120 for k in range(120)]
    plan = {"kind": "polygon", "exterior": [[math.cos(t), math.sin(t)] for t in turns]}
    spec = PlaySpec(game=GameFile(payoff="x1 y2", domain_x=plan, domain_y=plan), rounds=10)
    page = new_page(width=1280, height=720)
    page.goto(f"/?{write_link(spec)}")
    wait_for_run(page)
    button(page, "Present").click()
    short = page.evaluate("`${Lab.state.site.room}?run=${Lab.state.run.key}`")
    code, shown = segno.make_qr(short, error="l"), page.get_by_role("img", name="QR code")
    expect(shown).to_have_attribute("src", code.svg_data_uri(light="#fff", omitsize=True))
    assert shown.bounding_box()["width"] / code.symbol_size()[0] > 4

    phone = new_page(width=390)
    phone.goto(short)
    wait_for_run(phone)
    assert read_link(phone.url) == spec
    phone.goto("/?run=forgotten")
    expect(phone.get_by_role("alert")).to_contain_text("no longer has")


def test_share_never_shows_the_last_run_s_code(new_page):
    page = new_page(allowed=LOST)
    page.goto("/?game=g2&rounds=100")
    pause(page)
    button(page, "Share").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    page.keyboard.press("Escape")
    box(page, "Game").select_option("g1")
    expect(heading(page)).to_contain_text("G1")
    page.route(re.compile(ADDRESS), lambda route: route.abort())
    button(page, "Share").click()
    expect(box(page, "Link")).to_have_value(re.compile("game=g1"))
    expect(page.get_by_role("img", name="QR code")).to_be_hidden()


def test_the_narrowest_phone_has_room_for_the_controls_and_the_corners_of_a_simplex(new_page):
    page = new_page(width=320, height=640)
    page.goto("/?game=blotto&rounds=1000")
    pause(page)
    assert not overlap(button(page, "Stop").bounding_box(), box(page, "Speed").bounding_box())
    assert not scrolls_sideways(page)
    plot(page, "play-x").scroll_into_view_if_needed()
    corners = plot(page, "play-x").locator(".annotation-text", has_text="= 1")
    expect(corners).to_have_count(6)
    boxes = [corner.bounding_box() for corner in corners.all()]
    spaced = [each | {"width": each["width"] + 4} for each in boxes]
    assert not any(overlap(*pair) for pair in combinations(spaced, 2))


def test_an_exported_legend_leaves_the_weight_axis_clear(page):
    page.goto("/?game=squared-distance&rounds=100")
    finish(page)
    page.get_by_role("switch", name="Reference solution").click()
    expect(plot(page, "play-x").get_by_text("Weight")).to_be_visible()
    button(page, "Export").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="as SVG").first.click()
    page.goto("about:blank")
    page.set_content(Path(saved.value.path()).read_text("utf-8"))
    legend, title = (
        page.locator("g.legend").bounding_box(),
        page.get_by_text("Weight").bounding_box(),
    )
    assert legend["x"] > title["x"] + title["width"]


def test_a_reopened_run_shows_its_saved_name(page):
    page.goto("/?game=g2&rounds=20")
    finish(page)
    button(page, "Save").click()
    box(page, "Name of the run").select_text()
    page.keyboard.type("Lecture 3\n")
    expect(heading(page)).to_have_text("Lecture 3")
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_role("link", name="Lecture 3").first.click()
    expect(heading(page)).to_have_text("Lecture 3")
    expect(page.locator("#run-subtitle")).to_contain_text("G2")


def test_figures_of_the_paper_are_named_and_their_links_keep_the_view(page, new_page):
    page.goto(COMPARISON)
    page.get_by_role("link", name="Figure 6").click()
    expect(page.locator("#run-subtitle")).to_contain_text("Figure 6 of the paper")
    button(page, "Share").click()
    expect(box(page, "Link")).to_have_value(page.url)
    other = new_page()
    other.goto(page.url)
    expect(button(other, "Strategies")).to_have_attribute("aria-pressed", "true")
    other.get_by_role("link", name="Figure 3").click()
    expect(other.locator("#run-subtitle")).to_contain_text("Figures 2 and 3 of the paper")


def test_maps_of_nearly_uniform_strategies_show_their_slope(page):
    page.goto(f"{COMPARISON}&learners=entropy,norm:1.01")
    button(page, "Strategies").click()
    finish(page)
    for levels in heat(page, "compare-maps"):
        assert max(map(max, levels)) - min(map(min, levels)) >= 40 / 255 * LEVELS


def test_a_ball_s_preview_is_as_smooth_as_its_payoff(page):
    ball = {"kind": "ball", "center": [0, 0, 0], "radius": 1}
    game = GameFile(payoff="x1 + x2 + x3 + y1", domain_x=ball, domain_y=ball)
    page.goto(f"/?{write_link(PlaySpec(game=game, rounds=1))}")
    for levels in heat(page, "payoff"):
        # A linear payoff climbs in even steps, apart from rounding and the cells on the rim.
        middle = levels[len(levels) // 2][3:-3]
        steps = [after - before for before, after in pairwise(middle)]
        assert 0 < min(steps) >= max(steps) - 1
