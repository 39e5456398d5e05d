ALTER TABLE events ADD COLUMN is_staged INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN is_shown INTEGER NOT NULL DEFAULT 0;   -- the show has reached its end
ALTER TABLE details ADD COLUMN worker TEXT;   -- NULL for a match that was played here

-- One row, which tells this data folder from others that share a queue.
CREATE TABLE folder (id TEXT NOT NULL) STRICT;
INSERT INTO folder VALUES (hex(randomblob(16)));

-- The roster, which all the folder's events share.
CREATE TABLE teams (id TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,        -- SHA-256 of the token, which is kept nowhere
    team TEXT REFERENCES teams,   -- NULL for the organiser
    issued INTEGER NOT NULL,
    revoked INTEGER
) STRICT;

CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL,
    game TEXT NOT NULL,
    team TEXT NOT NULL REFERENCES teams,
    at INTEGER NOT NULL,          -- Unix microseconds
    bot TEXT,                     -- JSON; NULL if it was refused
    report TEXT NOT NULL          -- JSON
) STRICT;
CREATE INDEX uploads_of_team ON uploads (team, at);

CREATE TABLE practice (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    team TEXT NOT NULL REFERENCES teams,
    at INTEGER NOT NULL,
    result TEXT NOT NULL,         -- JSON
    stderr TEXT NOT NULL,
    log BLOB NOT NULL
) STRICT;
