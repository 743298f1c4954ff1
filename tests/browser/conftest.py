"""A shared server, and pages that fail their test on a console error or a request elsewhere."""

from urllib.parse import urlsplit

import pytest

from tests.support.pages import PATIENCE_MS
from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def new_page(browser, server):
    """Open a page in a browser of its own. `allowed` is text in errors that are expected."""
    contexts, faults = [], []

    def open_page(width=1440, height=900, allowed=(), **options):
        options = {"base_url": server.url, "viewport": {"width": width, "height": height}} | options
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)

        def note_error(text):
            if not any(words in text for words in allowed):
                faults.append(text)

        def is_elsewhere(url):
            return url.startswith("http") and urlsplit(url).hostname != "127.0.0.1"

        context.on("request", lambda sent: is_elsewhere(sent.url) and faults.append(sent.url))
        context.on("console", lambda line: line.type == "error" and note_error(line.text))
        context.on("weberror", lambda failure: note_error(str(failure.error)))
        return context.new_page()

    yield open_page
    found = list(faults)
    for context in contexts:
        context.close()
    server.stop_runs()
    assert found == []


@pytest.fixture
def page(new_page):
    """Addresses are relative to the shared server: `page.goto("/?game=g2")`."""
    return new_page()
