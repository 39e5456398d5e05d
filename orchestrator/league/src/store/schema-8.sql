-- What each seat's bot printed in each step: JSON, compressed. It is empty if none printed.
ALTER TABLE details ADD COLUMN prints BLOB NOT NULL DEFAULT x'';
ALTER TABLE practice ADD COLUMN prints BLOB NOT NULL DEFAULT x'';
ALTER TABLE practice ADD COLUMN setting TEXT NOT NULL DEFAULT '{}';   -- JSON: its seat and its series
