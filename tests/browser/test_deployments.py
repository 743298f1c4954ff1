"""Following and Challenge on a server with Redis and a path prefix, and reports without one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.pages import box, button, heading, slider, wait_for_status
from tests.support.presenting import lead
from tests.support.server import Server, celery_worker

PREFIX = "/user/ada%40uni.example/lab"
SAMPLE = Path(__file__).parents[1] / "samples" / "store-1.sqlite3"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(SAMPLE, folder / "store.sqlite3")
    with Server(folder, path_prefix=PREFIX) as running:
        yield running


@pytest.fixture
def new_page(new_page):
    """The server answers without the prefix too, as a proxy in front of it would not."""
    paths = []

    def open_page(**options):
        page = new_page(**options)
        page.on("request", lambda sent: sent.url[:4] == "http" and paths.append(sent.url))
        return page

    yield open_page
    assert [url for url in paths if not urlsplit(url).path.startswith(f"{PREFIX}/")] == []


def follow(presenter, viewer, url):
    viewer.goto(lead(presenter, f"{url}{PREFIX}/?game=g2&rounds=1000", frame=30))
    expect(slider(viewer)).to_have_value("30")
    slider(presenter).fill("7")
    expect(slider(viewer)).to_have_value("7")


def test_following_under_a_prefix(new_page, server):
    follow(new_page(), new_page(width=390), server.url)


def test_following_through_redis_and_its_restart(new_page, redis_server, tmp_path):
    settings = {"broker_url": redis_server.url, "path_prefix": PREFIX}
    with (
        celery_worker(redis_server, tmp_path, **settings),
        Server(tmp_path / "data", web_workers=2, **settings) as server,
    ):
        presenter, viewer = new_page(), new_page(width=390)
        follow(presenter, viewer, server.url)
        redis_server.kill()
        redis_server.start()
        slider(presenter).fill("12")
        expect(slider(viewer)).to_have_value("12")
        presenter.close()
        viewer.close()
    assert not (tmp_path / "data" / "cache").exists()


def test_a_challenge_under_a_prefix(new_page):
    page = new_page()
    page.goto(f"{PREFIX}/challenge")
    wait_for_status(page, "Running: round 1 of")
    box(page, "Your move").fill("0.25")
    page.keyboard.press("Enter")
    wait_for_status(page, "Running: round 2 of")
    page.reload()
    wait_for_status(page, "Running: round 2 of")


def test_a_run_saved_by_the_first_release_plays_and_its_report_opens_from_a_file(
    new_page, server, tmp_path
):
    page = new_page()
    page.goto(f"{PREFIX}/runs")
    [cookie] = page.context.cookies()
    with closing(sqlite3.connect(server.data_dir / "store.sqlite3")) as store, store:
        visitor = cookie["value"].partition(".")[0]
        store.execute("UPDATE entries SET visitor = ? WHERE visitor = 'sample'", (visitor,))
        [(key,)] = store.execute("SELECT key FROM entries WHERE visitor = ?", (visitor,))
    page.reload()
    page.get_by_role("link", name="First lecture", exact=True).click()
    wait_for_status(page, "Finished")
    button(page, "Export").click()
    with page.expect_download() as saved, page.expect_request(f"**/{key}/report.html"):
        button(page, "Report (HTML)").click()
    saved.value.save_as(tmp_path / "report.html")

    reader = new_page(offline=True)
    reader.goto((tmp_path / "report.html").as_uri())
    expect(heading(reader)).to_have_text("First lecture")
    expect(reader.locator(".js-plotly-plot .trace").first).to_be_attached()
