from collections import Counter
from dataclasses import replace

from engine.jobs import queue
from engine.jobs.tasks import Outcome
from engine.jobs.worker import compute
from tests.support.jobs import ENDLESS, play, stored, undisturbed

MORE = Outcome("done", checkpoint=b"more")


def turns(service, count):
    tasks = []
    for _ in range(count):
        tasks.append(service.take())
        service.queue.settle(tasks[-1], MORE)
    return tasks


def test_equal_specs_share_one_run(service):
    keys = {service.submit(play(), f"student {number}") for number in range(100)}
    assert len(keys) == 1
    assert service.queue.take(keys, capacity=2) is None


def test_a_run_in_many_slices_is_stored_bit_for_bit(service):
    spec = play(rounds=300)
    key, slices = service.submit(spec, "a"), 0
    while task := service.take():
        service.queue.settle(task, compute(replace(task, seconds=0)))
        slices += 1
    assert slices > 10
    assert stored(service, key) == undisturbed(spec)
    assert service.numbers(key, 12) == [numbers for numbers, _ in undisturbed(spec)[:12]]
    assert service.spec(key) == spec
    assert service.status(key).progress == 1


def test_a_slice_delivered_twice_counts_once(service):
    key = service.submit(play(), "a")
    task = service.take()
    outcome = compute(replace(task, seconds=0))
    for late in (outcome, outcome, Outcome("failed", "late")):
        service.queue.settle(task, late)
    service.drain()
    assert stored(service, key) == undisturbed(play())


def test_visitors_take_turns_however_many_runs_they_have(service):
    many = [service.submit(play(seed, ENDLESS), "greedy") for seed in range(10)]
    one = service.submit(play(99), "modest")
    served = Counter(task.key for task in turns(service, 40))
    assert served[one] == 20
    assert {served[key] for key in many} == {2}


def test_a_new_run_goes_first_and_comes_back_early(service):
    old = [service.submit(play(seed), "a") for seed in range(2)]
    turns(service, 4)
    own, newcomer = service.submit(play(5), "a"), service.submit(play(6), "b")
    tasks = turns(service, 4)
    assert [task.key for task in tasks] == [newcomer, own, newcomer, old[0]]
    assert tasks[0].seconds == queue.SHORTEST_SLICE < tasks[2].seconds


def test_slices_shorten_as_runs_pile_up(service):
    service.submit(play(), "a")
    assert turns(service, 2)[-1].seconds == queue.LONGEST_SLICE
    for seed in range(1, 20):
        service.submit(play(seed), "a")
    assert turns(service, 40)[-1].seconds == queue.SHORTEST_SLICE


def test_an_unwatched_run_yields_but_is_not_starved(service):
    left, watched = service.submit(play(1), "a"), service.submit(play(2), "b")
    service.age(left, 60)
    assert Counter(task.key for task in turns(service, 32)) == {watched: 28, left: 4}
    service.watch(left, "tab")
    assert Counter(task.key for task in turns(service, 32)) == {watched: 16, left: 16}


def test_only_crashes_in_a_row_give_a_run_up(service):
    key = service.submit(play(), "a")
    for outcome in [Outcome("crashed")] * 3 + [MORE] + [Outcome("lost"), Outcome("crashed")] * 3:
        service.queue.settle(service.take(), outcome)
    assert service.status(key).state == "running"
    service.queue.settle(service.take(), Outcome("crashed", "exit code -9"))
    assert service.status(key).state == "failed"
    assert "died 4 times in a row (exit code -9)" in service.status(key).error


def test_a_failed_run_is_tried_again_by_run_but_not_by_watching(service):
    key = service.submit(play(), "a")
    service.queue.settle(service.take(), Outcome("failed", "No."))
    service.watch(key, "tab")
    assert service.status(key).state == "failed"
    service.submit(play(), "a")
    service.drain()
    assert (service.status(key).state, service.status(key).error) == ("finished", "")
