-- The trials of the run numbered ?1.
SELECT * FROM trials WHERE run = ?1 ORDER BY position;
