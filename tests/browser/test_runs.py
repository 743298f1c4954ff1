import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from engine.games.catalogue import find_game
from engine.runs.links import read_link, write_link
from engine.runs.spec import PlaySpec
from tests.support.pages import (
    LOST,
    box,
    button,
    download,
    finish,
    heading,
    pause,
    plot,
    retype,
    scrolls_sideways,
    serious_faults,
    wait_for_run,
    wait_for_status,
)
from tests.support.questions import asks
from tests.support.server import Server

MARKUP = "=1+1 <b>A&B</b> <img src=x> $x$"
SAMPLE = Path(__file__).parents[1] / "samples" / "result-1.json"


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def rows(page):
    return page.locator("#runs-rows tr")


def visit(page, address):
    page.goto(address)
    wait_for_run(page)


def name_it(page, text):
    retype(box(page, "Name of the run"), f"{text}\n")


def legend(page):
    return page.locator("[data-chart=overlay] .legend button")


def second_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def words_in(svg):
    texts = ElementTree.parse(svg.path()).findall(".//{*}text")
    return ["".join(text.itertext()) for text in texts]


def import_file(page, path):
    with page.expect_file_chooser() as asking:
        button(page, "Import").click()
    asking.value.set_files(path)


def test_runs_are_saved_renamed_reopened_and_deleted_by_their_own_browser(new_page):
    page, other = new_page(), new_page()
    page.goto("/")
    pause(page)
    button(page, "Save").click()
    name_it(page, "  ")
    expect(page.get_by_role("dialog")).to_contain_text("Give the run a name.")
    name_it(page, "First")
    expect(button(page, "Saved")).to_be_visible()
    visit(page, "/?game=g1&rounds=1e9")
    link(page, "Runs").click()
    expect(rows(page)).to_have_text([re.compile("G1.*Running"), re.compile("First.*Finished0\\.")])

    visit(other, "/?game=g2")
    link(other, "Runs").click()
    expect(rows(other)).to_have_text([re.compile("^G2")])
    rows(other).get_by_role("button", name="Delete").click()
    expect(rows(other)).to_contain_text("Deleted")
    other.reload()
    expect(other.get_by_role("heading", name="No runs yet")).to_be_visible()

    # The list is drawn again as the run goes on, and the focus stays where it is.
    button(page, "Rename: First").focus()
    expect(rows(page).first).not_to_have_text(rows(page).first.text_content())
    page.keyboard.press("Enter")
    name_it(page, MARKUP)
    expect(link(page, MARKUP)).to_be_visible()
    rows(page).first.get_by_role("button", name="Delete").press("Enter")
    expect(rows(page).first.get_by_role("button", name="Undo")).to_be_focused()
    link(page, MARKUP).click()
    pause(page)
    expect(button(page, "Saved")).to_be_visible()
    page.go_back()
    button(page, f"Delete: {MARKUP}").click()
    button(page, "Cancel").click()
    button(page, f"Delete: {MARKUP}").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    button(page, "Delete").click()
    button(page, f"Undo: {MARKUP}").click()
    expect(button(page, f"Rename: {MARKUP}")).to_be_visible()


@pytest.mark.parametrize("width", [1440, 390])
def test_a_double_click_deletes_one_run_and_undo_brings_it_back(new_page, width):
    page = new_page(width=width)
    for seed in range(3):
        visit(page, f"/?game=g2&rounds=2&seed={seed}")
    link(page, "Runs").click()
    expect(legend(page)).to_have_count(3)
    rows(page).first.get_by_role("button", name="Delete").click()
    expect(legend(page)).to_have_count(2)
    # The second press comes after the list has changed, as it does on a quick server.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    rows(page).first.get_by_role("button", name="Undo").click()
    expect(legend(page)).to_have_count(3)
    page.reload()
    expect(rows(page)).to_contain_text(["seed 2", "seed 1", "seed 0"])


