import re

from playwright.sync_api import expect

from engine.timeline import frame_rounds
from tests.support.pages import (
    LOST,
    box,
    button,
    finish,
    hold,
    pause,
    plot,
    readings,
    round_shown,
    slider,
    wait_for_round,
    wait_for_status,
)
from tests.support.questions import asks
from tests.support.server import Server

RUN = "/?game=g2&rounds=100000&seed=7"
ROUNDS = frame_rounds(100_000)


def test_step_the_keys_and_scrubbing(page):
    page.goto(RUN)
    index = pause(page)
    button(page, "Step").click()
    wait_for_round(page, ROUNDS[index + 1])
    seen = readings(page)
    page.keyboard.press("ArrowRight")
    wait_for_round(page, ROUNDS[index + 2])
    slider(page).fill("60")
    wait_for_round(page, ROUNDS[60])
    page.keyboard.press("ArrowLeft")
    wait_for_round(page, ROUNDS[59])
    page.wait_for_load_state("networkidle")

    requests = []
    page.on("request", lambda request: asks("frames")(request) and requests.append(request.url))
    slider(page).fill(str(index + 1))
    assert (readings(page), requests) == (seen, [])

    page.keyboard.press("Space")
    wait_for_status(page, "Running")
    page.keyboard.press("Space")
    wait_for_status(page, "Paused")
    box(page, "Seed").press("ArrowLeft")
    box(page, "Seed").press("Space")
    wait_for_status(page, "Paused")


def test_a_reload_keeps_the_position_and_an_opened_link_does_not(page):
    page.goto(RUN)
    pause(page)
    slider(page).fill("70")
    wait_for_round(page, ROUNDS[70])
    page.reload()
    wait_for_status(page, "Paused")
    wait_for_round(page, ROUNDS[70])
    box(page, "Speed").select_option("0.2")
    button(page, "Pause").click()
    page.reload()
    hold(page)
    assert round_shown(page) >= ROUNDS[70]
    finish(page)
    page.goto(RUN)
    assert pause(page) < 70


def test_run_longer_carries_on(page):
    page.goto("/?game=g2&rounds=100&seed=7")
    finish(page)
    box(page, "Speed").select_option("0.2")
    button(page, "Run longer").click()
    expect(box(page, "Rounds")).to_have_value("1,000")
    hold(page)
    assert round_shown(page) >= 100
    finish(page)
    assert round_shown(page) == 1000
    assert "rounds=1000&" in page.url


def test_zoom_survives_new_frames(page):
    page.goto(RUN)
    pause(page)
    area = plot(page, "bracket").bounding_box()
    page.mouse.move(area["x"] + 120, area["y"] + 30)
    page.mouse.down()
    page.mouse.move(area["x"] + 300, area["y"] + 130, steps=4)
    page.mouse.up()
    expect(button(page, "Reset zoom")).to_be_visible()
    ranges = "plot => [plot.layout.xaxis.range, plot.layout.yaxis.range]"
    zoomed = plot(page, "bracket").evaluate(ranges)
    button(page, "Pause").click()
    finish(page)
    assert plot(page, "bracket").evaluate(ranges) == zoomed
    button(page, "Reset zoom").click()
    assert plot(page, "bracket").evaluate(ranges)[0][1] > 5 > zoomed[0][1]


def test_pause_and_stop_leave_another_viewer_running(new_page):
    mine, theirs = new_page(), new_page(width=390)
    for page in (theirs, mine):
        page.goto("/?game=g2&rounds=10000000&seed=11")
        hold(page)
    button(mine, "Pause").click()
    wait_for_status(mine, "Paused")
    button(mine, "Stop").click()
    wait_for_status(mine, "Stopped")
    stopped = round_shown(mine)
    finish(theirs)
    assert round_shown(theirs) == 10_000_000
    assert round_shown(mine) == stopped


