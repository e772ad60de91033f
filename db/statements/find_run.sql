-- The stored version of the run with id ?1.
SELECT number, stop <> 'unfinished', time_us FROM runs WHERE id = ?1;