def test_two_tabs_agree_on_what_is_saved(new_page):
    page = new_page(allowed=LOST)
    visit(page, "/?game=g2&rounds=3")
    listing = second_tab(page, "/runs")
    delete = rows(listing).get_by_role("button", name="Delete")
    expect(delete).to_be_visible()
    # This tab has not yet heard of the saving when Delete is pressed in it.
    listing.route("**/_dash-*", lambda to: to.abort() if asks("runs")(to) else to.continue_())
    button(page, "Save").click()
    name_it(page, "Kept")
    expect(button(page, "Saved")).to_be_visible()
    delete.click()
    expect(listing.get_by_role("dialog")).to_contain_text("“Kept” is saved")
    listing.unroute("**/_dash-*")
    button(listing, "Delete").click()
    expect(button(page, "Save")).to_be_visible()
    button(listing, "Undo: Kept").click()
    expect(button(page, "Saved")).to_be_visible()


@pytest.mark.parametrize(
    "address", ["/compare?scenario=alternating&repetitions=2", "/?game=g2&learner=greedy&rate=2"]
)
def test_run_leaves_a_saved_run_saved_and_makes_no_twin(page, address):
    visit(page, f"{address}&rounds=2")
    button(page, "Save").click()
    name_it(page, "Only")
    expect(button(page, "Saved")).to_be_visible()
    with page.expect_response(asks("launch")):
        button(page, "Run").click()
    wait_for_status(page, "Finished")
    expect(button(page, "Saved")).to_be_visible()
    link(page, "Runs").click()
    expect(rows(page)).to_contain_text("Only")


def test_games_and_comparisons_share_a_plot_under_their_own_names(page):
    for seed in range(4):
        visit(page, f"/compare?scenario=alternating&rounds=3&dimension=1&repetitions=2&seed={seed}")
    visit(page, "/?game=g2&rounds=3")
    link(page, "Runs").click()
    for row in (3, 4):
        rows(page).nth(row).get_by_role("checkbox").click()
    expect(legend(page)).to_have_count(25)
    keys = legend(page).locator(".swatch").evaluate_all("all => all.map(e => e.outerHTML)")
    assert len(set(keys)) == 25
    expect(plot(page, "overlay")).to_contain_text("The gap, or a learner's regret")
    caption = page.locator("[data-chart=overlay] .reading")
    expect(caption).to_contain_text(re.compile("the gap is .* “G2.*; a learner's regret .* runs"))

    button(page, "Export plot").click()
    svg = download(page, button(page, "Chosen runs as SVG"))
    drawn = "".join(words_in(svg)).replace(" ", "")
    assert all(name.replace(" ", "") in drawn for name in legend(page).all_text_contents())
    bars = ElementTree.parse(svg.path()).findall(".//{*}rect[@class='scrollbar']")
    assert [bar.get("height") for bar in bars] == ["0"]
    table = download(page, button(page, "Chosen runs as CSV")).path().read_text("utf-8-sig")
    for row in csv.DictReader(table.splitlines()):
        is_game = row["run"].startswith("G2")
        assert (bool(row["gap"]), bool(row["regret"])) == (is_game, not is_game)
    page.keyboard.press("Escape")
    legend(page).first.click()
    expect(caption).not_to_contain_text("gap")


def test_runs_are_plotted_exported_and_cleared_on_a_phone(new_page):
    page = new_page(width=390, height=844, color_scheme="dark", has_touch=True)
    spec = PlaySpec(game=find_game("g2").edited(title=MARKUP), rounds=300)
    visit(page, "/compare?scenario=alternating&rounds=30&dimension=1&repetitions=5")
    visit(page, "/?game=g1&rounds=300")
    visit(page, f"/?{write_link(spec)}")
    link(page, "Runs").tap()
    page.get_by_role("checkbox", name="Plot Alternating").uncheck()
    expect(legend(page)).to_have_text([MARKUP, find_game("g1").title])
    page.reload()
    expect(legend(page)).to_have_count(2)
    assert read_link(link(page, f"Seeds: {MARKUP}").get_attribute("href")).point(0) == spec
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []

    button(page, "Export plot").tap()
    assert MARKUP in words_in(download(page, page.get_by_role("button", name="as SVG")))
    button(page, "Close").tap()
    rows(page).last.get_by_role("button", name="Export").tap()
    assert "Greedy" in words_in(download(page, button(page, "Regret as SVG")))
    assert serious_faults(page) == []
    button(page, "Close").tap()
    button(page, "Clear unsaved").tap()
    button(page, "Clear").tap()
    expect(rows(page)).to_have_count(0)


