"""The steps of docs/tutorial.md on the page, which are both tested and photographed."""

from playwright.sync_api import expect

from tests.support.pages import box, button, finish, heading, retype, wait_for_status

PAYOFF, TITLE, REACH, GUESS = "exp(-a*(x-y)^2)", "Penalty kick", "8", "uniform"


def open_dashboard(page):
    page.goto("/")
    wait_for_status(page, "Running")


def type_payoff(page):
    retype(page.get_by_role("textbox", name="Payoff"), PAYOFF)
    expect(box(page, "a")).to_have_value("1")


def name_and_run(page):
    retype(box(page, "Title"), TITLE)
    retype(box(page, "a"), REACH)
    button(page, "Run").click()
    expect(heading(page)).to_have_text(TITLE)
    expect(page.get_by_text(f"a = {REACH} · seed 0")).to_be_visible()


def play_own_game(page):
    type_payoff(page)
    name_and_run(page)
    finish(page)


def show_reference(page):
    page.get_by_role("switch", name="Reference solution").click()
    expect(page.locator("[data-chart=bracket]")).to_contain_text("It converged.")


def check_guess(page):
    """Return the part of the dialog that is about player 1."""
    button(page, "Check my answer").click()
    page.keyboard.type(f"{GUESS}\n")
    expect(page.locator("#verdict-x")).to_contain_text("Not optimal")
    return page.locator("#check section").first
