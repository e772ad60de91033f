-- The answers of the run numbered ?1: its winners and, as evidence for estimates, the other trials
-- with fresh samples and those that stand for doing nothing.
INSERT INTO answers
SELECT r.model, b.id, t.run, t.build, t.position, t.mode, t.local_x, t.local_y, t.local_z,
    t.range_x, t.range_y, t.range_z, t.median_ns, t.low_ns, t.high_ns, t.rank, t.baseline
FROM runs r
CROSS JOIN trials t ON t.run = r.number
CROSS JOIN builds b ON b.run = r.number AND b.position = t.build
WHERE r.number = ?1 AND r.stop <> 'failed' AND t.status = 'ok'
    AND (t.rank > 0 OR t.fresh_count > 0 OR t.baseline OR t.mode = 'auto');
