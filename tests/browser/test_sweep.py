"""The Sweep page, and the ways to it from Play."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from engine.runs.links import read_link, write_link
from engine.runs.slices import complete
from engine.runs.spec import PlaySpec
from tests.support.pages import (
    box,
    button,
    heading,
    plot,
    retype,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_status,
)
from tests.support.sweeps import chase, chase_value, played, solved


def open_sweep(page, spec):
    page.goto(f"/sweep?{write_link(spec)}")
    wait_for_status(page, "Finished")


def test_a_slider_leads_to_its_sweep_and_a_point_back_to_its_run(page):
    page.goto(f"/?{write_link(PlaySpec(game=chase(), rounds=20))}")
    page.get_by_role("link", name="Sweep a").click()
    wait_for_status(page, "Finished: 41 of 41")
    line = traces(page, "sweep-value")[0]
    assert (line["x"][0], line["x"][-1]) == (0, 2)
    assert line["y"] == pytest.approx(list(map(chase_value, line["x"])), abs=1e-6)
    dot = plot(page, "sweep-value").locator(".point").nth(10).bounding_box()
    page.mouse.click(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
    expect(box(page, "a")).to_have_value("0.5")
    expect(page.get_by_role("switch", name="Reference solution")).to_be_checked()
    page.go_back()
    wait_for_status(page, "Finished: 41 of 41")


def test_one_click_races_the_learners_that_suit_the_game(page):
    page.goto("/?game=matching-pennies&rounds=30&feedback=expected")
    page.get_by_role("link", name="Race learners").click()
    expect(box(page, "Values").first).to_have_value("all")
    wait_for_status(page, "Finished")
    legend = page.locator("[data-chart=sweep-curves] .legend")
    expect(legend).to_contain_text("RM+")
    expect(legend).not_to_contain_text("EWOO")
    button(page, "Last iterate").click()
    expect(page.locator("[data-chart=sweep-curves] h2")).to_contain_text("last iterate")
    page.get_by_role("link", name="Open RM+").click()
    expect(page).to_have_url(re.compile("learner_x=rm%2B"))


def test_the_form_runs_what_was_typed_and_a_fault_loses_nothing(page):
    open_sweep(page, solved(a="0,2"))
    box(page, "Also vary").first.select_option("seed")
    expect(box(page, "Method")).to_have_value("play")
    values = box(page, "Values").nth(1)
    retype(values, "5-3")
    values.press("Enter")
    expect(page.locator("#values-1-message")).to_contain_text("smaller end first")
    expect(page.get_by_text("Your changes are not run yet")).to_be_visible()
    page.reload()
    expect(values).to_have_value("5-3")
    retype(values, "3-5")
    retype(box(page, "Rounds"), "40")
    button(page, "Run the sweep").dblclick()
    wait_for_status(page, "Finished: 6 of 6")
    spec = read_link(page.url)
    assert (spec.run.rounds, spec.settings(5)) == (40, {"a": 2, "seed": 5})
    page.go_back()
    wait_for_status(page, "Finished: 2 of 2")
    expect(box(page, "Also vary").first).to_have_value("")


def test_plots_fill_in_and_stop_holds_until_run(page):
    page.goto("/sweep?game=g2&vary.rounds=10,20,900000000")
    wait_for_status(page, "Running: 2 of 3")
    expect(page.locator("[data-chart=sweep-curves] .legend li")).to_have_count(2)
    for name, word in (("Stop", "Stopped"), ("Run", "Running"), ("Stop", "Stopped")):
        button(page, name).click()
        wait_for_status(page, word)
    page.get_by_role("link", name="Runs", exact=True).click()
    expect(page.get_by_role("row").filter(has_text="values of rounds")).to_contain_text("Stopped")


def test_a_failed_point_is_named_beside_the_rest(page):
    open_sweep(page, solved(chase(payoff="(x-y)^2/a"), a="1,0,2"))
    expect(page.locator("#sweep-trouble")).to_contain_text("One run failed with a = 0.")
    assert traces(page, "sweep-value")[0]["y"] == [None, pytest.approx(1), pytest.approx(0.5)]


def test_a_sweep_is_saved_exported_and_shared(page, new_page):
    spec = played(seed="0-16")
    open_sweep(page, spec)
    button(page, "Later").click()
    expect(page.locator("#sweep-table tbody tr")).to_have_count(2)
    button(page, "Save").click()
    retype(page.get_by_role("textbox", name="Name"), "<i>Seeds</i>")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("<i>Seeds</i>")

    button(page, "Export").click()
    files = []
    for name in ("Rows (CSV)", "Result (JSON)", "Gap against rounds as SVG"):
        with page.expect_download() as fetched:
            page.get_by_role("button", name=name).click()
        files.append(fetched.value.path().read_text("utf-8-sig"))
    rows = list(csv.DictReader(files[0].splitlines()))
    assert float(rows[7]["gap"]) == json.loads(files[1])["rows"][7]["gap"]
    assert float(rows[7]["gap"]) == complete(spec.point(7))["gap"]
    assert "Gap against rounds" in files[2]
    page.keyboard.press("Escape")

    button(page, "Share").click()
    expect(box(page, "Link")).to_have_value(re.compile("vary.seed=0-16"))
    assert read_link(box(page, "Link").input_value()) == spec
    page.goto("/runs")
    page.get_by_role("link", name="<i>Seeds</i>", exact=True).click()
    wait_for_status(page, "Finished: 17 of 17")


def test_a_phone_shows_the_plots_first_and_nothing_overflows(new_page):
    page = new_page(width=390, height=844, has_touch=True)
    open_sweep(page, played(a="0,2", seed="0,1"))
    expect(plot(page, "sweep-value")).to_be_in_viewport()
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []
    expect(page.get_by_role("link", name="Learn", exact=True)).to_be_in_viewport(ratio=1)
    retype(box(page, "Rounds"), "20")
    button(page, "Run the sweep").tap()
    expect(page.locator("#sweep-subtitle")).to_contain_text("20 rounds")
    wait_for_status(page, "Finished")
    expect(plot(page, "sweep-value")).to_be_in_viewport()


def test_a_link_past_the_servers_limit_says_so_and_can_be_mended(page):
    page.goto("/sweep?game=g2&rounds=1e9&vary.seed=0,1")
    expect(page.get_by_role("alert").first).to_contain_text("in a whole sweep")
    retype(box(page, "Rounds"), "10")
    button(page, "Run").click()
    wait_for_status(page, "Finished: 2 of 2")
