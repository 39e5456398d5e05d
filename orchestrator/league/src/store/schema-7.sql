-- A match of three or more seats. The older columns then hold its first two.
ALTER TABLE matches ADD COLUMN table_teams TEXT;      -- JSON, by seat: places in the cycle's entrants
ALTER TABLE matches ADD COLUMN table_results TEXT;    -- JSON, by seat: [rank or null for a forfeit, score]
ALTER TABLE matches ADD COLUMN table_withdrew TEXT;   -- JSON, by seat: as withdrew0 and withdrew1
ALTER TABLE matches ADD COLUMN table_absent TEXT;     -- JSON: the places of the teams that had left

-- A score may be a fraction.
ALTER TABLE matches RENAME COLUMN score0 TO whole_score0;
ALTER TABLE matches RENAME COLUMN score1 TO whole_score1;
ALTER TABLE matches ADD COLUMN score0 REAL NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN score1 REAL NOT NULL DEFAULT 0;
UPDATE matches SET score0 = whole_score0, score1 = whole_score1;
ALTER TABLE matches DROP COLUMN whole_score0;
ALTER TABLE matches DROP COLUMN whole_score1;

-- Every version of an outside game that an event file has named. Its files are among the snapshots.
CREATE TABLE games (
    hash TEXT PRIMARY KEY,
    facts TEXT NOT NULL,       -- JSON
    host_rules TEXT NOT NULL   -- JSON: the latest rules that said how to run it
) STRICT;

-- Whether its game has failed, so that a mended one may play the rest of it.
ALTER TABLE cycles ADD COLUMN has_game_failed INTEGER NOT NULL DEFAULT 0;
