"""A class as its browsers see it, with two apps on one folder as two web workers."""

import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest

from components.server.context import service
from engine.challenge.match import Match
from engine.classroom import codes, lecturer, store, students
from engine.jobs.housekeeping import tidy
from tests.support.classes import check_rows, read_rows
from tests.support.processes import wait_until
from tests.support.questions import ADDRESS, ask, call

SERIALS = count(1)


class Browser:
    """Keeps one cookie, and asks the two workers in turn."""

    def __init__(self, workers, code=""):
        self.clients, self.code = [server.test_client() for server in workers], code
        name, _, value = self.clients[0].get("/").headers["Set-Cookie"].split(";")[0].partition("=")
        self.clients[1].set_cookie(name, value)

    def ask(self, name, /, **question):
        self.clients.reverse()
        reply = ask(self.clients[0], name, question)
        return reply["problem"]["message"] if "problem" in reply else reply["answer"]

    def open(self, opening=None, **chosen):
        choice = {"game": "g2", "side": "1", "rounds": "5", "learner": "entropy"} | chosen
        self.code = self.ask("open-class", choice=choice, opening=opening or secrets.token_hex(4))
        return self

    def join(self, name, code=None):
        return self.ask("join-class", code=code or self.code, name=name)

    def move(self, number, move, serial=None):
        sent = {"round": number, "serial": serial or next(SERIALS), "move": move}
        return self.ask("student", code=self.code, sent=sent)

    def look(self):
        return self.ask("student", code=self.code)

    def command(self, command, value=1):
        return self.ask("class-command", code=self.code, command=command, value=value)

    def screen(self, **more):
        """Return all that the projector is sent, as text."""
        question = call("projector", {"code": self.code} | more)
        return self.clients[0].post(ADDRESS, json=question).text

    def download(self, ending="moves.csv"):
        return self.clients[0].get(f"/api/classes/{self.code}/{ending}")

    def rows(self):
        return read_rows(self.download().data)


@pytest.fixture
def room(workers):
    def opened(*names, **chosen):
        host = Browser(workers).open(**chosen)
        phones = [Browser(workers, host.code) for _ in names]
        for phone, name in zip(phones, names, strict=True):
            assert phone.join(name) == host.code
        return host, *phones

    return opened


@pytest.fixture
def database(workers):
    with workers[0].app_context():
        return service().database


@pytest.mark.parametrize("game", ["g2", "rock-paper-scissors"])
@pytest.mark.parametrize("way", [{"side": "1"}, {"side": "2"}, {"pairs": "1"}])
def test_every_figure_follows_from_the_csv_though_people_come_late_and_skip(
    room, workers, game, way
):
    host, *phones = room("A", "B", "C", "D", game=game, **way)
    rng, made = np.random.default_rng(0), 0
    for number in range(1, 6):
        if number == 3:
            phones.append(Browser(workers, host.code))
            phones[-1].join("Late")
            host.command("simulate", 2)
        for phone in [phones[0], *(each for each in phones[1:] if rng.random() < 0.7)]:
            made += bool(phone.move(number, [rng.random() * (1 if game == "g2" else 2)])["stored"])
        assert host.command("close", number) is None
    rows = host.rows()
    assert [sum(row["simulated"] == mark for row in rows) for mark in "01"] == [made, 6]
    check_rows(rows, game)
    assert phones[0].look()["texts"]["match-status"] == "Finished"
    assert "over" in Browser(workers, host.code).join("Too late")


def test_a_move_counts_once_and_the_latest_stands(room):
    host, ada = room("Ada")
    ada.move(1, "0.1", serial=10)
    ada.move(1, "0.2", serial=20)
    assert ada.move(1, "0.1", serial=10)["stored"] == [0.2]
    assert "has not begun" in ada.move(2, "0.3", serial=30)
    assert [host.command("close", 1) for _ in range(2)] == [None, None]
    assert ada.move(1, "0.2", serial=20)["stored"] is None
    assert ada.move(2, "0.2", serial=20)["stored"] is None
    assert ada.move(1, "0.9", serial=40).startswith("Round 1 closed before that move arrived")
    assert host.command("close", 2) == "Nobody has moved in round 2 yet."
    assert [(row["round"], row["x"]) for row in host.rows()] == [("1", "0.2")]


