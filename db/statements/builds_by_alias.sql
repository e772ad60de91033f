-- The builds on the device model ?1 that the binary ?2 was made from, with their whole options.
SELECT DISTINCT b.id, r.options || ' ' || b.defines
FROM aliases a CROSS JOIN runs r ON r.number = a.run CROSS JOIN builds b ON b.run = a.run
WHERE r.model = ?1 AND a.id = ?2 AND b.defines = '';
