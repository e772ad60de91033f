-- What the answers of the run numbered ?1 have in common, for each build that has any.
INSERT INTO results
SELECT r.model, b.id, b.run, b.position, r.id, r.time_us, r.name, r.constants,
    r.size_x, r.size_y, r.size_z, r.driver, r.function, r.options, r.lookup_only, r.range_varies,
    EXISTS (SELECT 1 FROM trials
            WHERE run = ?1 AND status IN ('wrong-output', 'out-of-bounds', 'crashed')),
    b.params, b.defines, b.kernel_items
FROM runs r CROSS JOIN builds b ON b.run = r.number
WHERE r.number = ?1 AND b.position IN (SELECT build FROM answers WHERE run = ?1);
