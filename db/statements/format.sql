-- Whose database this is, its schema version, and whether it holds anything.
SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_master)
FROM pragma_application_id, pragma_user_version;
