-- The results of the build ?2 on the device model ?1, in the order of answers_by_build.sql.
SELECT run, build, run_id, time_us, name, constants, size_x, size_y, size_z, driver, function,
    options, lookup_only, range_varies, fragile, build_id, params, defines, kernel_items
FROM results WHERE model = ?1 AND build_id = ?2 ORDER BY run, build;
