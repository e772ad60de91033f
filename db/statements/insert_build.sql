-- The run, the position, and `build_fields` of db/rows.c.
INSERT INTO builds VALUES (?, ?, ?, ?, ?, ?);
