-- The builds of the kernel ?2 that were tried on the device model ?1, with their whole options.
SELECT DISTINCT b.id, r.options || ' ' || b.defines
FROM workloads w CROSS JOIN runs r ON r.number = w.run CROSS JOIN builds b ON b.run = w.run
WHERE w.model = ?1 AND w.kernel = ?2;
