SELECT id, path, text IS NOT NULL AS has_text FROM file
