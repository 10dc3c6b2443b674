-- The names that a mapping can be asked for, arrays first and the costliest first. The parameter
-- is 'array' for arrays alone. Scopes of one name count as one, and give way to an array's name.
WITH known AS (
  SELECT n.id, n.kind, n.name, n.name AS title, NULL AS file, NULL AS line, t.seconds,
    t.bytes_read + t.bytes_written AS bytes
  FROM noun n LEFT JOIN array_total t ON t.array = n.id WHERE n.kind = 'array'
  UNION ALL
  SELECT n.id, n.kind, iif(n.kind = 'function', n.name, f.path || ':' || n.line),
    iif(n.kind = 'loop', 'loop in ' || fn.name, n.name), f.path, n.line, NULL, NULL
  FROM noun n LEFT JOIN noun fn ON fn.id = n.function LEFT JOIN file f ON f.id = n.file
  WHERE ?1 <> 'array' AND n.kind IN ('function', 'loop', 'construct')
    AND (n.kind <> 'function' OR n.name NOT IN (SELECT name FROM noun WHERE kind = 'array'))
)
SELECT name, min(id), kind, title, file, line, json_group_array(id) AS ids
FROM known WHERE name NOT NULL
GROUP BY name, kind = 'array' ORDER BY kind <> 'array', seconds DESC, bytes DESC, name
