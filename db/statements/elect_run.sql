-- Makes a workload's latest complete run its current one. The order is total, so the choice does
-- not depend on the order in which runs arrived.
INSERT INTO workloads
SELECT number, model, kernel, name, constants, size_x, size_y, size_z
FROM runs
WHERE number = (
    SELECT number FROM runs
    WHERE (model, kernel, name, constants, size_x, size_y, size_z) = (?, ?, ?, ?, ?, ?, ?)
        AND stop <> 'unfinished'
    ORDER BY time_us DESC, id DESC LIMIT 1);
