-- An upload is stored when it arrives, and checked afterwards.
ALTER TABLE uploads ADD COLUMN waiting_file TEXT;   -- in the folder `uploads`; NULL once it is checked
ALTER TABLE uploads ADD COLUMN sent_name TEXT;      -- what its team called it, if that is known
CREATE INDEX waiting_uploads ON uploads (at) WHERE waiting_file IS NOT NULL;

-- Each team's place among each cycle's entrants, by which its matches are found.
CREATE TABLE entries (
    event TEXT NOT NULL,
    team TEXT NOT NULL,
    cycle INTEGER NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (event, team, cycle)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO entries
SELECT event, value ->> 'id', number, key FROM cycles, json_each(entrants);

CREATE TRIGGER enter_teams AFTER INSERT ON cycles BEGIN
    INSERT OR IGNORE INTO entries
    SELECT new.event, value ->> 'id', new.number, key FROM json_each(new.entrants);
END;
