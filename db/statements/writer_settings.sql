-- Deleting a run deletes its rows in the other tables.
PRAGMA foreign_keys = ON;
-- WAL fails on network and read-only folders.
PRAGMA journal_mode = DELETE;
PRAGMA synchronous = FULL;
-- Readers are shut out once a change outgrows the cache, so it is large: 64 MiB.
PRAGMA cache_size = -65536;
