"""The Compare page, and the reading of its list of ρ."""

import re

import pytest
from playwright.sync_api import expect

from components.charts.theme import SERIES_COLOURS
from components.compare.learner_picker import read_learners, read_rhos
from engine.inputs import InputError
from engine.runs.compare import advance
from engine.runs.links import read_link
from engine.runs.paper import paper_figures
from tests.support.pages import (
    box,
    button,
    finish,
    heading,
    hold,
    pause,
    plot,
    readings,
    retype,
    scrolls_sideways,
    serious_faults,
    slider,
    traces,
    wait_for_round,
    wait_for_status,
)
from tests.support.server import Server

RHOS = "ρ-norm learners: values of ρ"
SMALL = "rounds=100&repetitions=40"


def tick(page, name):
    return page.get_by_role("checkbox", name=name, exact=True)


def table(page):
    """Return the cells of each learner's row."""
    rows = page.locator(".slopes tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return {name: cells for name, *cells in rows}


def expect_learners(page, *names):
    expect(page.get_by_role("rowheader")).to_have_text(list(names))


def number(cell):
    return float(cell.replace("−", "-"))


def test_it_plays_on_arrival_and_the_table_follows_the_slider(page):
    page.goto(f"/compare?scenario=quadratics&learners=ogd,entropy&{SMALL}")
    index = pause(page)
    button(page, "Step").click()
    expect(slider(page)).to_have_value(str(index + 1))
    expect(page.locator("#reward math")).to_be_visible()

    frames = advance(read_link(page.url), None, float("inf")).frames
    for index in (len(frames) - 1, 24):
        numbers = frames[index].numbers
        slider(page).fill(str(index))
        wait_for_round(page, numbers["round"])
        _, slope, printed, bound_slope, theory = map(number, table(page)["OGD"])
        assert slope == pytest.approx(numbers["learners"]["ogd"]["slope"], abs=5e-4)
        assert bound_slope == pytest.approx(numbers["learners"]["ogd"]["bound_slope"], abs=5e-4)
        assert (printed, theory) == (-0.92, -0.9)
    drawn = {trace.get("name"): trace for trace in traces(page, "compare-regret")[::-1]}
    assert drawn["OGD: bound"]["x"][-1] == drawn["Entropy"]["x"][-1] == numbers["round"]
    assert "Entropy: 10–90%" in drawn
    expect(page.locator(".terms")).to_contain_text("G = 5, H = 0.1")

    slider(page).fill(str(len(frames) - 1))
    button(page, "Run longer").click()
    finish(page)
    expect(page.get_by_role("heading", name="Slopes at round 1,000")).to_be_visible()
    expect(box(page, "Rounds")).to_have_value("1,000")


def test_choices_reach_the_address_and_back_and_forward_restore_them(page):
    page.goto(f"/compare?scenario=alternating&learners=greedy,entropy&{SMALL}")
    expect_learners(page, "Greedy", "Entropy")
    tick(page, "Entropy").click()
    tick(page, "OGD").press("Space")
    box(page, RHOS).fill("1.05; 3")
    box(page, "Repetitions").fill("1e2")
    box(page, "Seed").fill("7")
    box(page, "Seed").press("Enter")
    expect_learners(page, "Greedy", "OGD", "1.05-norm", "3-norm")
    expect(page.locator(".slopes")).to_contain_text("OGD: These rewards are not strongly concave")
    spec = read_link(page.url)
    assert (spec.repetitions, spec.seed, spec.learners[-1]) == (100, 7, "norm:3")

    box(page, "Scenario").select_option("random-signs")
    expect(page.locator("#scenario-story")).to_contain_text("A coin decides")
    expect_learners(page, "Greedy", "OGD", "1.05-norm", "3-norm")
    button(page, "Use this scenario's usual learners").click()
    button(page, "Run").click()
    expect_learners(page, "Entropy", "1.5-norm", "Greedy", "GP")
    expect(tick(page, "GP")).to_be_checked()
    expect(button(page, "Worst-case lower bound")).to_be_visible()
    box(page, "Dimension").select_option("3")
    expect(heading(page)).to_contain_text("n = 3")

    page.go_back()
    expect(box(page, "Dimension")).to_have_value("2")
    page.go_back()
    expect_learners(page, "Greedy", "OGD", "1.05-norm", "3-norm")
    expect(box(page, RHOS)).to_have_value("1.05, 3")
    expect(tick(page, "Entropy")).not_to_be_checked()
    page.go_forward()
    expect_learners(page, "Entropy", "1.5-norm", "Greedy", "GP")


def test_a_refusal_stands_beside_its_field_and_the_run_stays(page):
    page.goto(f"/compare?scenario=quadratics&learners=entropy&{SMALL}")
    pause(page)
    address = page.url
    page.get_by_text("Advanced").click()
    for name, typed, words in [
        (RHOS, "0.5", "ρ must be between"),
        ("Repetitions", "0", "between 1 and 10,000"),
        ("Rounds", "1e9", "too large"),
        ("Rate", "fast", "SCALE,EXPONENT"),
    ]:
        before = box(page, name).input_value()
        box(page, name).fill(typed)
        button(page, "Run").click()
        expect(box(page, name)).to_have_accessible_description(re.compile(words))
        box(page, name).fill(before)
    tick(page, "Entropy").click()
    button(page, "Run").click()
    expect(page.get_by_role("group", name="Learners")).to_contain_text("Tick at least one")
    assert page.url == address
    expect_learners(page, "Entropy")


def test_a_change_of_scenario_keeps_chosen_learners_even_when_it_is_refused(page):
    page.goto("/compare?scenario=quadratics&rounds=3&repetitions=2&dimension=1")
    wait_for_status(page, "Finished")
    box(page, "Scenario").press("ArrowDown")
    expect(page.get_by_role("rowheader").last).to_have_text("Greedy")
    tick(page, "FTAL").click()
    retype(box(page, RHOS), "1.25")
    retype(box(page, "Rounds"), "1e9")
    box(page, "Scenario").press("ArrowDown")
    expect(box(page, "Rounds")).to_have_accessible_description(re.compile("too large"))
    expect(box(page, RHOS)).to_have_value("1.25")
    retype(box(page, "Rounds"), "3\n")
    expect_learners(page, "Entropy", "Greedy", "FTAL", "1.25-norm")


def test_hidden_learners_leave_every_plot_caption_and_picture(page):
    page.goto("/compare?scenario=alternating&learners=greedy,entropy,norm:2&rounds=4&repetitions=2")
    wait_for_status(page, "Finished")

    def named():
        page.wait_for_function("Lab.state.player.arrived")
        return set(re.findall("Greedy|Entropy|2-norm", " ".join(readings(page))))

    def drawn(chart):
        page.wait_for_function(f"!Lab.ChartGrid.in('run-board').cards.get('{chart}').stale")
        shown = (each for each in traces(page, chart) if each.get("visible", True))
        return {each["name"].partition(":")[0] for each in shown}

    assert "Greedy" in named()
    page.locator("[data-chart=compare-regret]").get_by_role("button", name="Greedy").click()
    assert named() == {"Entropy", "2-norm"}
    assert drawn("compare-profile") == {"Entropy", "2-norm"}

    page.get_by_role("table").get_by_role("button", name="2-norm").click()
    assert named() == {"2-norm"}
    button(page, "Export").click()
    with page.expect_download() as coming:
        button(page, "Regret as SVG").click()
    assert set(re.findall("Greedy|Entropy|2-norm", coming.value.path().read_text())) == {"2-norm"}
    page.keyboard.press("Escape")

    button(page, "Strategies").click()
    assert named() == {"2-norm"}
    assert drawn("compare-maps") == drawn("compare-profile") == {"2-norm"}
    lines = [each["line"] for each in traces(page, "compare-profile") if each["mode"] == "lines"]
    assert [line["color"] for line in lines] == [SERIES_COLOURS[2]]
    page.locator("[data-chart=compare-profile]").get_by_role("button", name="Greedy").click()
    assert named() == {"Greedy", "2-norm"}


def test_one_click_sets_up_each_figure_under_a_path_prefix(new_page, tmp_path):
    with Server(tmp_path, path_prefix="/lab/") as server:
        page = new_page()
        page.goto(f"{server.url}/lab/compare")
        hold(page)
        for figure in paper_figures().values():
            page.get_by_role("link", name=f"{figure.label}:").click()
            page.wait_for_function("Lab.state.player?.shown")
            assert read_link(page.url) == figure.spec
            assert page.evaluate("Lab.state.run.kind") == figure.spec.kind
            if figure.spec.kind == "play":
                page.go_back()
        expect(page.get_by_role("link", name="Figure 6:")).to_have_attribute("aria-current", "true")
        expect(button(page, "Strategies")).to_have_attribute("aria-pressed", "true")
        expect(plot(page, "compare-entropy")).to_be_in_viewport()
        page.close()


@pytest.mark.parametrize("mode", ["", "&embed=1", "&present=1"])
def test_twelve_learners_stay_apart_on_a_phone(new_page, mode):
    page = new_page(width=390, height=844, color_scheme="dark", has_touch=True)
    names = "entropy,optimistic,greedy,gp,ogd,ftal,ons,ewoo,norm:1.001,norm:1.05,norm:1.5,norm:2"
    page.goto(f"/compare?scenario=alternating&learners={names}&rounds=4&repetitions=9{mode}")
    wait_for_status(page, "Finished")
    legend = page.locator("[data-chart=compare-regret] .legend .swatch")
    outline = "s => [s.clipPath, s.borderRadius, s.rotate].join()"
    assert (
        len(set(legend.evaluate_all(f"all => all.map(e => ({outline})(getComputedStyle(e)))")))
        == 12
    )
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []

    def visible():
        shown = (each for each in traces(page, "compare-regret") if each.get("visible", True))
        return {trace["legendgroup"] for trace in shown}

    alone = page.get_by_role("table").get_by_role("button", name="GP")
    alone.tap()
    assert visible() == {"GP"}
    alone.tap()
    assert len(visible()) == 12


@pytest.mark.parametrize("typed", ["1.5 2", "1.5,2", " 1.50 ; 2.0, ", "ρ=1.5 and ρ=2", "[1.5, 2]"])
def test_a_list_of_rho_is_read_as_people_type_it(typed):
    assert read_rhos(typed) == ["norm:1.5", "norm:2"]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("1,5", "write 1.5"),
        ("1", "limit at 1 is 'entropy'"),
        ("two", "not a number"),
        ("2 3 4 5 6 7 8 9 10 1.1 1.2 1.3", "At most 12"),
        ("2 " * 1000, "characters"),
    ],
    ids=range(5),
)
def test_a_bad_list_of_rho_names_its_fault(typed, words):
    with pytest.raises(InputError, match=words) as refusal:
        read_learners(["gp"], typed, ())
    assert refusal.value.field == "rhos"
