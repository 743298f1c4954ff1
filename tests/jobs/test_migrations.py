"""The store that release 0.1.0 wrote, opened by this one."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from engine.inputs import InputError
from engine.runs import migrations
from engine.runs.database import Database
from engine.runs.links import read_link, write_link
from engine.runs.slices import result
from tests.support.jobs import play
from tests.support.processes import Program

SAMPLE = Path(__file__).parents[1] / "samples" / "store-1.sqlite3"

# A last step that overflows SQLite's page cache, so that its writes reach the disk, and never ends.
ENDLESS_MIGRATION = """
import sys
from pathlib import Path
from engine.runs import database, migrations

migrations.STEPS.append('''
    DELETE FROM frames;
    CREATE TABLE filler AS SELECT randomblob(20000000);
    WITH RECURSIVE ever(n) AS (SELECT 1 UNION ALL SELECT 1 FROM ever) SELECT count(*) FROM ever
''')
database.Database(Path(sys.argv[1]))
"""


@pytest.fixture
def old_store(tmp_path):
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(SAMPLE, tmp_path / "data" / "store.sqlite3"))


def query(path, text, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(text, values).fetchall()


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]


def test_a_saved_run_of_version_1_opens_whole(old_store, open_service):
    before = query(old_store, "SELECT * FROM frames")
    service = open_service()
    assert query(old_store, "SELECT * FROM frames") == before
    [entry] = service.runs("sample")
    assert (entry.name, entry.status.state, entry.spec.rounds) == ("First lecture", "finished", 5)
    assert service.submit(read_link(write_link(entry.spec)), "sample") == entry.key
    assert [numbers["round"] for numbers in service.numbers(entry.key, 9)] == [1, 2, 3, 4, 5]
    summary = result(entry.spec, [service.frame(entry.key, index) for index in range(5)], 0)
    assert summary["gap"] == json.loads(before[-1][2])["gap"]


def test_an_upgraded_store_has_the_tables_of_a_new_one(old_store, tmp_path):
    upgraded, new = Database(old_store.parent).path, Database(tmp_path / "new").path
    for question in ("SELECT sql FROM sqlite_master ORDER BY name", "PRAGMA user_version"):
        assert query(upgraded, question) == query(new, question)
    assert query(upgraded, "PRAGMA user_version") == [(len(migrations.STEPS),)]


def test_a_kill_half_way_leaves_the_old_store(old_store, open_service, tmp_path):
    before, log = contents(old_store), old_store.with_name("store.sqlite3-wal")
    command = [sys.executable, "-c", ENDLESS_MIGRATION, old_store.parent]
    with Program(command, tmp_path / "log", cwd=SAMPLE.parents[2]) as upgrade:
        upgrade.wait_for(lambda: log.exists() and log.stat().st_size > 10**6)
        upgrade.kill()
    assert contents(old_store) == before
    assert [entry.status.frames for entry in open_service().runs("sample")] == [5]


def test_a_step_that_fails_changes_nothing(old_store):
    before = contents(old_store)
    migrations.STEPS.append("DELETE FROM frames; SELECT * FROM nowhere")
    try:
        with pytest.raises(InputError, match="no such table"):
            Database(old_store.parent)
    finally:
        migrations.STEPS.pop()
    assert contents(old_store) == before


@pytest.mark.parametrize("twin", [False, True])
def test_a_saved_run_is_found_after_its_spec_has_gained_a_field(old_store, open_service, twin):
    [(key,)] = query(old_store, "SELECT key FROM entries")
    service = open_service()
    query(old_store, "UPDATE entries SET spec_key = 'as hashed without that field'")
    query(old_store, "UPDATE keyed_by SET release = 'earlier'")
    if twin:
        assert service.submit(service.spec(key), "sample") != key
    assert open_service().submit(service.spec(key), "sample") == key
    assert [entry.key for entry in service.runs("sample")] == [key]


def test_a_rejected_spec_spoils_only_its_own_entry(old_store, open_service):
    query(old_store, "UPDATE specs SET spec = json_set(spec, '$.learner_x', 'withdrawn')")
    service = open_service()
    service.submit(play(), "sample")
    by_name = {entry.name: entry for entry in service.runs("sample")}
    assert by_name[None].spec == play()
    rejected = by_name["First lecture"]
    assert (rejected.spec, service.spec(rejected.key)) == (None, None)
    assert "withdrawn" in rejected.rejection
    assert service.frame(rejected.key, 4).numbers["round"] == 5
    service.delete("sample", rejected.key)
    assert len(service.runs("sample")) == 1
