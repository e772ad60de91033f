-- What the answers of run ?1 and its build ?2 have in common.
SELECT r.id, r.time_us, r.name, r.constants, r.size_x, r.size_y, r.size_z, r.driver, r.function,
    r.options, r.lookup_only, r.range_varies, w.fragile, b.id, b.params, b.defines, b.kernel_items
FROM runs r
CROSS JOIN workloads w ON w.run = r.number
CROSS JOIN builds b ON b.run = r.number AND b.position = ?2
WHERE r.number = ?1;