def test_a_download_says_when_the_network_is_down_and_comes_when_it_is_back(new_page):
    page = new_page(allowed=LOST)
    visit(page, "/?game=g2&rounds=3")
    finish(page)
    button(page, "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("brackets and gaps are proved")
    page.context.set_offline(True)
    button(page, "Curves (CSV)").click()
    expect(page.get_by_role("dialog").get_by_text("cannot be reached")).to_be_visible()
    with page.expect_download() as coming:
        page.context.set_offline(False)
    assert coming.value.suggested_filename == "g2-rational-game-curves.csv"


def test_a_run_is_exported_and_imported_on_a_strict_server_under_a_prefix(new_page, tmp_path):
    page = new_page(allowed=["400"])
    game = find_game("g2").edited(title=MARKUP)
    visit(page, f"/?{write_link(PlaySpec(game=game, rounds=1000))}")
    finish(page)
    button(page, "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("the whole run of 1,000 rounds")
    expect(box(page, "Command that repeats the whole run")).to_have_value(re.compile("custom="))
    picture = download(page, button(page, "Regret and gap as PNG"))
    assert re.fullmatch(r"\w[\w-]*-regret\.png", picture.suggested_filename)
    assert picture.path().read_bytes().startswith(b"\x89PNG")
    words = words_in(download(page, button(page, "Regret and gap as SVG")))
    assert {f"{MARKUP} — Regret and gap", "Player 1", "Round t"} <= set(words)
    assert serious_faults(page) == []
    for name, file in (("Result (JSON)", "result.json"), ("Report (HTML)", "report.html")):
        download(page, button(page, name)).save_as(tmp_path / file)

    reader = new_page(offline=True)
    reader.goto((tmp_path / "report.html").as_uri())
    expect(heading(reader)).to_have_text(MARKUP)
    expect(reader.locator(".js-plotly-plot")).to_have_count(10)

    assert (tmp_path / "result.json").stat().st_size > 10_000
    with Server(tmp_path, path_prefix="/lab", max_request_mb=0.01, max_game_mb=2) as server:
        page.goto(f"{server.url}/lab/runs")
        import_file(page, Path(__file__))
        expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
        (tmp_path / "large.csv").write_bytes(b"0" * (2**21 + 1))
        import_file(page, tmp_path / "large.csv")
        expect(page.get_by_role("alert")).to_contain_text("this server takes 2 MB")
        import_file(page, SAMPLE)
        expect(link(page, "Five rounds")).to_have_attribute("href", re.compile(r"^/lab/\?"))
        import_file(page, tmp_path / "result.json")
        expect(rows(page).first).to_have_text(re.compile(f"^{re.escape(MARKUP)}.*Finished"))
        button(page, f"Export: {MARKUP}").click()
        again = json.loads(download(page, button(page, "Result (JSON)")).path().read_bytes())
        page.close()
    first = json.loads((tmp_path / "result.json").read_bytes())
    assert again | {"seconds": 0} == first | {"seconds": 0}


def test_seeds_opens_a_sweep_that_claims_no_band_for_equal_seeds_and_is_listed(page):
    visit(page, "/?game=g2&rounds=5&mesh=20&feedback=expected")
    link(page, "Runs").click()
    page.get_by_role("link", name="Seeds: G2").click()
    expect(page.get_by_text("Every seed gives the same curve").first).to_be_visible()
    button(page, "Save").click()
    name_it(page, "Twenty")
    expect(button(page, "Saved")).to_be_visible()
    link(page, "Runs").click()
    expect(rows(page).first).to_have_text(re.compile("^TwentySweep of G2.*20 seeds.*Finished"))
    expect(page.get_by_role("checkbox")).to_have_count(1)
