import re

from playwright.sync_api import expect

from engine.runs.links import read_link
from tests.support.pages import (
    box,
    button,
    finish,
    heading,
    hold,
    pause,
    readings,
    slider,
    traces,
    wait_for_round,
    wait_for_run,
    wait_for_status,
)


def bracket(page):
    reading = page.locator("[data-chart=bracket] .reading").inner_text().replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+\.\d+", reading)[:2]]


def test_g2_plays_on_arrival_and_closes_on_its_value(page):
    page.goto("/")
    pause(page)
    early = traces(page, "play-x")
    assert [trace["name"] for trace in early] == [
        "Histogram",
        "KDE",
        "An equilibrium density",
        "Mean",
    ]
    expect(page.locator("#typeset math")).to_be_visible()
    expect(page.locator("[data-chart=payoff] .js-plotly-plot")).to_be_visible()
    assert page.get_by_role("status").count() == 1
    button(page, "Run").click()
    finish(page)
    assert traces(page, "play-x")[0]["y"] != early[0]["y"]
    lower, upper = bracket(page)
    assert 1.26 < lower < 1.27324 < upper < 1.29
    assert "game=g2&rounds=100000&seed=0" in page.url


def test_picking_g3_runs_it_and_back_and_forward_work(page):
    page.goto("/?game=g2&rounds=2000&seed=7")
    wait_for_run(page)
    box(page, "Game").select_option("g3")
    expect(heading(page)).to_contain_text("G3")
    pause(page)
    early = traces(page, "play-y")[0]
    expect(box(page, "x from")).to_be_hidden()
    button(page, "Run").click()
    finish(page)
    assert early["type"] == "heatmap"
    assert traces(page, "play-y")[0]["z"]["bdata"] != early["z"]["bdata"]
    lower, upper = bracket(page)
    assert lower < 0.62111 < upper
    for move, name, payoff in ((page.go_back, "g2", r"\(1\+x\)"), (page.go_forward, "g3", "geod")):
        move()
        expect(page.locator("#payoff")).to_have_value(re.compile(payoff))
        expect(box(page, "Game")).to_have_value(name)
        hold(page)
        assert f"game={name}&rounds=2000&seed=7" in page.url


def test_a_typed_game_runs_with_numbers_as_typed(page):
    page.goto("/?game=g2&rounds=100")
    wait_for_run(page)
    page.locator("#payoff").fill("(x − y)²")
    for name, text in {"x to": "2", "y to": "2e0", "Rounds": "1e4", "Seed": "1,000,000"}.items():
        box(page, name).fill(text)
    box(page, "Seed").press("Enter")
    expect(heading(page)).to_have_text("Custom game")
    expect(box(page, "Game")).to_have_value("own")
    finish(page)
    lower, upper = bracket(page)
    assert 0.95 < lower <= 1 <= upper < 1.05
    spec = read_link(page.url)
    assert (spec.game.payoff, spec.game.known) == ("(x − y)²", None)
    assert (spec.rounds, spec.seed) == (10_000, 1_000_000)
    assert [trace["name"] for trace in traces(page, "play-x")] == ["Histogram", "KDE", "Mean"]


def test_bad_input_gets_a_message_beside_its_field_and_the_run_stays(page):
    page.goto("/?game=g2&rounds=1000&learner_y=norm:2")
    pause(page)
    before = readings(page), page.url
    for field, text, words in [
        ("rounds", "0", "between 1 and"),
        ("rounds", "", "Enter a number"),
        ("rounds", "1e10", "1,000,000,000"),
        ("rho_y", "0.5", "ρ"),
        ("rate_x", "fast", "SCALE,EXPONENT"),
        ("x-to", "-1", "-1"),
        ("payoff", "x + sinn(y)", "sin"),
    ]:
        control = page.locator(f"#{field}")
        good = control.input_value()
        control.fill(text)
        button(page, "Run").click()
        expect(control).to_have_attribute("aria-invalid", "true")
        expect(control).to_have_accessible_description(re.compile(re.escape(words)))
        control.fill(good)
    expect(page.locator("#payoff-message mark")).to_have_text("sinn")
    wait_for_status(page, "Paused")
    assert (readings(page), page.url) == before


def test_each_player_has_a_learner_of_their_own(page):
    page.goto("/?game=g2&rounds=100")
    page.get_by_text("Advanced").click()
    first, second = (page.get_by_role("group", name=f"Player {number}") for number in (1, 2))
    box(first, "Learner").select_option("norm")
    box(first, "Potential's ρ").fill("1.25")
    box(first, "Rate").fill("2, 0.5")
    box(second, "Learner").select_option("greedy")
    box(page, "Feedback").select_option("expected")
    box(page, "Mesh nodes for each player").fill("300")
    button(page, "Run").click()
    page.wait_for_url(re.compile("greedy"))
    finish(page)
    spec = read_link(page.url)
    assert (spec.learner_x, spec.rate_x, spec.learner_y) == ("norm:1.25", "2,0.5", "greedy")
    assert (spec.feedback, spec.mesh) == ("expected", 300)


def test_inside_the_learner_shows_the_round_on_the_slider(page):
    page.goto("/?game=g2&rounds=1000")
    pause(page)
    slider(page).fill("4")
    button(page, "Inside the learner").click()
    wait_for_round(page, 5)
    reward, strategy, _, best, drawn = traces(page, "inside-x")
    assert [best["name"], drawn["name"]] == ["Best reply", "Action drawn"]
    peaks = [trace["y"].index(max(trace["y"])) / 200 for trace in (reward, strategy)]
    assert all(abs(peak - best["x"][0]) < 0.02 for peak in peaks)


def test_a_damaged_link_gets_a_message(page):
    page.goto("/?custom=eNqrVipLLSrOzM9Ts&rounds=1000")
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    hold(page)
    assert "custom=eNqrVipLLSrOzM9Ts" in page.url
