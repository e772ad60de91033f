-- The answers of the kernel ?2 under the name ?3 on the device model ?1, by run and build.
SELECT a.run, build, mode, local_x, local_y, local_z, range_x, range_y, range_z,
    median_ns, low_ns, high_ns, rank, baseline
FROM workloads w CROSS JOIN answers a ON a.run = w.run
WHERE w.model = ?1 AND w.kernel = ?2 AND w.name = ?3 ORDER BY a.run, build;
