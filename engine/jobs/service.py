"""All that the pages ask of the jobs: start a run, follow it, and keep a list of runs."""

import hashlib
import logging
import sqlite3
import threading
import time
from contextlib import suppress

from ..games.matrices.matrix import BY_DIGEST
from ..inputs import InputError
from ..runs import lists
from ..runs.database import Database, DiskFullError
from ..runs.release import release
from ..runs.spec import CompareSpec, RunSpec, SweepSpec
from ..runs.store import Store, result_key
from . import limits
from .celery_worker import require_celery
from .coordinator import Coordinator, coordinator_is_alive
from .queue import ACTIVE, UNWATCHED_SECONDS
from .settings import Settings

# Polls come several times a second, and are written down only this often.
HEARTBEAT_SECONDS = UNWATCHED_SECONDS / 3
LONGEST_VIEWER = 100
MOST_VIEWERS = 2000  # written down for one run; any more watch all the same

log = logging.getLogger("regretlab.service")


class Service(Store):
    """One in each web process, all on the same data folder.

    A visitor is a browser, and owns a list. A viewer is one tab, and only watches. A key names a
    result: use the one that `submit` returns, which is not `spec.key`.
    """

    def __init__(self, settings: Settings) -> None:
        if settings.broker_url:
            require_celery()
        super().__init__(Database(settings.data_dir))
        # On a full disk the server still starts, and this is left to its next start.
        with suppress(DiskFullError):
            lists.rekey_entries(self.database)
        self.settings = settings
        self._coordinator: Coordinator | None = None
        self._starting = threading.Lock()
        self._noting = threading.Lock()

    def start(self) -> None:
        """Stand for coordinator. Runs left unfinished by an earlier server resume."""
        with self._starting:
            if self._coordinator is None:
                self._coordinator = Coordinator(self.database, self.settings)
                self._coordinator.start()

    def stop(self) -> None:
        """End this process's workers. Slices under way are computed again later."""
        with self._starting:
            if self._coordinator is not None:
                self._coordinator.stop()
                self._coordinator = None
            self.database.close()

    def health(self) -> dict[str, bool]:
        try:
            self.database.row("SELECT key FROM results LIMIT 1")
            limits.check_disk(self.database, self.settings)
            usable = True
        except (sqlite3.Error, OSError, DiskFullError) as error:
            log.error("The store is not usable: %s", error)
            usable = False
        return {"store": usable, "coordinator": coordinator_is_alive(self.settings)}

    def submit(self, spec: RunSpec, visitor: str, listed: bool = True) -> str:
        """See that a run is computed, or tried again if it failed, and return its key.

        A visitor who saved this run gets the saved result, even if an older release computed it.
        """
        key = lists.saved_key(self.database, visitor, spec) or result_key(spec)
        try:
            with self.database.transaction() as store:
                self._enqueue(store, key, spec, visitor)
                if listed and not limits.is_guest(visitor):
                    lists.add_entry(store, visitor, spec, key, self.settings.max_listed_runs)
                    # Asking for a run is wanting it, even before any tab has polled.
                    store.execute(
                        """REPLACE INTO viewers SELECT key, :who, :who, 0 FROM results
                           WHERE key = :key AND state != 'finished'""",
                        {"who": visitor, "key": key},
                    )
        except DiskFullError:
            if (status := self.status(key)) is None or status.state != "finished":
                raise
        self._wake()
        return key

    def _enqueue(self, store: sqlite3.Connection, key: str, spec: RunSpec, visitor: str) -> None:
        now = time.time()
        found = store.execute("SELECT state FROM results WHERE key = ?", (key,)).fetchone()
        if found and found["state"] in ("queued", "running", "finished"):
            store.execute("UPDATE results SET watched = ? WHERE key = ?", (now, key))
            return
        limits.check_size(spec, self.settings)
        limits.check_disk(self.database, self.settings)
        limits.check_queue(store, visitor, self.settings)
        text = spec.model_dump_json()
        points = spec.size if isinstance(spec, SweepSpec) else 0
        store.execute(
            """INSERT INTO results (key, release, state, owner, watched, spec_bytes, points)
               VALUES (?, ?, 'queued', ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET state = 'queued',
               owner = excluded.owner, watched = excluded.watched, error = '', crashes = 0""",
            (key, release(), visitor, now, len(text), points),
        )
        table = spec.model_dump_json(
            include={"game", "run", "scenario", "dimension", "mesh"}, context=BY_DIGEST
        )
        # It starts with the game's digest, by which `Store.game` finds one too large for a link.
        digest = "" if isinstance(spec, CompareSpec) else spec.game.digest
        game = digest + hashlib.sha256(table.encode()).hexdigest()[:16]
        store.execute("REPLACE INTO specs VALUES (?, ?, ?)", (key, game, text))
        log.info("Run %s (%s) queued", key, spec.kind)

    def _wake(self) -> None:
        if coordinator := self._coordinator:
            coordinator.wake()

    def watch(self, key: str, viewer: str, visitor: str = "") -> None:
        """Note that a viewer wants a run, which resumes if it was stopped or dropped.

        With `visitor`, a Stop in one of that browser's tabs also speaks for those it has closed.
        """
        viewer, now = viewer[:LONGEST_VIEWER], time.time()
        run = self.database.row(
            """SELECT state, owner, watched, coalesce(seen, 0) AS seen FROM results
               LEFT JOIN viewers ON viewers.key = results.key AND viewer = ?
               WHERE results.key = ?""",
            viewer,
            key,
        )
        if run is None:
            return
        over = run["state"] in ("finished", "failed")
        idle = run["state"] in ("stopped", "dropped")
        if not idle and now - run["watched" if over else "seen"] < HEARTBEAT_SECONDS:
            return
        # A write may wait on the disk. One poll waits, and the others leave it to their next.
        if not self._noting.acquire(blocking=False):
            return
        try:
            # A poll is never refused. Past a limit the run stays stopped until a later poll.
            with suppress(InputError), self.database.transaction() as store:
                if idle:
                    self._resume(store, key, visitor or run["owner"])
                store.execute("UPDATE results SET watched = ? WHERE key = ?", (now, key))
                if not over:
                    _note_viewer(store, key, viewer, visitor, now)
        finally:
            self._noting.release()
        self._wake()

    def _resume(self, store: sqlite3.Connection, key: str, owner: str) -> None:
        limits.check_disk(self.database, self.settings)
        limits.check_queue(store, owner, self.settings)
        store.execute(
            """UPDATE results SET state = 'queued', owner = ?
               WHERE key = ? AND state IN ('stopped', 'dropped')""",
            (owner, key),
        )

    def release(self, key: str, viewer: str) -> None:
        """Note that a viewer pressed Stop. The run stops unless it is saved or has other viewers.

        Someone else who closed the tab without pressing Stop may come back for it, and counts.
        """
        with suppress(DiskFullError), self.database.transaction() as store:
            # If one of the browser's other tabs is still open, its next poll resumes the run.
            leaving = store.execute(
                """DELETE FROM viewers WHERE key = :key AND (viewer = :viewer OR visitor =
                   (SELECT visitor FROM viewers WHERE key = :key AND viewer = :viewer))""",
                {"key": key, "viewer": viewer[:LONGEST_VIEWER]},
            )
            if leaving.rowcount:
                _stop_unless_wanted(store, key, "saved", since=0)

    def runs(self, visitor: str) -> list[lists.Entry]:
        """Return a visitor's list, the latest first."""
        return lists.entries(self.database, visitor)

    def save(self, visitor: str, key: str, name: str) -> None:
        """Keep a run of the visitor's list for good, and see it to its end; or rename one."""
        name = lists.read_name(name)
        if limits.is_guest(visitor):
            raise InputError("Saving a run needs a cookie, and this browser sends none.")
        with self.database.transaction(durable=True) as store:
            query = """SELECT name, state FROM entries JOIN results USING (key)
                       WHERE visitor = ? AND key = ?"""
            if (entry := store.execute(query, (visitor, key)).fetchone()) is None:
                raise InputError("That run is not in your list.")
            query = "UPDATE entries SET name = ? WHERE visitor = ? AND key = ?"
            store.execute(query, (name, visitor, key))
            if entry["name"] is None:
                limits.check_saved(store, visitor, self.settings)
            if entry["state"] in ("stopped", "dropped"):
                self._resume(store, key, visitor)
        self._wake()

    def delete(self, visitor: str, key: str) -> None:
        """Take a run off a visitor's list. It stops unless another lists it or is watching."""
        with self.database.transaction(durable=True) as store:
            query = "DELETE FROM entries WHERE visitor = ? AND key = ?"
            if store.execute(query, (visitor, key)).rowcount:
                store.execute("DELETE FROM viewers WHERE visitor = ? AND key = ?", (visitor, key))
                _stop_unless_wanted(store, key, "entries", time.time() - UNWATCHED_SECONDS)

    def restore(self, visitor: str, key: str, opened: float) -> None:
        """Put a deleted run back in its place in a list, unsaved."""
        if limits.is_guest(visitor) or self.status(key) is None:
            raise InputError("This server no longer has the run.")
        spec, most = self.spec(key), self.settings.max_listed_runs
        with self.database.transaction(durable=True) as store:
            lists.add_entry(store, visitor, spec, key, most, min(opened, time.time()))

    def import_run(self, visitor: str, spec: RunSpec, name: str) -> str:
        """Save the run of an exported result under a name, and return its key.

        Only the spec is believed. Results are shared, so numbers from a file are never stored.
        """
        name = lists.read_name(name)
        key = self.submit(spec, visitor)
        self.save(visitor, key, name)
        return key


def _note_viewer(
    store: sqlite3.Connection, key: str, viewer: str, visitor: str, now: float
) -> None:
    browser = None if limits.is_guest(visitor) else visitor or None
    store.execute(
        f"""REPLACE INTO viewers SELECT key, :viewer, :browser, :now FROM results WHERE key = :key
            AND (SELECT count(*) FROM viewers WHERE key = :key AND viewer != :viewer)
                < {MOST_VIEWERS}""",
        {"key": key, "viewer": viewer, "browser": browser, "now": now},
    )


def _stop_unless_wanted(store: sqlite3.Connection, key: str, keepers: str, since: float) -> None:
    stopped = store.execute(
        f"""UPDATE results SET state = 'stopped' WHERE key = :key AND {ACTIVE}
            AND NOT EXISTS (SELECT 1 FROM {keepers} WHERE key = :key)
            AND NOT EXISTS (SELECT 1 FROM viewers WHERE key = :key AND seen >= :since)""",
        {"key": key, "since": since},
    )
    if stopped.rowcount:
        log.info("Run %s stopped, since nobody wants it", key)
