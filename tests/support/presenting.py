"""A presenter in Chromium, for tests of those who follow."""

import re

from playwright.sync_api import expect

from tests.support.pages import box, button, pause, slider


def lead(page, url, frame):
    """Lead a run, paused at a frame, and return the link that viewers open."""
    page.goto(url)
    pause(page)
    button(page, "Present").click()
    page.get_by_role("switch", name="Viewers follow").click()
    page.wait_for_function("Lab.state.room")
    button(page, "Leave presenter mode").click()
    button(page, "Share").click()
    expect(box(page, "Link")).to_have_value(re.compile("follow="))
    link = box(page, "Link").input_value()
    page.keyboard.press("Escape")
    slider(page).fill(str(frame))
    return link
