"""The store's format, as the steps that lead from an empty file to today's tables.

Step n takes a store from version n − 1 to version n. A new store takes them all, so it cannot
differ from an upgraded one. To change the format, append a step; never edit a released one.
"""

from sqlite3 import Connection

RUNS = """
-- One row for each spec and release, shared by everyone who asks for it.
CREATE TABLE results (
    key TEXT PRIMARY KEY,
    release TEXT NOT NULL,
    state TEXT NOT NULL,           -- queued, running, finished, stopped, failed or dropped
    owner TEXT NOT NULL,           -- the visitor whose turns it uses
    watched REAL NOT NULL,         -- when someone last asked for it
    served REAL NOT NULL DEFAULT 0,    -- when it last had a turn
    step INTEGER NOT NULL DEFAULT 0,   -- only ever grows: the fence that a slice commits against
    crashes INTEGER NOT NULL DEFAULT 0,
    frames INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0,
    progress REAL NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '',
    latest TEXT NOT NULL DEFAULT '{}'  -- the numbers of the last frame, which outlive it
);
CREATE INDEX results_by_state ON results (state, watched);
CREATE TABLE specs (
    key TEXT PRIMARY KEY REFERENCES results ON DELETE CASCADE,
    game TEXT NOT NULL,            -- equal for runs that share a payoff table
    spec TEXT NOT NULL
);
CREATE TABLE checkpoints (
    key TEXT PRIMARY KEY REFERENCES results ON DELETE CASCADE,
    arrays BLOB NOT NULL
);
CREATE TABLE frames (
    key TEXT NOT NULL REFERENCES results ON DELETE CASCADE,
    position INTEGER NOT NULL,
    numbers TEXT NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (key, position)
);
-- Those who watched an unfinished run and have not pressed Stop.
CREATE TABLE viewers (
    key TEXT NOT NULL REFERENCES results ON DELETE CASCADE,
    viewer TEXT NOT NULL,          -- a tab
    visitor TEXT,                  -- its browser, if that keeps cookies
    seen REAL NOT NULL,
    PRIMARY KEY (key, viewer)
) WITHOUT ROWID;
CREATE TABLE turns (visitor TEXT PRIMARY KEY, served REAL NOT NULL) WITHOUT ROWID;
-- Each browser's list of runs.
CREATE TABLE entries (
    visitor TEXT NOT NULL,
    spec_key TEXT NOT NULL,
    key TEXT NOT NULL REFERENCES results ON DELETE CASCADE,
    name TEXT,                     -- null until it is saved
    opened REAL NOT NULL,
    PRIMARY KEY (visitor, spec_key)
) WITHOUT ROWID;
CREATE INDEX entries_by_key ON entries (key);
CREATE VIEW saved AS SELECT key FROM entries WHERE name IS NOT NULL;
"""

KEYED_BY = """
-- The release that computed `entries.spec_key`. A spec's key changes when specs gain a field.
CREATE TABLE keyed_by (release TEXT NOT NULL);
INSERT INTO keyed_by VALUES ('');
"""

SECRET = """
-- A copy of secret.key, so that a process which starts after its deletion agrees with the others.
CREATE TABLE secret (key TEXT NOT NULL);
INSERT INTO secret VALUES ('');
"""

SPEC_BYTES = """
-- A matrix's spec may have tens of megabytes, and SQLite reads all of a text to find its length.
ALTER TABLE results ADD COLUMN spec_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE results SET spec_bytes =
    coalesce((SELECT length(spec) FROM specs WHERE key = results.key), 0);
"""

SWEEPS = """
-- A sweep is one result, with a frame for each of its points, in the order that they finished.
ALTER TABLE results ADD COLUMN points INTEGER NOT NULL DEFAULT 0;
-- The points of an unfinished sweep that have been handed out.
CREATE TABLE points (
    key TEXT NOT NULL REFERENCES results ON DELETE CASCADE,
    point INTEGER NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    crashes INTEGER NOT NULL DEFAULT 0,
    checkpoint BLOB,
    PRIMARY KEY (key, point)
);
"""

ERROR_FIELD = """
-- The field of the spec that a failure is about, such as 'mesh'.
ALTER TABLE results ADD COLUMN error_field TEXT NOT NULL DEFAULT '';
"""

MATCHES = """
CREATE TABLE match_games (key TEXT PRIMARY KEY, game TEXT NOT NULL);
-- A class, or one person's match on the Challenge page.
CREATE TABLE matches (
    code TEXT PRIMARY KEY,
    owner TEXT NOT NULL,           -- the lecturer's browser, or the one player's
    opening TEXT NOT NULL,         -- names the request that opened it
    solo TEXT,                     -- null for a class; equal for one game, side and learner
    game TEXT NOT NULL REFERENCES match_games,
    title TEXT NOT NULL,
    side INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    learner TEXT NOT NULL,
    pairs INTEGER NOT NULL,
    seconds INTEGER NOT NULL,      -- for each round, or 0
    seed TEXT NOT NULL,
    sealed TEXT NOT NULL,          -- the learners' actions in the open round
    opened REAL NOT NULL,
    used REAL NOT NULL,
    played INTEGER NOT NULL DEFAULT 0,     -- the fence that a round is stored against
    closing INTEGER NOT NULL DEFAULT 0,    -- the open round takes no more moves
    deadline REAL,                         -- null unless the timer is running
    version INTEGER NOT NULL DEFAULT 0,    -- grows when the screens must be drawn again
    names_hidden INTEGER NOT NULL DEFAULT 0,
    revealed INTEGER NOT NULL DEFAULT 0,
    locked INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX matches_by_owner ON matches (owner);
CREATE INDEX matches_by_game ON matches (game);
CREATE INDEX matches_by_use ON matches (used, solo);
CREATE TABLE students (
    code TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    browser TEXT,
    name TEXT NOT NULL,
    player INTEGER NOT NULL,       -- 0 for x, and 1 for y
    simulated INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0,
    moved INTEGER NOT NULL DEFAULT 0,      -- the round of the latest move
    serial INTEGER NOT NULL DEFAULT 0,     -- the browser's number for that move
    move TEXT NOT NULL DEFAULT '[]',
    PRIMARY KEY (code, number),
    UNIQUE (code, browser)
) WITHOUT ROWID;
CREATE INDEX students_by_browser ON students (browser);
CREATE TABLE match_rounds (
    code TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    summary TEXT NOT NULL,         -- a Round of engine/challenge/match.py
    plays BLOB NOT NULL,           -- rows of engine/challenge/plays.py
    PRIMARY KEY (code, number)
);
CREATE TABLE wrong_codes (
    who TEXT PRIMARY KEY,          -- a browser, or the digest of an address
    minute INTEGER NOT NULL,
    count INTEGER NOT NULL
) WITHOUT ROWID;
"""

STEPS = [RUNS, KEYED_BY, SECRET, SPEC_BYTES, SWEEPS, ERROR_FIELD, MATCHES]


def migrate(connection: Connection, version: int) -> None:
    """Take every step after `version` in one transaction, so that a kill changes nothing."""
    if version == 0:
        connection.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
    steps = ";".join(STEPS[version:])
    with connection:
        connection.executescript(f"BEGIN IMMEDIATE; {steps}; PRAGMA user_version = {len(STEPS)}")
