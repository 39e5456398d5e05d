-- A match that a ruling has left without a place is set aside, and comes back if its place does.
-- One that is vacated and not set aside is to be played again.
ALTER TABLE matches ADD COLUMN is_set_aside INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN played_by TEXT;   -- JSON: each seat's bot, once it is vacated
-- Whether the show has reached the reason why a shown match is vacated.
ALTER TABLE matches ADD COLUMN is_vacated_in_show INTEGER NOT NULL DEFAULT 0;
-- Whether the team in each seat withdrew before the show had reached the match.
ALTER TABLE matches ADD COLUMN withdrew0 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN withdrew1 INTEGER NOT NULL DEFAULT 0;

-- How many Swiss rounds had been shown when a ruling was made. They are never paired again.
ALTER TABLE cycles ADD COLUMN fixed_rounds INTEGER NOT NULL DEFAULT 0;

-- The latest requests that came with an id, so that one that is sent twice acts once.
CREATE TABLE requests (
    id TEXT NOT NULL UNIQUE,
    content TEXT NOT NULL,
    answer TEXT NOT NULL
) STRICT;

UPDATE matches SET is_vacated_in_show = 1 WHERE vacated AND is_shown;

UPDATE matches SET is_set_aside = 1, void = NULL
WHERE vacated AND void = 'a result that led to it has changed';

-- From the round in which a substitute came in, it is not known which bots a match had.
UPDATE matches SET played_by = (
    SELECT json_array(entrants -> team0, entrants -> team1) FROM cycles
    WHERE cycles.event = matches.event AND cycles.number = matches.cycle
)
WHERE vacated AND NOT EXISTS (
    SELECT 1 FROM history
    WHERE history.event = matches.event AND history.cycle = matches.cycle
        AND act ->> 'act' = 'substitute' AND act ->> 'round' <= matches.round
);
