"""The SQLite file: its connections and its transactions."""

import shutil
import sqlite3
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..inputs import InputError
from .migrations import STEPS, migrate

BUSY_SECONDS = 20

# NORMAL survives any crash of a process. A power cut may cost the last few slices, which are
# computed again; what cannot be is written with `durable=True`.
PRAGMAS = """
PRAGMA foreign_keys = ON;
PRAGMA synchronous = NORMAL;
PRAGMA journal_size_limit = 16000000;
"""


class DiskFullError(InputError):
    """A write was refused for want of space, and nothing was changed."""

    def __init__(self) -> None:
        super().__init__(
            "The server's disk is full, so it cannot take new work. Finished runs still open. "
            "Ask whoever runs the server to free some space."
        )


class Database:
    """A store that any number of threads and processes may use at once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "store.sqlite3"
        self._idle: deque[sqlite3.Connection] = deque()
        # SQLite makes a blocked writer sleep and try again; a lock hands over at once.
        self._writing = threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The folder may be older, and open to all. SQLite gives its other files the same mode.
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)
            # Switching to WAL does not wait for other processes, so they take turns here.
            with FileLock(folder / "store.lock"), closing(self._connect()) as connection:
                found = connection.execute("PRAGMA user_version").fetchone()[0]
                if found < len(STEPS):
                    migrate(connection, found)
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Cannot open the store {self.path}: {error}. Mend it, or set "
                "REGRETLAB_DATA_DIR to another folder."
            ) from error
        if found > len(STEPS):
            raise InputError(
                f"The store {self.path} has format version {found}, and this release of Regret "
                f"Lab reads version {len(STEPS)}. It was left untouched. Upgrade, or set "
                "REGRETLAB_DATA_DIR to another folder."
            )

    def _connect(self) -> sqlite3.Connection:
        # A store that has been deleted must be an error, and not a new empty file.
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?mode=rw",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.row_factory = sqlite3.Row
        connection.executescript(PRAGMAS)
        return connection

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._connect()
        try:
            yield connection
        finally:
            self._idle.append(connection)

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.connection() as connection:
            return connection.execute(query, values).fetchall()

    def row(self, query: str, *values: object) -> Any:
        """Return the first row of a query, or None."""
        return next(iter(self.rows(query, *values)), None)

    @contextmanager
    def transaction(self, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """Write all or nothing. A durable transaction also survives a power cut."""
        with self._writing, self.connection() as connection:
            try:
                if durable:
                    connection.execute("PRAGMA synchronous = FULL")
                # A deferred transaction that reads first would fail, not wait, when it writes.
                connection.execute("BEGIN IMMEDIATE")
                with connection:
                    yield connection
            except sqlite3.OperationalError as error:
                # Growing the WAL's index on a full disk is reported as an I/O error.
                if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
                    raise DiskFullError from error
                raise
            finally:
                if durable:
                    connection.execute("PRAGMA synchronous = NORMAL")

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.path).free

    def shrink(self) -> None:
        """Hand the pages of deleted rows back to the file system."""
        with self._writing, self.connection() as connection:
            # The pragma frees one page a step, and only a script steps it to the end.
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint")

    def close(self) -> None:
        """Close the idle connections, as before a fork. The next query opens a new one."""
        while self._idle:
            self._idle.pop().close()
