"""Keeping the store within its quota. Nothing here touches a run that anyone has saved."""

import logging
import time

from ..classroom.store import forget_old_matches
from ..runs.database import Database
from .queue import UNWATCHED_SECONDS, erase_frames
from .settings import MEGABYTE, Settings

# The share of the quota for unsaved frames that the specs of dropped runs may take besides.
SPEC_SHARE = 0.1
# What a run costs beyond its spec and frames: its rows in four tables and their indexes.
ROW_BYTES = 1000

# A running total from the newest backwards marks the oldest, past the quota.
OVER_QUOTA = """
SELECT key, watched FROM (
    SELECT key, watched, sum(bytes + spec_bytes + coalesce(length(arrays), 0))
        OVER (ORDER BY watched DESC, key) AS total
    FROM results LEFT JOIN checkpoints USING (key)
    WHERE state IN ('finished', 'stopped', 'failed') AND key NOT IN saved
) WHERE total > ? ORDER BY watched
"""

FORGOTTEN = f"""
SELECT key FROM (
    SELECT key, sum(spec_bytes + {ROW_BYTES})
        OVER (ORDER BY key IN (SELECT key FROM entries) DESC, watched DESC, key) AS total
    FROM results WHERE state = 'dropped'
) WHERE total > ?
"""

log = logging.getLogger("regretlab.housekeeping")


def drop_frames(database: Database, quota: float) -> int:
    """Drop unsaved frames, least lately watched first, down to a quota. Return how many runs."""
    dropped = 0
    for key, watched in database.rows(OVER_QUOTA, quota):
        # Frames on someone's screen would only be computed again at once.
        if watched > time.time() - UNWATCHED_SECONDS:
            break
        with database.transaction() as store:
            # Someone may have saved or reopened it since it was listed.
            query = """UPDATE results SET state = 'dropped', error = ''
                       WHERE key = ? AND watched = ? AND key NOT IN saved"""
            if store.execute(query, (key, watched)).rowcount:
                erase_frames(store, key)
                store.execute("DELETE FROM viewers WHERE key = ?", (key,))
                dropped += 1
    if dropped:
        log.info("Dropped the frames of %d unsaved runs", dropped)
    return dropped


def tidy(database: Database, settings: Settings) -> None:
    quota = settings.max_unsaved_mb * MEGABYTE
    short_of_space = database.free_bytes() < settings.min_free_mb * MEGABYTE
    dropped = drop_frames(database, 0 if short_of_space else quota)
    # Specs pile up only as frames are dropped, and counting them is the slow part.
    forgotten = database.rows(FORGOTTEN, quota * SPEC_SHARE) if dropped else []
    with database.transaction() as store:
        query = "DELETE FROM results WHERE key = ? AND state = 'dropped' AND key NOT IN saved"
        store.executemany(query, forgotten)
        store.execute("DELETE FROM turns WHERE served < ?", (time.time() - 3600,))
        forget_old_matches(store)
    if dropped and short_of_space:
        database.shrink()
