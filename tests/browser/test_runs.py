import json
import re
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect

from engine.games.catalogue import find_game
from engine.runs.links import write_link
from engine.runs.spec import PlaySpec
from tests.support.pages import (
    box,
    button,
    finish,
    pause,
    plot,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_status,
)
from tests.support.server import running_server

MARKUP = "=1+1 <b>A&B</b> <img src=x> $x$"
SAMPLE = Path(__file__).parents[1] / "samples" / "result-1.json"


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def rows(page):
    return page.locator("#runs-rows tr")


def visit(page, address):
    page.goto(address)
    wait_for_status(page, "(Running|Finished)")


def answer(page, label, text):
    page.get_by_role("dialog").get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def download(page, control):
    with page.expect_download() as coming:
        control.click()
    return coming.value


def words_in(svg):
    texts = ElementTree.parse(svg.path()).findall(".//{*}text")
    return ["".join(text.itertext()) for text in texts]


def import_file(page, path):
    with page.expect_file_chooser() as asking:
        button(page, "Import").click()
    asking.value.set_files(path)


def test_runs_are_saved_renamed_reopened_and_deleted_by_their_own_browser(new_page):
    page, other = new_page(allowed=["400"]), new_page()
    page.goto("/")
    pause(page)
    button(page, "Save").click()
    answer(page, "Name", "  ")
    expect(page.get_by_role("dialog")).to_contain_text("Give the run a name.")
    answer(page, "Name", "First")
    expect(button(page, "Saved")).to_be_visible()
    visit(page, "/?game=g1&rounds=1e9")
    link(page, "Runs").click()
    expect(rows(page)).to_have_text([re.compile("G1.*Running"), re.compile("First.*Finished0\\.")])

    visit(other, "/?game=g2")
    link(other, "Runs").click()
    expect(rows(other)).to_have_text([re.compile("^G2")])
    rows(other).get_by_role("button", name="Delete").click()
    expect(other.get_by_role("heading", name="No runs yet")).to_be_visible()

    rows(page).first.get_by_role("button", name="Delete").click()
    expect(link(page, "First")).to_be_focused()
    link(page, "Runs").click()
    expect(page.get_by_role("status")).to_be_empty()
    button(page, "Rename: First").click()
    answer(page, "Name", MARKUP)
    link(page, MARKUP).click()
    pause(page)
    expect(button(page, "Saved")).to_be_visible()
    page.go_back()
    button(page, f"Delete: {MARKUP}").click()
    button(page, "Cancel").click()
    button(page, f"Delete: {MARKUP}").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    button(page, "Delete").click()
    expect(page.get_by_role("heading", name="No runs yet")).to_be_visible()


def test_runs_are_overlaid_and_repeated_on_a_phone(new_page):
    page = new_page(width=390, height=844, color_scheme="dark", has_touch=True)
    game = find_game("g2").edited(title=MARKUP)
    visit(page, "/compare?scenario=alternating&rounds=30&dimension=1&repetitions=5")
    visit(page, "/?game=g1&rounds=300")
    visit(page, f"/?{write_link(PlaySpec(game=game, rounds=300))}")
    link(page, "Runs").tap()
    page.get_by_role("checkbox", name="Plot Alternating").uncheck()
    legend = page.locator("[data-chart=overlay] .legend button")
    expect(legend).to_have_text([MARKUP, find_game("g1").title])
    button(page, f"Seeds: {MARKUP}").tap()
    answer(page, "Number of seeds", " 6 ")
    expect(page.get_by_text("of 6 seeds")).to_be_visible()
    page.reload()
    expect(page.get_by_text("6 of 6 seeds")).to_be_visible()
    expect(rows(page)).to_have_count(3)
    plot(page, "overlay").scroll_into_view_if_needed()
    expect(plot(page, "overlay")).to_be_in_viewport()
    page.wait_for_function("!Lab.ChartGrid.in('overlay-board').cards.get('overlay').stale")
    assert traces(page, "overlay")[1]["name"].endswith("median of 6 seeds")
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []

    button(page, "Export plot").tap()
    assert MARKUP in words_in(download(page, page.get_by_role("button", name="as SVG")))
    table = download(page, page.get_by_role("button", name="as CSV")).path().read_text("utf-8")
    assert table.splitlines()[1].startswith(f"'{MARKUP},1,")
    button(page, "Close").tap()
    rows(page).last.get_by_role("button", name="Export").tap()
    assert "Greedy" in words_in(download(page, button(page, "Regret as SVG")))
    assert serious_faults(page) == []
    button(page, "Close").tap()
    page.get_by_role("button", name="Remove band").tap()
    expect(page.get_by_text("of 6 seeds")).to_be_hidden()
    button(page, "Clear unsaved").tap()
    button(page, "Clear").tap()
    expect(rows(page)).to_have_count(0)


def test_a_run_is_exported_and_imported_on_a_strict_server_under_a_prefix(new_page, tmp_path):
    page = new_page(allowed=["400"])
    game = find_game("g2").edited(title=MARKUP)
    visit(page, f"/?{write_link(PlaySpec(game=game, rounds=1000))}")
    finish(page)
    button(page, "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("the whole run of 1,000 rounds")
    expect(box(page, "Command that repeats the whole run")).to_have_value(re.compile("custom="))
    picture = download(page, button(page, "Regret as PNG"))
    assert re.fullmatch(r"\w[\w-]*-regret\.png", picture.suggested_filename)
    assert picture.path().read_bytes().startswith(b"\x89PNG")
    words = words_in(download(page, button(page, "Regret as SVG")))
    assert {f"{MARKUP} — Regret", "Player 1", "Round t"} <= set(words)
    assert serious_faults(page) == []
    for name, file in (("Result (JSON)", "result.json"), ("Report (HTML)", "report.html")):
        download(page, link(page, name)).save_as(tmp_path / file)

    reader = new_page(offline=True)
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(reader.locator(".js-plotly-plot")).to_have_count(6)

    assert (tmp_path / "result.json").stat().st_size > 10_000
    with running_server(tmp_path, path_prefix="/lab", max_request_mb=0.01) as server:
        page.goto(f"{server.url}/lab/runs")
        import_file(page, Path(__file__))
        expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
        import_file(page, SAMPLE)
        expect(link(page, "Five rounds")).to_have_attribute("href", re.compile(r"^/lab/\?"))
        import_file(page, tmp_path / "result.json")
        expect(rows(page).first).to_have_text(re.compile(f"^{re.escape(MARKUP)}.*Finished"))
        button(page, f"Export: {MARKUP}").click()
        again = json.loads(download(page, link(page, "Result (JSON)")).path().read_bytes())
        page.close()
    first = json.loads((tmp_path / "result.json").read_bytes())
    assert again | {"seconds": 0} == first | {"seconds": 0}
