"""iOS 15 cannot be had here, so these tests impose what it lacks."""

import re

from playwright.sync_api import expect

from app import PAGES
from tests.support.pages import wait_for_status

# Either is a syntax error before Safari 16.4, and takes its whole script down.
TOO_NEW = re.compile(r"\(\?<[=!]|\bstatic\s*\{")
WITHOUT_LATER_FEATURES = """
for (const [owner, names] of [
  [Array.prototype, "toSorted toReversed toSpliced with"],
  [Array, "fromAsync"], [Object, "groupBy"], [Map, "groupBy"], [Promise, "withResolvers"],
  [Set.prototype, "union intersection difference"], [URL, "canParse parse"],
  [AbortSignal, "timeout any"], [Element.prototype, "checkVisibility"],
  [HTMLElement.prototype, "showPopover inert"], [HTMLFormElement.prototype, "requestSubmit"],
  [window, "requestIdleCallback OffscreenCanvas CompressionStream DecompressionStream"],
]) for (const name of names.split(" ")) delete owner[name];
"""


def test_every_page_opens_with_only_what_ios_15_has(page):
    scripts = []
    page.on("response", lambda got: got.request.resource_type == "script" and scripts.append(got))
    page.add_init_script(WITHOUT_LATER_FEATURES)
    page.goto("/?game=g2&rounds=10")
    wait_for_status(page, "Finished")
    expect(page.get_by_text("too old")).to_be_hidden()
    links = page.get_by_role("navigation").get_by_role("link")
    expect(links).to_have_count(len(PAGES))
    for link in links.all()[1:]:
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        expect(page.get_by_role("main")).not_to_have_attribute("aria-busy", "true")
    assert len(scripts) > 3
    assert [script.url for script in scripts if TOO_NEW.search(script.text())] == []


def test_an_older_browser_is_told_so_without_any_script(new_page):
    def without_has(route):
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace(":has(", ":unknown("))

    page = new_page(width=390)
    page.route("**/*.css*", without_has)
    idle = {"body": "function DashRenderer() {}", "content_type": "text/javascript"}
    page.route("**/*.js*", lambda route: route.fulfill(**idle))
    page.goto("/")
    expect(page.get_by_text("too old")).to_be_in_viewport()
    expect(page.get_by_text("too old")).to_contain_text("Safari 15.4")
