-- The run with id ?1, if it is unfinished.
DELETE FROM runs WHERE id = ?1 AND stop = 'unfinished';
