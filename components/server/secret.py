"""The key that signs cookies and cached values. Every web process must hold the same one."""

import logging
import os
import secrets
from contextlib import suppress

from filelock import FileLock

from engine.runs.database import Database, DiskFullError

log = logging.getLogger("regretlab.server")


def secret_key(database: Database) -> str:
    """Return the data folder's key, which the first process to ask generates.

    The store keeps a copy, from which a deleted file is put back.
    """
    path = database.path.with_name("secret.key")
    with FileLock(path.with_suffix(".lock")):
        copy = database.row("SELECT key FROM secret")[0]
        if not path.exists() or not path.stat().st_size:
            if copy:
                log.warning("%s was missing, and was put back from the store", path)
            with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(copy or secrets.token_hex(32))
                file.flush()
                os.fsync(file.fileno())
        if (key := path.read_text()) != copy:
            with suppress(DiskFullError), database.transaction(durable=True) as store:
                store.execute("UPDATE secret SET key = ?", (key,))
        return key
