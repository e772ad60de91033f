-- The kernel that was last tuned under the name ?2 on the device model ?1, and how many were.
SELECT w.kernel, count(*) OVER ()
FROM workloads w INDEXED BY workloads_by_name CROSS JOIN runs r ON r.number = w.run
WHERE w.model = ?1 AND w.name = ?2
GROUP BY w.kernel ORDER BY max(r.time_us) DESC, w.kernel LIMIT 1;
