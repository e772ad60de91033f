-- The aliases of the run numbered ?1.
SELECT * FROM aliases WHERE run = ?1 ORDER BY position;
