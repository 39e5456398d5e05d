ALTER TABLE events ADD COLUMN hand_in TEXT NOT NULL DEFAULT '{}';   -- JSON
ALTER TABLE events ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE uploads ADD COLUMN by_organiser INTEGER NOT NULL DEFAULT 0;

-- Only ever added to.
CREATE TABLE commitments (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL REFERENCES events,
    at INTEGER NOT NULL,
    terms TEXT NOT NULL           -- JSON, whose SHA-256 is what the site shows
) STRICT;

-- A series is one bot's matches against one opponent, under one set of rules and seeds.
CREATE TABLE graded_matches (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL REFERENCES events,
    series TEXT NOT NULL,
    number INTEGER NOT NULL,      -- from 0; the bot that is graded takes each seat in turn
    result TEXT NOT NULL,         -- JSON
    stderr TEXT NOT NULL,         -- of the bot that was graded
    log BLOB NOT NULL,            -- compressed
    UNIQUE (series, number)
) STRICT;

-- What the latest finished `grade` of each event found.
CREATE TABLE gradings (
    event TEXT PRIMARY KEY REFERENCES events,
    commitment TEXT NOT NULL,     -- its digest
    history_mark INTEGER NOT NULL,
    teams TEXT NOT NULL,          -- JSON: each team's id, and the upload that counted for it
    findings TEXT NOT NULL,       -- JSON
    adopted_deadline TEXT NOT NULL   -- JSON
) STRICT;

-- The bots whose snapshots were taken for grading or practice, by which `teams forget` finds them.
CREATE TABLE noted_bots (bot TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;   -- JSON
