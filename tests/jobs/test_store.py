import sqlite3
from contextlib import closing

import numpy as np
import pytest

from engine.games.files import GameFile
from engine.inputs import InputError, validated
from engine.jobs import queue
from engine.jobs import service as service_module
from engine.jobs.housekeeping import drop_frames, tidy
from engine.jobs.tasks import Outcome
from engine.runs import database, store
from engine.runs.spec import PlaySpec
from tests.support.jobs import ended, play, stored, undisturbed


@pytest.fixture
def upgrade(monkeypatch):
    def to_later_release():
        for module in (queue, service_module, store):
            monkeypatch.setattr(module, "release", lambda: "later")

    return to_later_release


def finished_long_ago(service, count):
    keys = [service.submit(play(seed, rounds=20), "a") for seed in range(count)]
    service.drain()
    for number, key in enumerate(keys):
        service.age(key, 1000 - number)
    return keys


def test_a_store_from_a_newer_release_is_refused_untouched(open_service, tmp_path):
    path = tmp_path / "store.sqlite3"
    with closing(sqlite3.connect(path)) as newer:
        newer.executescript("CREATE TABLE future (thing); PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(InputError, match="format version 99"):
        open_service(data_dir=tmp_path)
    assert path.read_bytes() == before


def test_a_damaged_store_is_refused_untouched(open_service, tmp_path):
    (tmp_path / "store.sqlite3").write_text("not a database, " * 20)
    with pytest.raises(InputError, match="Cannot open the store"):
        open_service(data_dir=tmp_path)
    assert (tmp_path / "store.sqlite3").read_text() == "not a database, " * 20


def test_a_later_release_keeps_saved_numbers_and_computes_its_own(service, upgrade):
    old = service.import_run("a", play(), "Kept")
    service.submit(play(), "b")
    service.drain()
    before = stored(service, old)
    upgrade()
    new = service.submit(play(), "b")
    service.queue.settle(service.take(), Outcome("done", frames=[('{"round": 1}', b"")]))
    service.age(old, 1000)
    drop_frames(service.database, 0)
    assert service.submit(play(), "a") == old != new
    assert stored(service, old) == before != []
    assert [entry.key for entry in service.runs("b")] == [new]


def test_a_later_release_does_not_continue_an_earlier_checkpoint(service, upgrade):
    key = service.submit(play(), "a")
    service.queue.settle(service.take(), Outcome("done", "", [("{}", b"")], b"another layout"))
    upgrade()
    service.drain()
    assert stored(service, key) == undisturbed(play())


def test_unsaved_frames_are_dropped_oldest_first_and_come_back(service):
    saved, oldest, older, newest = keys = finished_long_ago(service, 4)
    service.save("a", saved, "Kept")
    before = [stored(service, key) for key in keys]
    size = service.database.row("SELECT max(bytes) FROM results")[0]
    assert drop_frames(service.database, 1.5 * size) == 2
    assert [key for key in keys if service.status(key).dropped] == [oldest, older]
    assert service.frame(oldest, 0) is None
    assert all(entry.latest["round"] == 20 for entry in service.runs("a"))
    service.watch(oldest, "tab")
    service.submit(service.spec(older), "a")
    service.drain()
    assert [stored(service, key) for key in keys] == before
    assert drop_frames(service.database, 0) == 1
    assert service.status(newest).dropped


def test_browsing_cannot_fill_the_disk(open_service):
    service = open_service(max_unsaved_mb=0.3)
    listed = service.submit(play(), "a")
    sizes = []
    for seed in range(1, 151):
        key = service.submit(play(seed), "b", listed=False)
        while task := service.take():
            service.queue.settle(task, Outcome("done", frames=[("{}", bytes(50_000))]))
            service.age(task.key, 100)
        tidy(service.database, service.settings)
        sizes.append(service.database.row("PRAGMA page_count")[0])
    assert sizes[-1] <= 1.05 * sizes[60]
    assert service.spec(listed) == play()
    assert service.status(key).frames == 1


def test_short_of_space_new_runs_are_refused_and_finished_ones_open(open_service):
    saved, unsaved = finished_long_ago(open_service(), 2)
    service = open_service(min_free_mb=1e12)
    service.save("a", saved, "Kept")
    with pytest.raises(InputError, match="disk is full"):
        service.submit(play(7), "a")
    assert service.submit(play(0, rounds=20), "b") == saved
    before = service.database.row("PRAGMA page_count")[0]
    tidy(service.database, service.settings)
    assert service.status(unsaved).dropped
    assert service.database.row("PRAGMA page_count")[0] < before
    assert not service.health()["store"]


def test_a_disk_that_fills_mid_run_leaves_the_store_whole(open_service, monkeypatch):
    service = open_service()
    saved = service.import_run("a", play(), "Kept")
    service.drain()
    pages = service.database.row("PRAGMA page_count")[0]
    service.stop()
    spec = play(1, rounds=10_000)
    with monkeypatch.context() as patch:
        # SQLite reports this limit exactly as it does a full disk.
        limit = f"PRAGMA max_page_count = {pages + 20};"
        patch.setattr(database, "PRAGMAS", database.PRAGMAS + limit)
        service.start()
        key = service.submit(spec, "a")
        assert "disk is full" in ended(service, key).error
        assert service.database.row("PRAGMA integrity_check")[0] == "ok"
        assert stored(service, saved) == undisturbed(play())
        service.stop()
    service.submit(spec, "a")
    service.drain()
    assert stored(service, key) == undisturbed(spec)


def test_a_large_matrix_is_read_once_and_counts_by_its_size(open_service):
    service = open_service(max_mesh=400, max_saved_mb=1)
    game = validated(GameFile, {"matrix": np.random.default_rng(0).random((400, 400))})
    key = service.submit(PlaySpec(game=game, mesh=5000), "a")
    assert service.runs("a")[0].spec is service.spec(key) is service.spec(key)
    assert service.spec(key).game == game
    with pytest.raises(InputError, match="saved runs is used up"):
        service.save("a", key, "Large")
    with pytest.raises(InputError, match="at most 399 nodes"):
        open_service(max_mesh=399).submit(PlaySpec(game=game), "a")


def test_a_failure_keeps_the_field_at_fault_until_the_next_try(service):
    spec = play(mesh=50_000, feedback="expected")
    key = service.submit(spec, "a")
    service.drain()
    assert (service.status(key).state, service.status(key).error_field) == ("failed", "mesh")
    assert service.status(service.submit(spec, "a")).error_field == ""