def test_slow_replies_still_bring_frames_one_request_at_a_time(page):
    page.add_init_script("""
        const quick = window.fetch;
        window.flying = window.most = 0;
        window.fetch = async (address, options) => {
            if (!options?.body?.includes('"question":"frames"')) return quick(address, options);
            most = Math.max(most, ++flying);
            await new Promise((resolve) => setTimeout(resolve, 450));
            return quick(address, options).finally(() => flying--);
        };""")
    page.goto("/?game=g2&rounds=6")
    wait_for_status(page, "Finished")
    assert page.evaluate("most") == 1


def test_replies_slower_than_the_time_limit_still_bring_frames(page):
    page.add_init_script("""
        const [quick, later] = [window.fetch, window.setTimeout];
        // The first deadlines pass 80 times as fast.
        window.setTimeout = (act, time, ...more) =>
            later(act, time >= 8000 && time < 64000 ? time / 80 : time, ...more);
        window.fetch = async (address, options) => {
            if (!options?.body?.includes('"question":"frames"')) return quick(address, options);
            await new Promise((resolve) => setTimeout(resolve, 300));
            return quick(address, options);
        };""")
    page.goto("/?game=g2&rounds=3")
    wait_for_status(page, "Finished")


def test_going_back_while_a_page_arrives_drops_that_page(page):
    page.goto("/runs")
    expect(page).to_have_title(re.compile("^Runs"))
    # Back is pressed just as Play's layout starts its run, and the page before is slow to return.
    page.evaluate("""() => {
        const {receive} = dash_clientside.lab;
        dash_clientside.lab.receive = (data, id) => {
            if (id !== "arrival" || data.name !== "Play") return receive(data, id);
            const late = () => { receive(data, id); window.opened = true; };
            addEventListener("popstate", late, {once: true});
            history.back();
        };
    }""")
    page.get_by_role("link", name="Play", exact=True).click()
    page.wait_for_function("window.opened")
    expect(page.locator("#runs-rows")).to_be_attached()
    assert page.url.endswith("/runs")
    assert page.evaluate("Lab.state.player") is None


def test_the_frames_kept_are_bounded(page):
    page.goto(RUN)
    hold(page)
    page.evaluate("Lab.state.player.frames.room = 150000")
    finish(page)
    assert 0 < page.evaluate("Lab.state.player.frames.size") <= 150_000


def test_pages_that_were_left_are_let_go(page):
    def nodes_after(visits):
        for _ in range(visits):
            visit = page.evaluate("Lab.go('/?game=g2&rounds=1'), Lab.state.visit.number")
            expect(page.locator(f"[data-visit='{visit}'] #typeset math")).to_be_visible()
        tools.send("HeapProfiler.collectGarbage")
        return tools.send("Memory.getDOMCounters")["nodes"]

    page.goto("/runs")
    expect(page).to_have_title(re.compile("^Runs"))
    tools = page.context.new_cdp_session(page)
    # A page has about 1,000 nodes.
    assert nodes_after(2) + 2000 > nodes_after(4)


def test_a_page_under_a_prefix_carries_on_through_a_restart(new_page, tmp_path):
    page = new_page(allowed=LOST)
    with Server(tmp_path, path_prefix="/lab") as server:
        page.goto(f"{server.url}/lab{RUN}")
        pause(page)
        expect(page.locator("[data-chart=payoff] .js-plotly-plot")).to_be_visible()
        expect(page.locator("#typeset math")).to_be_visible()
        outside = "each => each.name.startsWith('http') && !each.name.includes('/lab/')"
        assert page.evaluate(f"performance.getEntriesByType('resource').filter({outside})") == []
        server.kill()
        button(page, "Pause").click()
        wait_for_status(page, "Running: waiting for the server")
        server.start()
        finish(page)
        button(page, "Share").click()
        expect(box(page, "Link")).to_have_value(f"{server.url}/lab{RUN}&v=1")
