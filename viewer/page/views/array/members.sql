-- A declaration quotes the source.
SELECT type, type_size, name, iif(:with_source, declaration, NULL) AS declaration, offset_bytes,
  size_bytes
FROM member ORDER BY type, type_size, position LIMIT 10000
