"""Whole classes: a projector, and phones that each have a browser of their own."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.classes import check_rows, read_rows
from tests.support.moves import spot, type_move
from tests.support.pages import (
    LOST,
    box,
    button,
    download,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_status,
)
from tests.support.server import Server

PHONE = {"width": 390, "height": 760, "has_touch": True, "is_mobile": True}
OFFLINE = ("ERR_", *LOST)


def open_class(page, address, rounds, way=None):
    page.goto(address)
    if way:
        box(page, "Students play").select_option(label=way)
    box(page, "Rounds").click(click_count=3)
    page.keyboard.type(str(rounds))
    button(page, "Open a class").dblclick()
    return page.get_by_role("link", name="Join link").get_attribute("href")


def join(new_page, link, name):
    phone = new_page(**PHONE, allowed=OFFLINE)
    phone.goto(link)
    box(phone, "Your name").press_sequentially(name)
    button(phone, "Join").tap()
    wait_for_status(phone, "Running")
    return phone


def wait_until_stored(phone, move=""):
    expect(phone.locator("#receipt")).to_contain_text(f"Stored: {move}")


def close_round(screen, number, rounds, phones):
    button(screen, "Close round").dblclick()
    for page in (screen, *phones):
        wait_for_status(page, "Finished" if number == rounds else f"Running: round {number + 1} ")


def file_at(screen, link):
    return download(screen, screen.get_by_role("link", name=link)).path().read_bytes()


def figure(page, selector):
    return float(page.locator(selector).first.inner_text().replace("−", "-"))


def check_phones(phones, rows):
    """Each phone shows its own last row."""
    for name, phone in phones.items():
        row = [row for row in rows if row["name"] == name][-1]
        assert figure(phone, "#last-payoff") == pytest.approx(float(row["payoff"]), abs=0.006)
        assert figure(phone, "#own-regret") == pytest.approx(float(row["regret"]), abs=0.006)
        other = "y" if row["player"] == "1" else "x"
        shown = row.get(f"{other}_label") or f"{float(row[other]):.3f}"
        expect(phone.locator("#last-other")).to_have_text(shown)


def test_a_class_against_the_learner_from_opening_to_deletion(new_page):
    screen = new_page(width=1280, height=720)
    link = open_class(screen, "/class?game=g2", 3)
    expect(screen.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    ada, bob = (join(new_page, link, name) for name in ("Ada", "<b>Bob</b>"))
    expect(screen.locator(".count")).to_have_text("2 joined")
    expect(screen.locator("#greeted li")).to_have_text(["<b>Bob</b>", "Ada"])
    button(screen, "Close round").click()
    expect(screen.locator("#notice")).to_contain_text("Nobody has moved")

    type_move(ada, "0.9", "1/4")
    wait_until_stored(ada, "0.250")
    for _ in range(2):
        bob.touchscreen.tap(*spot(bob, 0.7))
    wait_until_stored(bob)
    expect(screen.locator(".count")).to_have_text("2 of 2 have moved")
    close_round(screen, 1, 3, [ada, bob])
    expect(screen.locator("#notice")).to_be_empty()

    # Cy comes late and types the code, Bob skips a round, and Ada loses the network and reloads.
    cy = new_page(**PHONE)
    cy.goto("/class")
    box(cy, "Class code").press_sequentially(screen.locator(".class-code").inner_text().lower())
    box(cy, "Your name").press_sequentially("Cy\n")
    wait_for_status(cy, "Running: round 2")
    type_move(cy, "0")
    ada.context.set_offline(True)
    type_move(ada, "0.5")
    wait_for_status(ada, "Paused")
    expect(ada.locator("#receipt")).to_have_text("Sending your move…")
    ada.context.set_offline(False)
    ada.reload()
    wait_until_stored(ada, "0.500")
    wait_until_stored(cy)
    close_round(screen, 2, 3, [ada, bob, cy])

    for name in ("Class", "Go back to G2: rational game"):
        bob.get_by_role("link", name=name, exact=True).tap()
    expect(bob.locator("#receipt")).to_contain_text("You missed the last round")
    for phone, move in ((ada, "1"), (bob, "0.1")):
        type_move(phone, move)
        wait_until_stored(phone)
    assert not scrolls_sideways(ada)
    expect(box(ada, "Your move")).to_be_in_viewport(ratio=1)
    assert serious_faults(ada) == serious_faults(screen) == []
    close_round(screen, 3, 3, [ada, bob, cy])

    rows = read_rows(file_at(screen, "Download CSV"))
    assert [row["round"] + row["student"] for row in rows] == ["11", "12", "21", "23", "31", "32"]
    check_rows(rows, "g2")
    check_phones({"Ada": ada, "<b>Bob</b>": bob, "Cy": cy}, rows)
    assert 0 <= float(rows[-1]["value_lower"]) - figure(screen, "#secured-figures b") < 0.011
    regret = pytest.approx(float(rows[-1]["side_regret"]), abs=0.006)
    assert figure(screen, "#regret-figures b") == regret
    assert screen.evaluate("document.documentElement.scrollHeight") == 720
    assert b"&lt;b&gt;Bob" in file_at(screen, "Report")

    assert "Equilibrium" not in [trace.get("name") for trace in traces(screen, "all-x")]
    screen.get_by_role("switch", name="Equilibrium").click()
    expect(screen.locator("[data-chart=all-x] .legend")).to_contain_text("Equilibrium")

    screen.get_by_role("link", name="Classes").click()
    screen.get_by_role("link", name=re.compile("^G2")).click()
    button(screen, "Earlier round").click()
    screen.keyboard.press("ArrowLeft")
    expect(screen.get_by_role("heading", name="Round 1")).to_be_visible()
    assert 0 <= float(rows[0]["value_lower"]) - figure(screen, "#secured-figures b") < 0.011
    for name in ("Manage", "Delete…", "Delete the class"):
        button(screen, name).click()
    expect(button(screen, "Open a class")).to_be_visible()
    expect(screen.get_by_text("Your classes")).to_have_count(0)
    expect(ada.locator("#code-message")).to_contain_text("No class has the code")


def test_a_class_in_pairs_with_an_odd_one_out_and_simulated_students(new_page):
    screen = new_page()
    link = open_class(screen, "/class?game=rock-paper-scissors", 3, "In pairs, drawn each round")
    phones = {name: join(new_page, link, name) for name in ("Ada", "Bob", "Cy")}
    labels = ["Rock", "Paper", "Scissors"]
    for number in (1, 2, 3):
        if number == 3:
            button(screen, "Add simulated students").click()
            expect(screen.locator(".count")).to_have_text("20 of 23 have moved")
        for place, phone in enumerate(phones.values()):
            button(phone, labels[place * number % 3]).tap()
            wait_until_stored(phone, labels[place * number % 3])
        close_round(screen, number, 3, phones.values())
    rows = read_rows(file_at(screen, "Download CSV"))
    assert [row["round"] for row in rows if row["opponent"] == "learner"] == ["1", "2", "3"]
    assert sum(row["simulated"] == "1" for row in rows) == 20
    check_rows(rows, "rock-paper-scissors")
    check_phones(phones, rows)

    button(screen, "Manage").click()
    expect(screen.locator("#roster .simulated")).to_have_count(20)
    button(screen, "Remove: Bob").click()
    expect(phones["Bob"].get_by_text("has removed you")).to_be_visible()
    screen.get_by_role("switch", name="Hide names").click()
    expect(screen.locator(".projector")).not_to_contain_text("Ada")
    expect(phones["Ada"].locator("#student-name")).to_have_text("Ada · Student 1")


@pytest.mark.parametrize("web_workers", [1, 4])
def test_a_killed_server_loses_no_confirmed_move_and_no_screen_reloads(
    new_page, tmp_path, web_workers
):
    with Server(tmp_path, web_workers=web_workers, path_prefix="/lab/") as server:
        screen = new_page(allowed=OFFLINE)
        link = open_class(screen, f"{server.url}/lab/class", 2)
        ada, bob = (join(new_page, link, name) for name in ("Ada", "Bob"))
        loads = []
        for page in (screen, ada, bob):
            page.on("load", loads.append)
        type_move(ada, "0.25")
        wait_until_stored(ada)
        server.kill()
        type_move(bob, "0.75")
        wait_for_status(bob, "Paused")
        expect(bob.locator("#receipt")).to_have_text("Sending your move…")
        server.start()
        wait_until_stored(bob)
        expect(screen.locator(".count")).to_have_text("2 of 2 have moved")
        close_round(screen, 1, 2, [ada, bob])
        rows = read_rows(file_at(screen, "Download CSV"))
        assert [row["x"] for row in rows] == ["0.25", "0.75"]
        check_rows(rows, "g2")
        assert loads == []


def test_the_join_link_follows_the_address_that_the_lecturer_gives(page):
    link = open_class(page, "/class", 2)
    button(page, "Manage").click()
    box(page, "Address in the room").press_sequentially("http://lab.example\n")
    expect(page.locator(".short-address")).to_have_text("lab.example/class")
    page.keyboard.press("Escape")
    corrected = f"http://lab.example/class?{link.partition('?')[2]}"
    expect(page.get_by_role("link", name="Join link")).to_have_attribute("href", corrected)
