import hashlib

import pytest
from playwright.sync_api import expect

from engine.games.files import GameFile
from engine.runs.links import write_link
from engine.runs.spec import PlaySpec
from tests.support.moves import spot, type_move
from tests.support.pages import (
    box,
    button,
    heading,
    plot,
    scrolls_sideways,
    serious_faults,
    traces,
    wait_for_status,
)
from tests.support.questions import asks
from tests.support.server import Server


def wait_for_turn(page, number):
    wait_for_status(page, f"Running: round {number} of")


def record(page, rounds):
    """Return each round's number, move, reply, payoff and regret, as text."""
    expect(page.locator("#record tr")).to_have_count(rounds)
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent)).reverse()"
    return page.locator("#record tr").evaluate_all(cells)


def numbers(text):
    return [float(part) for part in text.strip("()").replace("−", "-").split(",")]


def tile(page, name):
    return page.locator(f"#{name}")


def test_always_picking_a_half_in_g2_averages_under_one(page):
    page.goto("/challenge")
    wait_for_turn(page, 1)
    type_move(page, "0.5")
    for _ in range(29):
        page.keyboard.press("Enter")
    wait_for_status(page, "Finished")
    rounds = record(page, 30)
    assert [row[:2] for row in rounds] == [[str(t), "0.500"] for t in range(1, 31)]
    replies = [float(row[2]) for row in rounds]
    average = sum(1.5 * (1 + y) * (1 - y / 2) / (1 + y / 2) ** 2 for y in replies) / 30
    assert float(tile(page, "average").inner_text()) == pytest.approx(average, abs=0.006)
    assert average < 1.0
    expect(tile(page, "value")).to_have_text("1.27")
    expect(page.locator("#debrief")).to_contain_text("You never strayed far from 0.50")
    expect(tile(page, "own-regret-note")).to_have_text("proved")
    assert traces(page, "handed-y")[1]["x"] == pytest.approx(replies, abs=0.001)
    assert [len(trace["y"]) for trace in traces(page, "regrets")] == [30, 30]
    assert serious_faults(page) == []

    button(page, "Play again").click()
    wait_for_turn(page, 1)
    expect(page.locator("#debrief")).to_be_hidden()
    page.get_by_text("How do I know").click()
    seal = page.locator("#proof code").inner_text()
    page.get_by_role("application").focus()
    for key in ("ArrowLeft", "ArrowLeft", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    wait_for_turn(page, 2)
    assert record(page, 1)[0][1] == "0.410"
    note = page.locator("#proof code").last.inner_text()
    assert hashlib.sha256(note.encode()).hexdigest() == seal


def test_hide_and_seek_by_tapping_on_a_phone(new_page):
    page = new_page(width=390, height=844, has_touch=True, is_mobile=True, color_scheme="dark")
    page.goto("/challenge?game=g3&rounds=12")
    wait_for_turn(page, 1)
    expect(page.get_by_role("application")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*spot(page, 0.9, 0.9))
    expect(page.locator("#move-message")).to_contain_text("outside your domain")
    points = [(0.45, 0.9), *[(0.08 * t, 0.2) for t in range(1, 12)]]
    for place in [spot(page, *point) for point in points]:
        page.touchscreen.tap(*place)
    wait_for_status(page, "Finished")
    for row, point in zip(record(page, 12), [(0.4, 0.9), *points[1:]], strict=True):
        assert numbers(row[1]) == pytest.approx(point, abs=0.02)
    expect(page.get_by_role("heading", name="What you should have played")).to_be_attached()
    assert traces(page, "handed-y")[0]["type"] == "heatmap"
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []
    # The button is far below the domain.
    button(page, "New match").tap()
    wait_for_turn(page, 1)
    expect(page.get_by_role("application")).to_be_in_viewport(ratio=1)


def test_player_two_in_a_game_from_a_link(page):
    page.goto("/challenge?game=cube")
    expect(page.get_by_role("alert")).to_contain_text("three dimensions")
    wide, narrow = ({"kind": "box", "bounds": [[0, end]]} for end in (2, 1))
    game = GameFile(title="<b>=Mine</b>", payoff="(x-y)^2", domain_x=wide, domain_y=narrow)
    box(page, "Link to your own game").fill(f"/?{write_link(PlaySpec(game=game))}")
    box(page, "Rounds").fill("999")
    button(page, "New match").click()
    expect(page.locator("#rounds-message")).to_contain_text("between 1 and 200")
    box(page, "Rounds").fill("10")
    box(page, "You are").select_option("2")
    expect(heading(page)).to_have_text("<b>=Mine</b>")
    expect(tile(page, "value")).to_have_text("1.00")
    for _ in range(10):
        page.mouse.click(*spot(page, -0.02))
    wait_for_status(page, "Finished")
    rounds = record(page, 10)
    for _, move, reply, payoff, _ in rounds:
        assert (move, float(payoff)) == ("0.000", pytest.approx(float(reply) ** 2, abs=0.01))
    expect(page.locator("#debrief")).to_contain_text("The learner wins")
    expect(plot(page, "handed-x")).to_be_attached()
    page.reload()
    wait_for_status(page, "Finished")
    assert record(page, 10) == rounds
    page.get_by_text("Invite the class").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    box(page, "Game").select_option("g2")
    wait_for_turn(page, 1)
    expect(page.locator("#match-formula math")).to_be_visible()
    page.go_back()
    wait_for_status(page, "Finished")


def test_no_move_is_lost_or_doubled_by_a_lost_answer_a_reload_or_a_restart(new_page, tmp_path):
    with Server(tmp_path, web_workers=2, path_prefix="/lab/") as server:
        page = new_page(allowed=("ERR_",))
        page.goto(f"{server.url}/lab/challenge")
        wait_for_turn(page, 1)

        def lose_answer(route):
            if not asks("turn")(route.request):
                return route.continue_()
            route.fetch()
            return route.abort()

        page.route("**/_dash-update-component*", lose_answer)
        type_move(page, "0.1", "0.2")
        wait_for_status(page, "Paused")
        page.reload()
        wait_for_status(page, "Paused")
        page.unroute_all(behavior="wait")
        wait_for_turn(page, 3)
        before = record(page, 2)
        server.kill()
        type_move(page, "0.3", "0.4")
        wait_for_status(page, "Paused")
        server.start()
        wait_for_turn(page, 5)
        assert record(page, 4)[:2] == before
        assert [row[1] for row in record(page, 4)] == ["0.100", "0.200", "0.300", "0.400"]


def test_a_match_that_the_server_has_forgotten_gives_way_to_a_new_one(page):
    page.goto("/challenge?game=blotto")
    wait_for_turn(page, 1)
    page.mouse.click(*spot(page, 0.5, 1 / 3))
    wait_for_turn(page, 2)
    assert numbers(record(page, 1)[0][1]) == pytest.approx([1 / 3] * 3, abs=0.01)
    box(page, "Learner").select_option("gp")
    expect(page.locator("#learner-message")).not_to_be_empty()
    expect(box(page, "Learner")).to_have_value("entropy")
    page.context.clear_cookies()
    page.reload()
    expect(page.locator("#move-message")).to_contain_text("no longer has this match")
    wait_for_turn(page, 1)


def test_a_match_outlasts_another_page_game_side_tab_and_a_reload(page):
    def go_to(name):
        page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()

    page.goto("/challenge?game=squared-distance&rounds=7")
    wait_for_turn(page, 1)
    type_move(page, "0.1", "0.9")
    rounds, seals = record(page, 2), page.locator("#proof code").all_text_contents()
    assert len(seals) == 5
    go_to("Learn")
    expect(page.locator("#arena")).to_have_count(0)
    go_to("Challenge")
    wait_for_status(page, "Running: round 3 of 7")
    for field, away, back in (("You are", "2", "1"), ("Learner", "greedy", "entropy")):
        box(page, field).select_option(away)
        wait_for_turn(page, 1)
        expect(box(page, field)).to_be_focused()
        box(page, field).select_option(back)
        wait_for_turn(page, 3)
    page.reload()
    assert record(page, 2) == rounds
    assert page.locator("#proof code").all_text_contents() == seals

    other = page.context.new_page()
    other.goto("/challenge?game=g2")
    wait_for_turn(other, 1)
    box(other, "Game").select_option("squared-distance")
    wait_for_status(other, "Running: round 3 of 7")
    button(other, "New match").dblclick()
    wait_for_status(other, "Running: round 1 of 7")


def test_the_keyboard_alone_plays_in_a_room_and_never_gets_trapped(page):
    page.goto("/challenge?game=g3-hole")
    wait_for_turn(page, 1)
    page.get_by_role("application").focus()
    page.keyboard.press("Enter")
    wait_for_turn(page, 2)
    for number, key in enumerate(("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"), 3):
        for _ in range(21):
            page.keyboard.press(key)
        page.keyboard.press("Enter")
        wait_for_turn(page, number)
    page.keyboard.press("Tab")
    expect(box(page, "Your move")).to_be_focused()
    page.keyboard.type("(0.1, 1/88")
    for key in ("Backspace", ")", "Enter"):
        page.keyboard.press(key)
    assert numbers(record(page, 6)[-1][1]) == pytest.approx([0.1, 0.125], abs=0.006)
    page.keyboard.press("Tab")
    expect(button(page, "Play it")).to_be_focused()


def test_a_matrix_game_is_played_by_its_labels_against_any_learner(new_page):
    page = new_page(width=390, height=844, has_touch=True, is_mobile=True)
    page.goto("/challenge?game=rock-paper-scissors&rounds=4&learner=fictitious-play")
    wait_for_turn(page, 1)
    for _ in range(3):
        button(page, "Rock").tap()
    type_move(page, "lizard")
    expect(page.locator("#move-message")).to_contain_text("Rock, Paper, Scissors")
    type_move(page, "scissors")
    assert [row[1:4] for row in record(page, 4)[1:]] == [
        *[["Rock", "Paper", "−1.00"]] * 2,
        ["Scissors", "Paper", "1.00"],
    ]
    assert not scrolls_sideways(page)
    assert serious_faults(page) == []
