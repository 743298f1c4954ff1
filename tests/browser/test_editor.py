import json
import re
import sqlite3
import subprocess

import pytest
from playwright.sync_api import expect

from engine.games.catalogue import catalogue, find_game
from engine.games.file_contents import read_game_file
from engine.runs.links import read_link
from tests.support.pages import (
    box,
    button,
    caption,
    finish,
    heading,
    pause,
    plot,
    readings,
    scrolls_sideways,
    serious_faults,
    slider,
    traces,
    upload,
    wait_for_round,
    wait_for_run,
    wait_for_status,
)
from tests.support.questions import asks
from tests.support.server import REGRETLAB, ROOT, Server

UNIT = {"kind": "box", "bounds": [[0, 1]]}
MARKUP = "<b>A&B</b> ../=1+1"
CALLBACK = re.compile("_dash-update-component")


def reference(page, chart):
    expect(page.locator(f"[data-chart={chart}] .legend")).to_contain_text("Reference")
    plot(page, chart).scroll_into_view_if_needed()
    page.wait_for_function(
        "[...Lab.ChartGrid.in(`run-board`).cards.values()].every(card => !card.stale)"
    )
    return [trace for trace in traces(page, chart) if trace.get("name") == "Reference"]


def test_typing_is_typeset_previewed_and_marked_while_the_run_stays(page):
    page.goto("/?game=g2&rounds=1000")
    pause(page)
    before = readings(page), page.url
    fraction = page.locator("#typeset mfrac")
    expect(fraction).to_be_visible()

    formula, held = page.locator("#payoff"), []
    page.route(CALLBACK, lambda route: held.append(route))
    with page.expect_request(CALLBACK):
        formula.fill("7sqrt(x)")
    formula.press_sequentially(" + 2")
    page.unroute(CALLBACK)  # the replies to the older text arrive now
    formula.press_sequentially("y + 10")
    expect(caption(page, "payoff")).to_contain_text(re.compile(r"from 10\.0+ .* to 19\.0"))
    expect(page.locator("#typeset msqrt")).to_be_visible()
    expect(fraction).to_have_count(0)
    expect(formula).to_have_value("7sqrt(x) + 2y + 10")
    expect(page.locator("#story")).to_be_empty()
    assert held

    formula.fill("𝑥 + siny")
    expect(page.locator("#payoff-hints")).to_contain_text("Did you mean sin(y)?")
    assert "".join(page.locator("#payoff-marks u").all_inner_texts()) == "siny"
    formula.fill("x + log(y)")
    expect(formula).to_have_accessible_description(re.compile("y = 0"))
    assert "".join(page.locator("#payoff-marks .fault").all_inner_texts()) == "log(y)"
    page.get_by_text("Help", exact=True).click()
    expect(page.get_by_text("where(x<y")).to_be_visible()
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    expect(page.get_by_text("where(x<y")).to_be_hidden()

    formula.fill(find_game("g2").payoff)
    expect(box(page, "Game")).to_have_value("g2")
    expect(page.locator("#payoff-message")).to_be_empty()
    wait_for_status(page, "Paused")
    assert (readings(page), page.url) == before


def test_a_new_name_gets_a_slider_that_runs_the_game_again(page):
    page.goto("/?game=g2&rounds=2000")
    wait_for_run(page)
    page.locator("#payoff").fill("beta(x-y)^2")
    page.locator("#payoff").press("Enter")
    expect(heading(page)).to_have_text("Custom game")
    finish(page)
    assert read_link(page.url).game.parameters == {"beta": 1}
    number, handle = box(page, "beta"), box(page, "Slider for beta")

    number.fill("4.00123e2")
    expect(caption(page, "bracket")).to_contain_text(re.compile(r"concedes 10\d\."))
    expect(handle).to_have_attribute("max", "1000")
    expect(number).to_have_value("4.00123e2")
    assert read_link(page.url).game.parameters == {"beta": 400.123}
    wait_for_round(page, 2000)

    handle.press("End")
    expect(caption(page, "bracket")).to_contain_text(re.compile(r"concedes 2[56]\d\."))
    expect(number).to_have_value("1000")
    expect(handle).to_have_attribute("max", "2000")
    number.fill("0,5")
    expect(number).to_have_accessible_description(re.compile("decimal point"))

    page.locator("#payoff").fill("(x-y)^2")
    expect(handle).to_have_count(0)
    with page.expect_navigation():
        button(page, "Run").click()
    assert read_link(page.url).game.parameters == {}


def test_sliding_leaves_no_trail_and_stays_within_the_limit(new_page, tmp_path):
    with Server(tmp_path, max_active_runs=2) as strict:
        page = new_page(base_url=strict.url)
        page.goto("/?game=g3&rounds=1e8")
        expect(box(page, "pull")).to_have_value("0.1")
        visited = page.evaluate("history.length")
        for value in ("0.102", "0.104", "0.106", "0.108"):
            with page.expect_response(asks("release")):
                box(page, "Slider for pull").press("ArrowRight")
            assert f"game=g3&set.pull={value}&" in page.url
        assert page.evaluate("history.length") == visited
        expect(page.locator("#theory")).to_be_hidden()
        page.get_by_role("link", name="Runs").click()
        expect(page.get_by_text("G3: hide and seek").first).to_be_visible()
        page.go_back()
        expect(box(page, "pull")).to_have_value("0.108")
        page.goto("about:blank")
    with sqlite3.connect(next(tmp_path.glob("*.sqlite3"))) as store:
        # The link that was opened, and the one that Back came to.
        assert store.execute("SELECT count(*) FROM entries").fetchone() == (2,)


