-- The parameter is false with --no-source.
SELECT id, text FROM file WHERE text IS NOT NULL AND :with_source
