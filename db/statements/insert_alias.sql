-- The run, the position and the identity.
INSERT INTO aliases VALUES (?, ?, ?);
