ALTER TABLE teams ADD COLUMN members TEXT NOT NULL DEFAULT '[]';   -- JSON
-- A team that is taken off the roster keeps its row, which its uploads and practice refer to.
ALTER TABLE teams ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
