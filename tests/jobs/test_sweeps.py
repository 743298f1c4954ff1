"""A sweep in the queue."""

from dataclasses import replace

import pytest

from engine.inputs import InputError
from engine.jobs.housekeeping import drop_frames
from engine.jobs.tasks import Outcome
from engine.jobs.worker import compute
from engine.sweeps.cores import compute_sweep
from engine.sweeps.sweep import read_sweep
from tests.support.jobs import play
from tests.support.server import celery_worker
from tests.support.sweeps import exactly, played


def take_all(service):
    tasks = []
    while task := service.queue.take([each.name for each in tasks], capacity=9):
        tasks.append(task)
    return tasks


def test_points_go_to_several_workers_and_may_return_in_any_order(service):
    spec = played(length=5, seed="0-2")
    key = service.submit(spec, "a")
    while tasks := take_all(service):
        assert [task.point for task in tasks] == [0, 1, 2]
        for task in reversed(tasks):
            service.queue.settle(task, compute(replace(task, seconds=0)))
    assert (service.status(key).state, service.status(key).progress) == ("finished", 1)
    assert exactly(read_sweep(service, key)) == exactly(compute_sweep(spec, workers=1))


def test_a_sweep_takes_turns_with_other_visitors(service):
    service.submit(played(seed="0-99"), "a")
    first = service.take()
    key = service.submit(play(), "b")
    assert service.queue.take([first.name], capacity=2).key == key


def test_a_point_that_fails_or_kills_its_worker_costs_only_itself(service):
    key = service.submit(played(seed="0-2"), "a")
    service.queue.settle(service.take(), Outcome("failed", "Too slow."))
    service.queue.settle(service.take(), Outcome("lost"))
    for _ in range(4):
        service.queue.settle(service.take(), Outcome("crashed", "exit code -9"))
    service.drain()
    errors = [row["error"] for row in read_sweep(service, key).rows]
    assert errors == ["Too slow.", "Its worker died 4 times (exit code -9).", None]
    assert service.status(key).state == "finished"


def test_a_sweep_stops_resumes_and_comes_back_after_it_was_dropped(service):
    spec = played(seed="0-2")
    key = service.submit(spec, "a", listed=False)
    service.watch(key, "tab")
    first, second, _ = (replace(task, seconds=60) for task in take_all(service))
    service.queue.settle(first, compute(first))
    service.queue.settle(first, compute(first))
    service.release(key, "tab")
    assert (service.take(), service.status(key).frames) == (None, 1)
    service.age(key, 1000)
    assert drop_frames(service.database, 0) == 1
    service.queue.settle(second, compute(second))
    assert service.status(key).frames == 0
    service.watch(key, "tab")
    service.drain()
    assert exactly(read_sweep(service, key)) == exactly(compute_sweep(spec, workers=1))


def test_a_servers_limits_count_the_whole_sweep(open_service):
    service = open_service(max_rounds=1000, max_mesh=100)
    service.submit(played(rounds="100,400", seed="0-1"), "a")
    with pytest.raises(InputError, match="1,000 rounds"):
        service.submit(played(rounds="100,401", seed="0-1"), "a")
    with pytest.raises(InputError, match="100 nodes"):
        service.submit(played(mesh="10,101"), "a")


def test_celery_workers_give_the_same_rows(open_service, redis_server, tmp_path):
    service, spec = open_service(broker_url=redis_server.url), played(a="0,2", seed="0-2")
    service.start()
    key = service.submit(spec, "a")
    with celery_worker(redis_server, tmp_path, workers=2) as worker:
        worker.wait_for(lambda: service.status(key).state == "finished")
    assert exactly(read_sweep(service, key)) == exactly(compute_sweep(spec, workers=1))
