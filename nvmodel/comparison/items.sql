-- What one run brings to a comparison, in the order of its source. side.c defines the views
-- `array_figure` and `scope_figure` for the chosen metric, and `finding_figure`.
--
-- `spread` is how much more an array's time varies from one bin of its history to the next than
-- counting samples explains.
WITH bins AS (
  SELECT array, nanoseconds / 1e9 AS seconds,
    (nanoseconds - lag(nanoseconds) OVER (PARTITION BY thread, array ORDER BY bin)) / 1e9 AS step
  FROM history WHERE thread IN (SELECT thread FROM thread_total ORDER BY samples DESC LIMIT 8)
), spreads AS MATERIALIZED (
  SELECT coalesce(n.name, '(no array)') AS name, total(step * step) / 2 / total(seconds) AS spread
  FROM bins LEFT JOIN noun n ON n.id = bins.array GROUP BY bins.array
)
SELECT 'array' AS kind, a.name AS name, fn.name AS function, a.file AS file, a.line AS line,
  a.line AS last_line, NULL AS array, a.value, a.is_exact, a.wait_seconds, s.spread
FROM array_figure a
LEFT JOIN noun n ON n.kind = 'array' AND n.name = a.name
LEFT JOIN noun fn ON fn.id = n.function
LEFT JOIN spreads s ON s.name = a.name
UNION ALL
SELECT kind, iif(kind = 'loop', 'loop', name), iif(kind = 'function', NULL, function), file, line,
  last_line, NULL, value, is_exact, wait_seconds, NULL
FROM scope_figure
UNION ALL
SELECT 'finding', property,
  (SELECT n.name FROM noun n JOIN file p ON p.id = n.file
   WHERE n.kind = 'function' AND p.path = f.file AND n.line <= f.line ORDER BY n.line DESC LIMIT 1),
  file, line, line, array, value, 0, 0, NULL
FROM finding_figure f
ORDER BY kind, file, line, name
