import sys
from queue import SimpleQueue

import pytest

from engine.games.catalogue import find_game
from engine.jobs import process
from engine.jobs.local import LocalExecutor
from engine.runs.spec import CompareSpec, PlaySpec, SolveSpec
from tests.support import faulty_worker as faulty
from tests.support.jobs import ENDLESS, ended, play, stored, undisturbed
from tests.support.processes import wait_until


@pytest.fixture
def faulty_workers(monkeypatch):
    monkeypatch.setattr(process, "COMMAND", [sys.executable, faulty.__file__])


def test_every_kind_of_run_finishes_beside_an_endless_one(service):
    service.start()
    endless = service.submit(play(rounds=ENDLESS), "a")
    compare = CompareSpec(scenario="alternating", rounds=50, repetitions=5)
    for spec in (play(game="g3"), SolveSpec(game=find_game("g2")), compare):
        key = service.submit(spec, "b")
        assert ended(service, key).state == "finished"
        assert stored(service, key) == undisturbed(spec)
    assert service.status(endless).state == "running"


@pytest.mark.slow
def test_a_bad_payoff_fails_with_its_own_message(service):
    service.start()
    key = service.submit(PlaySpec(game=find_game("g2").edited(payoff="sinn(x)")), "a")
    assert "sinn" in ended(service, key).error
    assert ended(service, service.submit(play(), "a")).state == "finished"


@pytest.mark.parametrize(
    ("seed", "limits", "message"),
    [
        (faulty.DIES, {}, "its worker died 4 times in a row (exit code 70)"),
        (faulty.HANGS, {"max_slice_seconds": 2}, "limit of 2 s"),
        (faulty.HOGS, {"max_slice_mb": 700}, "limit of 700 MB"),
        (faulty.RAISES, {}, "An internal error (KeyError)"),
    ],
)
@pytest.mark.slow
def test_a_bad_run_says_why_and_the_queue_goes_on(
    open_service, faulty_workers, seed, limits, message
):
    service = open_service(**limits)
    bad, good = service.submit(play(seed), "a"), service.submit(play(faulty.PRINTS), "b")
    service.start()
    assert message in ended(service, bad).error
    assert ended(service, good).state == "finished"


@pytest.mark.slow
def test_compiling_does_not_count_against_the_time_limit(open_service, faulty_workers):
    service = open_service(max_slice_seconds=faulty.COMPILE_SECONDS - 1)
    service.start()
    assert ended(service, service.submit(play(faulty.COMPILES), "a")).state == "finished"


@pytest.mark.slow
def test_a_game_goes_back_to_the_process_that_holds_its_table(service, monkeypatch):
    used, outcomes = [], SimpleQueue()
    run = process.WorkerProcess.run
    monkeypatch.setattr(process.WorkerProcess, "run", lambda *a: used.append(a[0]) or run(*a))
    executor = LocalExecutor(2, lambda *reply: outcomes.put(reply))
    try:
        wait_until(lambda: executor.capacity() == 2)
        for seed, game in enumerate(["g2", "g1", "g1", "g2"]):
            service.submit(play(seed, rounds=1, game=game), "a")
            executor.submit(service.take())
            service.queue.settle(*outcomes.get())
    finally:
        executor.close()
    assert used[0] is used[3] is not used[1] is used[2]


@pytest.mark.slow
def test_another_process_takes_over_and_health_follows(open_service):
    first, second = open_service(), open_service()
    assert first.health() == {"store": True, "coordinator": False}
    first.start()
    wait_until(lambda: second.health()["coordinator"])
    second.start()
    first.stop()
    assert ended(first, first.submit(play(), "a")).state == "finished"
    second.stop()
    assert not first.health()["coordinator"]
