-- The lowest schema version that a library must know.
SELECT oldest_reader FROM format;
