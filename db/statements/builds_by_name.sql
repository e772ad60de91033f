-- The builds with answers of the kernel ?2 under the name ?3 on the device model ?1.
SELECT DISTINCT r.build_id, ''
FROM workloads w CROSS JOIN results r INDEXED BY results_by_run ON r.run = w.run
WHERE w.model = ?1 AND w.kernel = ?2 AND w.name = ?3;
