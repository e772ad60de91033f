-- The run numbered ?1, and by cascade all that belongs to it.
DELETE FROM runs WHERE number = ?1;
