-- Each device model as its latest run saw it. The recursion skips through the index from one model
-- to the next, where DISTINCT would read every run.
WITH RECURSIVE models (id) AS (
    SELECT min(model) FROM runs
    UNION ALL
    SELECT (SELECT min(model) FROM runs WHERE model > models.id) FROM models WHERE id IS NOT NULL)
SELECT model, vendor, device, driver, device_kind, compute_units, max_items, max_x, max_y, max_z,
    local_bytes
FROM models CROSS JOIN runs
    ON number = (SELECT number FROM runs WHERE model = models.id ORDER BY time_us DESC LIMIT 1);
