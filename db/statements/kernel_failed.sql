-- A row if a workload of the kernel ?2 stands as failed on the device model ?1.
SELECT 1 FROM runs
WHERE model = ?1 AND kernel = ?2 AND stop = 'failed'
    AND EXISTS (SELECT 1 FROM workloads WHERE run = number)
LIMIT 1;
