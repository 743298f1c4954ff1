"""The page in a real browser: behind a proxy, in another site's frame, and through a crash."""

import shutil
import threading
from contextlib import contextmanager

import pytest
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from tests.support.pages import button, pause, wait_for_status
from tests.support.questions import ADDRESS
from tests.support.server import Server


@contextmanager
def site(application):
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://localhost:{server.port}"
    finally:
        server.shutdown()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def test_the_page_works_behind_a_proxy_under_a_prefix(page, tmp_path):
    replies, errors = [], []
    page.on("response", lambda reply: replies.append(reply))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    with Server(tmp_path, path_prefix="/maths/lab") as server:
        route = {"/maths/lab/": {"target": server.url, "remove_prefix": True}}
        with site(ProxyMiddleware(NotFound(), route, timeout=60)) as url:
            page.goto(f"{url}/maths/lab/?game=g2&rounds=10")
            wait_for_status(page, "Finished")
            links = page.get_by_role("link").evaluate_all("links => links.map(a => a.href)")
    addresses = [reply.url for reply in replies] + [link for link in links if link.startswith(url)]
    assert [found for found in addresses if not found.startswith(f"{url}/maths/lab/")] == []
    assert [reply.url for reply in replies if reply.status >= 400] == errors == []


def test_another_site_can_embed_a_run_but_not_post(page, tmp_path):
    with Server(tmp_path) as server:
        address = f"{server.url}/?game=g2&rounds=10&embed=1"
        course = Response(f'<iframe width=900 height=600 src="{address}">', mimetype="text/html")
        with site(course) as url:
            page.goto(url)
            wait_for_status(page.frame_locator("iframe"), "Finished")
            assert page.context.cookies() == []
            with page.expect_response(lambda reply: ADDRESS in reply.url) as posted:
                post = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: '{}'})"
                page.evaluate(post, server.url + ADDRESS)
            assert posted.value.status == 403


def test_an_open_page_carries_on_through_a_crash_and_an_emptied_cache(page, tmp_path):
    with Server(tmp_path) as server:
        page.goto(f"{server.url}/?game=g2&rounds=100")
        pause(page)
        page.evaluate("window.sameDocument = true")
        server.kill()
        button(page, "Pause").click()
        wait_for_status(page, "Running: waiting for the server")
        shutil.rmtree(tmp_path / "cache")
        server.start()
        wait_for_status(page, "Finished")
        assert page.evaluate("window.sameDocument")
