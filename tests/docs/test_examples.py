"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support import tutorial
from tests.support.pages import PATIENCE_MS, box, button, finish, readings
from tests.support.server import ROOT, Server

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
EXTENDING = ROOT / "docs" / "extending.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def python(*arguments, folder):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def commands(page):
    lines = "".join(blocks(page, "sh"))
    return re.findall("^regretlab (?:play|solve|score|sweep|compare).*", lines, re.M)


def regretlab(command, folder):
    return python("-m", *shlex.split(command, comments=True), folder=folder)


SCRIPTED = [page for page in PAGES if page != EXTENDING and blocks(page, "python")]
COMMANDS = {line for page in PAGES if page != TUTORIAL for line in commands(page)}


@pytest.mark.parametrize("page", SCRIPTED, ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path):
    script = "\n".join([*blocks(page, "python"), "print('the end')"])
    (tmp_path / "example.py").write_text(script, "utf-8")
    assert python("example.py", folder=tmp_path).endswith("the end\n")


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_commands_run(command, tmp_path):
    assert regretlab(command, tmp_path)


def test_the_tutorial_works_as_written_and_its_numbers_are_true(browser, tmp_path):
    text = TUTORIAL.read_text("utf-8")
    for typed in (tutorial.PAYOFF, tutorial.TITLE, tutorial.REACH, tutorial.GUESS):
        assert f"`{typed}`" in text
    with Server(tmp_path) as server, browser.new_page(base_url=server.url) as page:
        page.set_default_timeout(PATIENCE_MS)
        tutorial.open_dashboard(page)
        tutorial.play_own_game(page)
        lower, upper = re.findall(r"0\.\d+", bracket := readings(page)[-1].splitlines()[0])[:2]
        assert 0.40 < float(lower) < float(upper) < 0.41
        tutorial.show_reference(page)
        shown = " ".join(readings(page)) + tutorial.check_guess(page).inner_text()
        for number in ("0.1343", "0.8657", "45.2%", "0.405612", "0.313"):
            assert number in text
            assert number in shown
        page.keyboard.press("Escape")

        button(page, "Share").click()
        expect(box(page, "Link")).to_have_value(re.compile("custom="))
        link = box(page, "Link").input_value()
        page.keyboard.press("Escape")
        with page.expect_download() as download:
            button(page, "Download game").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
        expect(page.get_by_role("link", name="Sweep a")).to_be_visible()
        with browser.new_page() as other:
            other.goto(link)
            finish(other)
            assert readings(other)[-1].startswith(bracket)

    played, solved, scored = (regretlab(command, tmp_path) for command in commands(TUTORIAL))
    assert f"between {lower} and {upper}, proved" in played
    assert "45.2% at 0.1343" in solved
    assert "secures at least 0.313" in scored


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    text = page.read_text("utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    for path in re.findall(r'<img src="([^"]*)"', text):
        assert (page.parent / path).exists(), path
    if page != EXTENDING:
        for path in re.findall(r"`((?:engine|components|assets|tests|benchmarks)/[\w/.]+)`", text):
            assert (ROOT / path).exists(), path


@pytest.fixture
def extended(tmp_path):
    """Apply the manual's examples to a copy of the source in `tmp_path`."""
    for name in ("engine", "components", "regretlab", "assets"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    steps = r"^`(engine/\S+|components/\S+|app\.py)`$|^```(\w+)\n(.*?)^```"
    for name, language, text in re.findall(steps, EXTENDING.read_text("utf-8"), re.S | re.M):
        if name:
            path = tmp_path / name
        elif language == "diff":
            lines = text.splitlines(keepends=True)
            before = "".join(line[1:] for line in lines if line[0] == " ")
            source = path.read_text("utf-8")
            assert source.count(before) == 1
            path.write_text(source.replace(before, "".join(line[1:] for line in lines)), "utf-8")
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")


def test_the_dashboard_can_be_extended_as_the_manual_says(extended, browser, tmp_path):
    (tmp_path / "data").mkdir()
    app = tmp_path / "app.py"
    app.write_text(app.read_text("utf-8").replace("PAGES = (", "PAGES = (NUMBERS, "), "utf-8")
    with Server(tmp_path / "data", cwd=tmp_path) as server, browser.new_page() as page:
        page.goto(f"{server.url}/?game=g2&rounds=3")
        expect(page.locator("[data-chart=earned]")).to_contain_text("The average payoff is")
        page.get_by_role("link", name="Numbers").click()
        # Dash's own input box puts its caret back late, so very fast keys can land out of order.
        (number := box(page, "Number")).fill("many")
        number.press("Enter")
        expect(number).to_have_accessible_description(re.compile("many"))
        number.fill("1/4")
        number.press("Enter")
        expect(page.get_by_text("That is 0.25.")).to_be_visible()
        expect(number).to_have_accessible_description("")


@pytest.mark.slow
def test_the_engine_can_be_extended_as_the_manual_says(extended, tmp_path):
    diamond = {"kind": "diamond", "radius": 2}
    game = {"payoff": "distance(x, y)", "domain_x": diamond, "domain_y": diamond}
    (tmp_path / "diamond.json").write_text(json.dumps(game))
    for arguments, value in [
        ("seesaw --learner sinh --learner-y curious", 0),
        ("diamond.json --learner-y gp", 2),
    ]:
        command = f"-m regretlab play {arguments} --rounds 20000 --json"
        result = json.loads(python(*command.split(), folder=tmp_path))
        assert result["value_lower"] <= value <= result["value_upper"]
        assert result["gap"] < 0.03 * result["range"]
    painting = (
        "from engine.notebook import *; from engine.pictures import Pictures\n"
        "game = load('diamond.json'); x = play(game, 100).x\n"
        "pictures = Pictures(game.domain_x, x.points[:x.base], x.weights)\n"
        "density, areas = pictures.kde(x.mixture, 100)[0], pictures.panels[0].areas\n"
        "import numpy; print(numpy.nansum(density * areas))"
    )
    assert float(python("-c", painting, folder=tmp_path)) == pytest.approx(1)
