from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.inputs import InputError
from engine.jobs.limits import GUEST
from tests.support.jobs import play, stored, undisturbed
from tests.support.processes import wait_until


def test_a_run_stops_only_when_its_last_viewer_does(service):
    key = service.submit(play(), "a")
    service.watch(key, "a's tab", "a")
    service.watch(key, "b's tab", "b")
    service.age(key, 600)
    service.release(key, "a's tab")
    assert service.status(key).state == "queued"
    service.release(key, "b's tab")
    assert service.status(key).state == "stopped"
    assert service.take() is None
    service.watch(key, "a's tab", "a")
    service.drain()
    assert stored(service, key) == undisturbed(play())


def test_stop_works_after_a_reload(service):
    key = service.submit(play(), "a")
    service.watch(key, "before", "a")
    service.watch(key, "after", "a")
    service.release(key, "after")
    assert service.status(key).state == "stopped"


def test_one_guest_does_not_speak_for_another_at_the_same_address(service):
    key = service.submit(play(), GUEST)
    service.watch(key, "one", GUEST)
    service.watch(key, "other", GUEST)
    service.release(key, "one")
    assert service.status(key).state == "queued"


@pytest.mark.parametrize("finished", [False, True])
def test_polls_do_not_write(service, finished):
    key = service.submit(play(), "a")
    if finished:
        service.drain()
    service.watch(key, "tab")
    with service.database.connection() as other:
        before = other.execute("PRAGMA data_version").fetchone()[0]
        for _ in range(100):
            service.watch(key, "tab")
        assert other.execute("PRAGMA data_version").fetchone()[0] == before
        service.age(key, 0.001)
        assert other.execute("PRAGMA data_version").fetchone()[0] != before


def test_only_one_poll_waits_for_a_slow_write(service):
    key = service.submit(play(), "a")
    with ThreadPoolExecutor(4) as pool, service.database.transaction():
        polls = [pool.submit(service.watch, key, f"tab {number}") for number in range(4)]
        wait_until(lambda: sum(poll.done() for poll in polls) == 3)
    assert [poll.exception() for poll in polls] == [None] * 4


def test_a_run_keeps_a_bounded_number_of_viewers(service, monkeypatch):
    monkeypatch.setattr("engine.jobs.service.MOST_VIEWERS", 3)
    key = service.submit(play(), "a", listed=False)
    for number in range(10):
        service.watch(key, f"tab {number}")
    service.age(key, 100)
    service.watch(key, "tab 1")
    seen = service.database.rows("SELECT viewer FROM viewers ORDER BY seen DESC")
    assert (len(seen), seen[0]["viewer"]) == (3, "tab 1")


def test_a_polled_list_checks_each_spec_once(service):
    service.submit(play(), "a")
    assert service.runs("a")[0].spec is service.runs("a")[0].spec


def test_an_unknown_key_reads_as_nothing(service):
    service.watch("nothing", "tab")
    service.release("nothing", "tab")
    assert service.status("nothing") is service.spec("nothing") is service.frame("nothing", 0)
    assert service.frame("nothing", 10**30) is None
    assert service.numbers("nothing", 5) == []


def test_nobody_can_list_rename_stop_or_delete_anothers_run(service):
    key = service.submit(play(), "a")
    service.watch(key, "a's tab", "a")
    assert service.runs("b") == []
    with pytest.raises(InputError, match="not in your list"):
        service.save("b", key, "Mine now")
    service.release(key, "b's tab")
    service.delete("b", key)
    service.submit(play(), "b")
    service.save("b", key, "My own name for it")
    service.delete("b", key)
    [entry] = service.runs("a")
    assert (entry.name, entry.status.state) == (None, "queued")


def test_a_stranger_cannot_stop_a_run_that_nobody_has_watched_yet(service):
    key = service.submit(play(), "a")
    service.release(key, "b's tab")
    assert service.status(key).state == "queued"
    service.watch(key, "b's tab", "b")
    service.release(key, "b's tab")
    assert service.status(key).state == "queued"


def test_deleting_ones_own_run_stops_it(service):
    key = service.submit(play(), "a")
    service.watch(key, "tab", "a")
    service.delete("a", key)
    assert (service.runs("a"), service.status(key).state) == ([], "stopped")


def test_a_saved_run_is_seen_to_its_end(service):
    key = service.submit(play(), "a")
    service.watch(key, "tab", "a")
    service.release(key, "tab")
    service.save("a", key, " <b>A&B</b>\n=1+1 ")
    service.watch(key, "tab", "a")
    service.release(key, "tab")
    service.drain()
    [entry] = service.runs("a")
    assert (entry.name, entry.status.state) == ("<b>A&B</b> =1+1", "finished")
    assert entry.latest == undisturbed(play())[-1][0]


def test_a_list_keeps_its_saved_runs_and_the_latest_others(open_service):
    service = open_service(max_listed_runs=2)
    service.import_run("a", play(0), "Kept")
    for seed in (1, 2, 3, 2):
        service.submit(play(seed), "a")
    service.submit(play(4), "a", listed=False)
    assert [entry.spec.seed for entry in service.runs("a")] == [2, 3, 0]


def test_guests_share_no_list(service):
    key = service.submit(play(), GUEST)
    assert service.runs(GUEST) == []
    with pytest.raises(InputError, match="cookie"):
        service.save(GUEST, key, "Name")


@pytest.mark.parametrize(("name", "message"), [(" \n", "a name"), ("n" * 121, "at most 120")])
def test_a_bad_name_is_refused_before_anything_runs(service, name, message):
    with pytest.raises(InputError, match=message):
        service.import_run("a", play(), name)
    assert service.take() is None


@pytest.mark.parametrize(("field", "limit"), [("rounds", "1,000 rounds"), ("mesh", "500 nodes")])
def test_a_run_past_a_size_limit_is_refused_at_its_field(open_service, field, limit):
    service = open_service(max_rounds=1000, max_mesh=500)
    service.submit(play(rounds=1000, mesh=500), "a")
    with pytest.raises(InputError, match=limit) as refusal:
        service.submit(play(**{field: 1001}), "a")
    assert refusal.value.field == field
    assert len(service.runs("a")) == 1


def test_limits_on_unfinished_runs(open_service):
    service = open_service(max_active_runs=2, max_queue=3)
    for seed in (1, 2):
        service.submit(play(seed), "a")
    with pytest.raises(InputError, match="You have 2 unfinished runs"):
        service.submit(play(3), "a")
    service.submit(play(3), "b")
    with pytest.raises(InputError, match="busy with 3 runs"):
        service.submit(play(4), "c")
    service.submit(play(1), "c")
    service.drain()
    assert service.status(service.submit(play(4), "c")).state == "queued"


def test_a_class_without_cookies_fits_but_cannot_fill_the_queue(service):
    for seed in range(250):
        service.submit(play(seed), GUEST)
    with pytest.raises(InputError, match="250 unfinished"):
        service.submit(play(250), GUEST)
    assert service.submit(play(250), "a")


def test_past_a_quota_saving_is_refused_and_renaming_is_not(open_service):
    service = open_service(max_saved_runs=1)
    first, second = (service.submit(play(seed), "a") for seed in (1, 2))
    service.drain()
    service.save("a", first, "First")
    with pytest.raises(InputError, match="delete it on the Runs page"):
        service.save("a", second, "Second")
    service = open_service(max_saved_mb=0.01)
    with pytest.raises(InputError, match="REGRETLAB_MAX_SAVED_MB"):
        service.save("a", second, "Second")
    service.save("a", first, "Renamed")
    assert [entry.name for entry in service.runs("a")] == [None, "Renamed"]
