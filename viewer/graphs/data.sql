-- The links of the data graph, for pruning.sql: `a` is an array, and `b` a loop, or 0 outside loops.
WITH links AS (
  SELECT t.array AS a, coalesce(t.loop, 0) AS b, t.seconds * $HAS_SECONDS AS seconds, t.samples,
    t.bytes_read, t.bytes_written, a.inexact_because IS NULL AS exact, 0 AS moved, 0 AS faults,
    n.name AS array, a.size_bytes, whole.seconds * $HAS_SECONDS AS array_seconds,
    whole.samples AS array_samples, f.path AS file, l.line, fn.name AS function
  FROM array_loop_total t CROSS JOIN measured m
  JOIN noun n ON n.id = t.array
  JOIN array a ON a.noun = t.array
  JOIN array_total whole ON whole.array = t.array
  LEFT JOIN noun l ON l.id = t.loop
  LEFT JOIN noun fn ON fn.id = l.function
  LEFT JOIN file f ON f.id = l.file
)