def test_the_gallery_plays_and_copies_games_on_a_phone(new_page):
    page, asked = new_page(width=390, height=844, has_touch=True), []
    page.on("request", lambda sent: asked.append(sent.url))
    page.goto("/?game=g2&rounds=100")
    expect(page.locator("#theory")).to_contain_text("Known value: 4/π ≈ 1.27324")
    assert not any("thumbnails" in url for url in asked)
    button(page, "Gallery").tap()
    gallery = page.get_by_role("dialog", name="Gallery of games")
    games = catalogue().values()
    expect(gallery.get_by_role("heading", level=4)).to_have_text([game.title for game in games])
    page.wait_for_function("[...gallery.querySelectorAll('img')].every(img => img.naturalWidth)")
    for entry, game in zip(gallery.get_by_role("article").all_inner_texts(), games, strict=True):
        for words in (game.story, game.watch_for, "Known value", game.known.equilibrium):
            assert words in entry
    assert serious_faults(page) == []
    assert not scrolls_sideways(page)

    button(page, "Play: Silent duel").tap()
    expect(heading(page)).to_have_text("Silent duel")
    expect(box(page, "Title")).to_be_hidden()
    button(page, "Gallery").tap()
    button(page, "Edit a copy: Hide and seek on a disc").tap()
    expect(box(page, "Title")).to_have_value("Copy of Hide and seek on a disc")
    expect(page.locator("#payoff")).to_be_focused()
    expect(caption(page, "payoff")).to_contain_text("The payoff when y =")
    page.locator("#payoff").fill("2distance(x, y)")
    expect(page.locator("[data-chart=payoff]")).to_be_in_viewport()
    page.locator("#payoff").press("Enter")
    expect(page.locator("#theory")).to_be_hidden()
    copy = read_link(page.url).game
    assert (copy.domain_x, copy.known, copy.story) == (find_game("disc").domain_x, None, "")


def test_a_game_file_goes_out_and_comes_back_and_a_bad_one_loses_nothing(page, tmp_path):
    page.goto("/?game=g2&rounds=100")
    wait_for_run(page)
    typed = "k*(x − y)² - 4237/50000*x"
    page.locator("#payoff").fill(typed)
    box(page, "Title").fill(MARKUP)
    box(page, "k").fill("0.006")
    expect(heading(page)).to_have_text(MARKUP)
    with page.expect_download() as download:
        button(page, "Download game").click()
    assert download.value.suggested_filename == "game-b-a-b-b-1-1.json"
    download.value.save_as(path := tmp_path / "game.json")
    saved = read_game_file(path.read_bytes())
    assert (saved.title, saved.payoff, saved.parameters) == (MARKUP, typed, {"k": 0.006})
    command = [*REGRETLAB, "play", path, "--rounds", "10", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=ROOT))["rounds"] == 10

    unset = {"payoff": "beta*x", "domain_x": UNIT, "domain_y": UNIT}
    for content, words in [
        (b"", "not valid JSON"),
        (b'{"payof": "x"}', "Did you mean 'payoff'"),
        (json.dumps(unset).encode(), "beta"),
        (b" " * 9_000_000, "9,000,000 bytes"),
    ]:
        upload(page, "Upload game", content)
        expect(page.locator("#game-file-message")).to_contain_text(words)
    expect(page.locator("#payoff")).to_have_value(typed)
    assert read_link(page.url).game == saved

    box(page, "Game").select_option("g1")
    expect(heading(page)).to_contain_text("G1")
    upload(page, "Upload game", b"\xef\xbb\xbf" + path.read_bytes())
    expect(heading(page)).to_have_text(MARKUP)
    expect(box(page, "Title")).to_have_value(MARKUP)
    expect(box(page, "k")).to_have_value("0.006")
    assert read_link(page.url).game == saved


def test_the_reference_solution_lies_over_every_frame_and_run(page):
    page.goto("/?game=squared-distance&rounds=1000")
    pause(page)
    switch, state = page.get_by_role("switch", name="Reference solution"), "#reference-state"
    switch.click()
    expect(page.locator(state)).to_have_text("Converged")
    slider(page).fill("1")
    wait_for_round(page, 2)
    (stems,) = reference(page, "play-x")
    assert (stems["x"], stems["y"]) == ([0, 1], pytest.approx([0.5, 0.5], abs=1e-3))
    assert [line["y"][0] for line in reference(page, "bracket")] == pytest.approx([0.25] * 2, 1e-5)
    expect(caption(page, "play-y")).to_contain_text("Reference (green): always 0.5.")

    box(page, "Game").select_option("sion-wolfe")
    expect(page.locator(state)).to_have_text("Not converged")
    expect(caption(page, "bracket")).to_contain_text("bracket still open")
    lower, upper = (line["y"][0] for line in reference(page, "bracket"))
    assert lower <= 1 / 3 + 1e-9 < 3 / 7 - 1e-9 <= upper
    assert "converged" not in caption(page, "bracket").inner_text()

    page.goto("/?game=cube&rounds=100")
    expect(page.locator(state)).to_have_text("Converged")
    rings = reference(page, "play-y")
    assert [ring["x"][0] for ring in rings] == pytest.approx([0.5] * 6, abs=0.01)
    switch.click()
    expect(page.locator("#run-board")).not_to_contain_text("Reference")
