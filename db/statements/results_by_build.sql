-- The results of the build ?2 on the device model ?1, in the order of answers_by_build.sql.
-- One is also fragile while a workload of the same kernel and name stands as failed.
SELECT run, build, run_id, time_us, name, constants, size_x, size_y, size_z, driver, function,
    options, lookup_only, range_varies,
    fragile OR run IN (
        SELECT w.run
        FROM (SELECT DISTINCT kernel, name FROM runs
              WHERE model = ?1 AND stop = 'failed'
                  AND EXISTS (SELECT 1 FROM workloads WHERE run = number)) f
        CROSS JOIN workloads w ON w.model = ?1 AND w.kernel = f.kernel AND w.name = f.name),
    build_id, params, defines, kernel_items
FROM results WHERE model = ?1 AND build_id = ?2 ORDER BY run, build;
