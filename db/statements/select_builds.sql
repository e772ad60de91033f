-- The builds of the run numbered ?1.
SELECT * FROM builds WHERE run = ?1 ORDER BY position;
