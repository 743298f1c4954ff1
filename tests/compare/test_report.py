"""Reports, opened from a file in a real browser."""

import csv
import io

import pytest

from components.charts.theme import Chart, plain
from components.report.page import Section, write_page
from components.report.reproduce import reproduce
from components.report.tables import Table, write_csv
from engine.inputs import InputError

MARKUP = '</script><b id="made">A&B</b>{{ 1 + 1 }}'


def read_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def show(browser):
    """Open a file, and afterwards check that it raised no error and asked for nothing else."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda asked: asked.url.startswith("http") and faults.append(asked.url))

    def open_file(path):
        page.goto(path.as_uri())
        page.locator("div.plot .main-svg").last.wait_for()
        return page

    yield open_file
    page.close()
    assert faults == []


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_csv_keeps_a_formula_as_text(text):
    assert read_csv(write_csv(Table("", [text], [[text]]))) == [[f"'{text}"]] * 2


def test_csv_keeps_numbers_and_ordinary_text_whole():
    table = Table("", ["a", "b", "c", "d"], [['ρ, "1"\n2', -1 / 3, None, 10**10]])
    assert read_csv(write_csv(table))[1] == ['ρ, "1"\n2', repr(-1 / 3), "", "10000000000"]


@pytest.mark.browser
def test_markup_stays_text_everywhere_on_a_page(show, tmp_path):
    trace = {"name": plain(MARKUP), "y": [1, 2], "showlegend": True, "meta": MARKUP}
    chart = Chart("chart", MARKUP, {"data": [trace], "layout": {}}, MARKUP, (MARKUP,))
    table = Table(MARKUP, [MARKUP], [[MARKUP]], [MARKUP])
    path = tmp_path / "page.html"
    html = write_page(MARKUP, MARKUP, [Section(MARKUP, MARKUP, [chart], [table])], {MARKUP: b""})
    path.write_text(html, "utf-8")
    page = show(path)
    assert page.title() == MARKUP
    assert page.locator("#made").count() == 0
    for selector in ("h1", "h2", "h3", "th", "td", ".note", ".legendtext", "a[download]"):
        assert page.locator(selector).first.text_content() == MARKUP


@pytest.mark.browser
def test_reproduce_writes_every_figure_and_table(show, tmp_path):
    out, shares = tmp_path / "new" / "folder", []
    page = show(reproduce(out, lambda share, label: shares.append(share)))
    assert shares == sorted(shares)
    assert (shares[0] < 0.5, shares[-1]) == (True, 1)

    headings = " ".join(page.locator("h2").all_text_contents())
    assert all(f"Figure {number}" in headings for number in range(1, 7))
    assert page.locator("div.plot:has(.main-svg)").count() == page.locator("div.plot").count() == 11
    assert page.get_by_text("2,500 repetitions").count() == 3
    cells = page.get_by_role("region", name="Table 2 (n = 2)").locator("tbody tr").first
    name, ours, printed, _, _ = cells.locator("td").all_text_contents()
    written = read_csv((out / "table-2-n2.csv").read_bytes())[1]
    assert (name, printed) == ("GP", "−0.564")
    assert float(ours.replace("−", "-")) == pytest.approx(float(written[1]), abs=5e-4)

    with page.expect_download() as download:
        page.get_by_role("link", name="figure-1.csv").click()
    data = download.value.path().read_bytes()
    assert data == (out / "figure-1.csv").read_bytes()
    assert sum(float(row[-1]) for row in read_csv(data)[1:]) == pytest.approx(2)

    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_folder_that_cannot_be_made_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(InputError, match="Cannot write"):
        reproduce(tmp_path / "file", lambda share, label: pytest.fail("Work began."))