def test_a_move_that_races_the_close_is_either_counted_or_refused(room):
    host, first, *phones = room(*"ABCDEFGHIJKLM")
    first.move(1, "0.5")
    acts = [lambda phone=phone: phone.move(1, "0.25") for phone in phones]
    acts.insert(6, lambda: host.command("close", 1))
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda act: act(), acts))
    wait_until(lambda: first.look()["round"] == 2)
    assert len(host.rows()) == 1 + sum(isinstance(answer, dict) for answer in answers)


def test_nobody_sees_a_move_or_the_learners_action_before_the_close(room, database):
    host, ada, bob = room("Ada", "Bob", pairs="1")
    ada.move(1, "0.5")
    host.command("close", 1)
    before = json.dumps([bob.look(), host.rows()])
    ada.move(2, "0.123456")
    assert json.dumps([bob.look(), host.rows()]) == before
    header = store.header_of(database, host.code)
    told = host.screen(roster=True) + before + host.download("report.html").text[-200_000:]
    assert "123456" not in told
    assert header.seed not in told
    assert store.load_match(database, header).note(2, 1).split()[-1] not in told


def test_only_the_lecturers_browser_controls_the_class(room, workers):
    host, ada = room("Ada")
    ada.move(1, "0.5")
    for other in (ada, Browser(workers, host.code)):
        for command in ("close", "remove", "reveal", "delete"):
            assert other.command(command) == store.GONE
        assert other.ask("projector", code=host.code) == {"gone": True}
        assert other.download().status_code == 400
    assert other.move(1, "0.9") == {"gone": True}
    assert ada.look()["stored"] == [0.5]


def test_a_browser_without_a_cookie_is_told_so(room, workers):
    (host,) = room()
    reply = ask(workers[0].test_client(), "join-class", {"code": host.code, "name": "Ada"})
    assert "needs a cookie" in reply["problem"]["message"]


def test_a_removed_student_is_out_until_readmitted_and_the_door_can_be_shut(room, workers):
    host, ada, rude = room("Ada", "Rude")
    for phone in (ada, rude):
        phone.move(1, "0.5")
    host.command("remove", 2)
    host.command("lock")
    host.command("close", 1)
    rude.join("Polite")
    assert rude.move(2, "0.5") == {"gone": True}
    assert "no more students" in Browser(workers, host.code).join("Rude again")
    assert "Rude" not in host.screen()
    assert [row["name"] for row in host.rows()] == ["Ada"]
    host.command("readmit", 2)
    assert rude.move(2, "0.5")["stored"] == [0.5]


def test_names_stay_text_and_can_be_hidden(room):
    name = "=<img src=x>Zoë"
    host, first, second = room(name, f" {name}\u202e", pairs="1")
    for phone in (first, second):
        phone.move(1, "0.5")
    host.command("close", 1)
    assert first.look()["texts"]["last-who"] == f"{name} (2)"
    assert [row["name"] for row in host.rows()] == [f"'{name}", f"'{name} (2)"]
    report = host.download("report.html").text
    assert "=&lt;img src=x&gt;Zoë" in report
    assert "<img src=x>" not in report
    host.command("hide")
    assert first.look()["texts"]["last-who"] == "Student 2"
    assert "img src=x" not in host.screen(roster=True) + host.download("report.html").text


@pytest.mark.parametrize(("name", "reason"), [(" \u200b", "Give a name"), ("x" * 31, "at most 30")])
def test_a_name_that_cannot_be_shown_is_refused(room, workers, name, reason):
    assert reason in Browser(workers, room()[0].code).join(name)


def test_the_equilibrium_is_sent_only_once_it_is_revealed(room):
    host, ada = room("Ada")
    ada.move(1, "0.5")
    host.command("close", 1)
    assert '"name":"Equilibrium"' not in host.screen()
    host.command("reveal")
    wait_until(lambda: '"name":"Equilibrium"' in host.screen())


