-- The answers of the build ?2 on the device model ?1, run by run.
SELECT run, build, mode, local_x, local_y, local_z, range_x, range_y, range_z,
    median_ns, low_ns, high_ns, rank, baseline
FROM answers WHERE model = ?1 AND build_id = ?2 ORDER BY run, build, trial;
