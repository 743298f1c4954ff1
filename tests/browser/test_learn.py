"""The Learn page, and each lesson's claims against the run that its button opens."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from components.learn.figures import averages_picture
from components.learn.lessons import LESSONS
from engine.runs.links import read_link
from engine.runs.play_frames import play_history, players
from engine.runs.slices import advance
from tests.support.pages import box, button, hold

SHOWN = {shown.button: shown for lesson in LESSONS for shown in lesson.demonstrations}
VIEWS = {"overview": "Overview", "inside": "Inside the learner", "orbit": "Orbit"}


def frames_of(name):
    return advance(read_link(SHOWN[name].link), None, math.inf).frames


def test_each_button_opens_its_run_in_its_view_and_leads_back(page):
    page.goto("/learn")
    expect(page.locator(".lesson .js-plotly-plot")).to_have_count(len(LESSONS))
    for shown in SHOWN.values():
        page.get_by_role("link", name=shown.button).press("Enter")
        hold(page)
        assert read_link(page.url) == read_link(shown.link)
        expect(button(page, VIEWS[shown.view])).to_have_attribute("aria-pressed", "true")
        expect(box(page, "Speed")).to_have_value(f"{shown.speed:g}")
        expect(page.get_by_text(shown.cue)).to_be_visible()
        page.get_by_role("link", name="Back to the lessons").click()
        expect(page.get_by_role("link", name=shown.button)).to_be_in_viewport()


def test_a_copied_link_keeps_its_view_speed_and_cue(page, new_page):
    page.goto("/learn")
    other = new_page()
    other.goto(page.get_by_role("link", name="Watch regret fall").get_attribute("href"))
    expect(button(other, "Inside the learner")).to_have_attribute("aria-pressed", "true")
    expect(box(other, "Speed")).to_have_value("0.5")
    expect(other.get_by_text(SHOWN["Watch regret fall"].cue)).to_be_visible()


def test_a_cue_goes_with_its_run(page):
    page.goto("/learn")
    page.get_by_role("link", name="Watch greedy fail").click()
    hold(page)
    expect(page.locator("#cue")).to_be_visible()
    box(page, "Seed").fill("3")
    button(page, "Run").click()
    expect(page.locator("#cue")).to_be_hidden()


def test_regret_falls():
    first, *_, last = (frame.numbers for frame in frames_of("Watch regret fall"))
    assert max(last["regret_x"], last["regret_y"]) < first["gap"] / 50


def test_greedy_fails_against_the_adversary_and_not_against_itself():
    *_, before, last = frames = frames_of("Watch greedy fail")
    assert last.numbers["learners"]["greedy"]["regret"] == pytest.approx(2.5, abs=0.01)
    assert (
        last.numbers["learners"]["entropy"]["regret"]
        < before.numbers["learners"]["entropy"]["regret"]
        < 0.05
    )
    assert [frame.arrays["positions"][1, 0] for frame in frames[1:5]] == [-0.5, 0.5, -0.5, 0.5]
    assert all(np.abs(frame.arrays["densities"][0] - 1).max() < 0.3 for frame in frames)

    numbers = frames_of("Watch greedy play itself")[-1].numbers
    assert numbers["value_lower"] <= 4 / math.pi <= numbers["value_upper"]
    assert numbers["gap"] < 0.005


def test_strategies_keep_swinging_while_their_average_settles():
    frames = frames_of("Watch the average settle")
    late = [players(frames[0], frame)[0] for frame in frames[-20:]]
    now = [each.masses @ each.points[:, 0] for each in late]
    average = [each.mixture.weights @ each.mixture.points[:, 0] for each in late]
    assert min(now) < 0.2 < 0.8 < max(now)
    assert average == pytest.approx([1 / (math.e - 1)] * 20, abs=0.03)
    numbers = frames[-1].numbers
    assert numbers["gap"] == pytest.approx(numbers["regret_x"] + numbers["regret_y"])
    assert numbers["gap"] < 0.01


def test_the_pictured_orbit_closes_and_its_average_nears_the_equilibrium():
    orbit, average, star = (
        np.column_stack([trace["x"], trace["y"]]) for trace in averages_picture().figure["data"]
    )
    assert np.linalg.norm(orbit - star, axis=1).min() > 0.2
    assert np.linalg.norm(orbit[len(orbit) // 2 :] - orbit[0], axis=1).min() < 0.02
    assert np.linalg.norm(average[-1] - star) < 0.02


def test_the_hider_takes_the_tips_and_the_seeker_the_walk_between_them():
    frames = frames_of("Watch hide and seek")
    hider, seeker = (each.mixture for each in players(frames[0], frames[-1]))

    def share(mixture, place):
        return mixture.weights[np.linalg.norm(mixture.points - place, axis=1) < 0.1].sum()

    assert [share(hider, (1, 0)), share(hider, (0, 1))] == pytest.approx([0.5, 0.5], abs=0.03)
    near, far = np.sort(seeker.points, axis=1).T
    assert seeker.weights[np.abs(2 * far + 3 * near - 2) / 13**0.5 < 0.08].sum() > 0.9
    assert share(seeker, (0.4, 0.4)) > 2 * share(seeker, (0.7, 0.2))


def test_the_bracket_of_a_game_with_no_value_holds_both_numbers_throughout():
    for frame in frames_of("Watch the gap stay open"):
        assert frame.numbers["value_lower"] <= 1 / 3 < 3 / 7 <= frame.numbers["value_upper"]


def ends(name):
    history = play_history([frame.numbers for frame in frames_of(name)])
    return history[0], history[-1]


def test_hedge_leaves_the_equilibrium_and_optimism_finds_it():
    first, last = ends("Watch Hedge spiral out")
    assert last.last_gap > 5 * first.last_gap
    assert last.gap < first.gap / 5
    _, last = ends("Watch optimism spiral in")
    assert last.last_gap < 1e-9 < last.gap


@pytest.mark.parametrize(
    ("name", "factor"), [("gradients wind out", 1.005), ("them wind in", 0.995)]
)
def test_each_gradient_step_changes_the_distance_by_half_a_per_cent(name, factor):
    frames = frames_of(f"Watch {name}")
    before, after = (
        np.hypot(*(p.drawn[0] for p in players(frames[0], frames[i]))) for i in (18, 19)
    )
    assert after / before == pytest.approx(factor, abs=2e-4)


@pytest.mark.parametrize(
    ("slow", "fast", "factor"),
    [("regret matching", "the plus form", 10), ("bandits play", "full feedback", 20)],
)
def test_the_gaps_differ_as_much_as_the_cues_say(slow, fast, factor):
    assert ends(f"Watch {slow}")[1].gap > factor * ends(f"Watch {fast}")[1].gap
