-- Runs, and the answers derived from them. docs/database.md describes every column.
-- A shape is three columns, with 0 beyond its dimensions; the local size 0, 0, 0 is `auto`.
-- Comments stay outside the statements, which SQLite parses again at every open.

-- One row: the lowest schema version that a library must know to read `answers` here.
CREATE TABLE format (oldest_reader INTEGER NOT NULL);
INSERT INTO format VALUES (1);

-- `id` is global; `number` means something in this file only.
CREATE TABLE runs (
    number INTEGER PRIMARY KEY,
    model TEXT, kernel TEXT, name TEXT, constants TEXT,
    size_x INTEGER, size_y INTEGER, size_z INTEGER,
    id TEXT UNIQUE, time_us INTEGER, stop TEXT,
    vendor TEXT, device TEXT, driver TEXT, device_kind TEXT, compute_units INTEGER,
    max_items INTEGER, max_x INTEGER, max_y INTEGER, max_z INTEGER, local_bytes INTEGER,
    function TEXT, options TEXT, fingerprint TEXT, lookup_only INTEGER, range_varies INTEGER,
    checked TEXT, effort TEXT, drifted INTEGER, busy INTEGER, legal_count INTEGER,
    preferred_items INTEGER, bytes_moved INTEGER, copy_bytes_per_s INTEGER
);
CREATE INDEX runs_by_workload
    ON runs (model, kernel, name, constants, size_x, size_y, size_z, time_us);
CREATE INDEX runs_by_model ON runs (model, time_us);
CREATE INDEX runs_failed ON runs (model, kernel, name, stop) WHERE stop = 'failed';

CREATE TABLE aliases (
    run INTEGER REFERENCES runs ON DELETE CASCADE, position INTEGER, id TEXT,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
CREATE INDEX aliases_by_id ON aliases (id);

CREATE TABLE builds (
    run INTEGER REFERENCES runs ON DELETE CASCADE, position INTEGER,
    id TEXT, params TEXT, defines TEXT, kernel_items INTEGER,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

-- `samples_ns` holds 64-bit integers, least significant byte first.
CREATE TABLE trials (
    run INTEGER REFERENCES runs ON DELETE CASCADE, position INTEGER,
    build INTEGER, mode TEXT, local_x INTEGER, local_y INTEGER, local_z INTEGER,
    range_x INTEGER, range_y INTEGER, range_z INTEGER, status TEXT, reason TEXT,
    fresh_count INTEGER, median_ns INTEGER, low_ns INTEGER, high_ns INTEGER,
    rank INTEGER, tied INTEGER, baseline INTEGER, samples_ns BLOB,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

-- Derived: the latest complete run of each workload.
CREATE TABLE workloads (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    model TEXT, kernel TEXT, name TEXT, constants TEXT,
    size_x INTEGER, size_y INTEGER, size_z INTEGER,
    UNIQUE (model, kernel, name, constants, size_x, size_y, size_z)
);
CREATE INDEX workloads_by_name ON workloads (name, model);

-- Derived: what a bind needs of those runs, copied here so that it reads a few adjacent pages.
-- `results` has a row for each build with answers; it is `fragile` if some launch was incorrect.
CREATE TABLE results (
    model TEXT, build_id TEXT, run INTEGER REFERENCES workloads ON DELETE CASCADE, build INTEGER,
    run_id TEXT, time_us INTEGER, name TEXT, constants TEXT,
    size_x INTEGER, size_y INTEGER, size_z INTEGER, driver TEXT, function TEXT, options TEXT,
    lookup_only INTEGER, range_varies INTEGER, fragile INTEGER,
    params TEXT, defines TEXT, kernel_items INTEGER,
    PRIMARY KEY (model, build_id, run, build)
) WITHOUT ROWID;
CREATE INDEX results_by_run ON results (run);

-- Derived: their confirmed trials.
CREATE TABLE answers (
    model TEXT, build_id TEXT, run INTEGER REFERENCES workloads ON DELETE CASCADE, build INTEGER,
    trial INTEGER, mode TEXT, local_x INTEGER, local_y INTEGER, local_z INTEGER,
    range_x INTEGER, range_y INTEGER, range_z INTEGER,
    median_ns INTEGER, low_ns INTEGER, high_ns INTEGER, rank INTEGER, baseline INTEGER,
    PRIMARY KEY (model, build_id, run, build, trial)
) WITHOUT ROWID;
CREATE INDEX answers_by_run ON answers (run, rank);

-- For people: the best single launch of each workload. Its columns never change.
CREATE VIEW best AS
SELECT r.name, r.constants, r.device,
    replace(printf('%dx%dx%d', r.size_x, r.size_y, r.size_z), 'x0', '') AS size,
    iif(a.mode = 'auto', 'auto',
        replace(printf('%dx%dx%d', a.local_x, a.local_y, a.local_z), 'x0', '')) AS local,
    a.mode, b.params, a.median_ns, a.low_ns, a.high_ns,
    (SELECT median_ns FROM answers WHERE run = w.run AND baseline) AS baseline_median_ns,
    r.checked, r.driver, datetime(r.time_us / 1000000, 'unixepoch') AS tuned_at,
    r.size_x, r.size_y, r.size_z, a.local_x, a.local_y, a.local_z, r.kernel, r.id AS run
FROM workloads w
JOIN runs r ON r.number = w.run
JOIN answers a ON a.run = w.run
    AND a.rank = (SELECT min(rank) FROM answers WHERE run = w.run AND rank > 0 AND mode <> 'split')
JOIN builds b ON b.run = w.run AND b.position = a.build
ORDER BY r.name, r.constants, r.size_x, r.size_y, r.size_z, r.device, r.model, r.kernel;