def test_the_timer_closes_rounds_and_stops_in_an_empty_room(room, database):
    def run_out():
        with database.transaction() as written:
            query = "UPDATE matches SET deadline = deadline - 601 WHERE code = ?"
            written.execute(query, (host.code,))

    host, ada, bob = room("Ada", "Bob", seconds="600")
    assert ada.move(1, "0.5")["seconds"] == ""
    host.command("timer")
    run_out()
    assert "closed before" in bob.move(1, "0.5")
    news = ada.look()
    assert (news["round"], bool(news["seconds"])) == (2, True)
    run_out()
    news = bob.move(2, "0.5")
    assert (news["round"], news["seconds"], news["stored"]) == (2, "", [0.5])


def test_a_round_whose_scoring_died_is_scored_by_whoever_looks_next(room, database, monkeypatch):
    host, ada = room("Ada")
    ada.move(1, "0.5")
    owner = store.header_of(database, host.code).owner
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            lecturer.OwnClass(database, host.code, owner).close_round(1)
    assert ada.look()["texts"]["last-own"] == "0.500"


def test_a_class_can_end_early_and_go_on(room):
    host, ada = room("Ada")
    ada.move(1, "0.5")
    host.command("close", 1)
    host.command("rounds", 0)
    assert ada.look()["progress"] == 1
    assert "closed before" in ada.move(2, "0.5")
    host.command("rounds", 6)
    assert ada.move(2, "0.5")["texts"]["match-status"] == "Running: round 2 of 6"


def test_wrong_codes_are_limited_without_touching_the_class(room, workers, monkeypatch):
    monkeypatch.setattr(codes, "time", type("Clock", (), {"time": staticmethod(lambda: 4e9)}))
    monkeypatch.setattr(codes, "MOST_FROM_ADDRESS", 30)
    host, ada = room("Ada")
    guesser = Browser(workers, host.code)
    answers = [guesser.join("G", "BBBB BBBB") for _ in range(50)]
    assert sum("No class has" in answer for answer in answers) == codes.MOST_FROM_BROWSER
    assert "Too many" in guesser.join("G")
    typed = f" {host.code[:4].lower()}-{host.code[4:]} "
    assert Browser(workers).join("Neighbour", typed) == host.code
    answers = [Browser(workers).join("G", "BBBB BBBB") for _ in range(12)]
    assert sum("No class has" in answer for answer in answers) == 10
    assert ada.move(1, "0.5")["stored"] == [0.5]


def test_limits_are_refused_with_the_limit(room, workers, monkeypatch):
    monkeypatch.setattr(students, "MOST_STUDENTS", 2)
    monkeypatch.setattr(lecturer, "MOST_CLASSES", 2)
    host, *_ = room("A", "B")
    assert "takes 2 students" in Browser(workers, host.code).join("C")
    assert host.open("twice").code == host.open("twice").code
    assert "keep 2 classes" in host.open().code
    assert "between 1 and 200" in host.open(rounds="201").code
    assert "3 to 3,600 seconds" in host.open(seconds="1").code


def test_a_class_goes_whole_when_it_is_deleted_or_old(room, workers, database):
    (deleted, ada), (old, _), (kept, _) = (room("Ada", game="townsend") for _ in range(3))
    deleted.command("delete")
    with database.transaction() as written:
        for host, days in ((old, store.CLASS_DAYS + 1), (kept, store.CLASS_DAYS - 1)):
            query = "UPDATE matches SET used = ? WHERE code = ?"
            written.execute(query, (time.time() - days * store.DAY, host.code))
    with workers[0].app_context():
        tidy(database, service().settings)
    assert ada.look() == {"gone": True}
    assert [len(students.roster(database, host.code)) for host in (deleted, old, kept)] == [0, 0, 1]
    kept.command("delete")
    assert not database.rows("SELECT 1 FROM match_games WHERE game LIKE '%Townsend%'")
