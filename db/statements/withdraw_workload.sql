-- A workload's current run, and by cascade its answers.
DELETE FROM workloads
WHERE (model, kernel, name, constants, size_x, size_y, size_z) = (?, ?, ?, ?, ?, ?, ?);
