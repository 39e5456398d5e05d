CREATE TABLE events (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    terms TEXT NOT NULL,          -- JSON: the latest that the event file gave
    schedule TEXT,                -- NULL for a cup
    counts_from INTEGER,          -- times are Unix seconds
    accounted INTEGER NOT NULL    -- every firing up to here has been played or skipped
) STRICT;

CREATE TABLE maps (hash TEXT PRIMARY KEY, map TEXT NOT NULL) STRICT;

CREATE TABLE cycles (
    event TEXT NOT NULL REFERENCES events,
    number INTEGER NOT NULL,
    fired INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    terms TEXT NOT NULL,          -- JSON
    entrants TEXT NOT NULL,       -- JSON, in seeding order
    draws TEXT NOT NULL,          -- JSON: the Swiss rounds made so far
    PRIMARY KEY (event, number)
) STRICT;

-- Narrow, so that standings read little.
CREATE TABLE matches (
    event TEXT NOT NULL,
    cycle INTEGER NOT NULL,
    round INTEGER NOT NULL,
    pairing INTEGER NOT NULL,
    number INTEGER NOT NULL,
    take INTEGER NOT NULL,        -- 2 and up for a match that was played again
    team0 INTEGER NOT NULL,       -- places in the cycle's entrants; in solo play both seats are the same
    team1 INTEGER NOT NULL,
    mark0 INTEGER NOT NULL,       -- 0 win, 1 draw, 2 loss, 3 forfeit
    mark1 INTEGER NOT NULL,
    score0 INTEGER NOT NULL,
    score1 INTEGER NOT NULL,
    actions INTEGER NOT NULL,     -- these four are seat 0's, for a time-trial
    fewest INTEGER,
    micros INTEGER NOT NULL,
    tie_break INTEGER NOT NULL,
    void TEXT,                    -- why it does not count
    vacated INTEGER NOT NULL DEFAULT 0,   -- its place is free for another take
    details INTEGER NOT NULL REFERENCES details,
    PRIMARY KEY (event, cycle, round, pairing, number, take),
    FOREIGN KEY (event, cycle) REFERENCES cycles
) STRICT, WITHOUT ROWID;

CREATE TABLE details (
    id INTEGER PRIMARY KEY,
    result TEXT NOT NULL,         -- JSON
    bots TEXT NOT NULL,           -- JSON: each seat's version
    stderr TEXT NOT NULL,         -- JSON
    log BLOB NOT NULL             -- compressed
) STRICT;

-- Only ever added to.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL REFERENCES events,
    at INTEGER NOT NULL,
    cycle INTEGER NOT NULL,       -- the latest at the time, or 0
    reason TEXT NOT NULL,
    act TEXT NOT NULL             -- JSON
) STRICT;
CREATE INDEX history_of_event ON history (event, id);
