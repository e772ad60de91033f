-- Runs by name ?1, model ?2, kernel ?3 and fingerprint ?4, each unless NULL; if ?5, only those that
-- give answers.
SELECT * FROM runs
WHERE (?1 IS NULL OR name = ?1) AND (?2 IS NULL OR model = ?2) AND (?3 IS NULL OR kernel = ?3)
    AND (?4 IS NULL OR fingerprint = ?4)
    AND (NOT ?5 OR (stop <> 'failed' AND number IN (SELECT run FROM workloads)))
ORDER BY name, constants, size_z > 0, size_y > 0, size_x, size_y, size_z, device, model, kernel,
    time_us, id;
