-- Divides a run into periods with no help from the program. A stage is an outermost loop with all
-- that runs inside it, or a set of sentences that is in no loop; `span` says when each ran.

-- Each set that took time, with its stage.
CREATE TEMP VIEW staged_sets AS
WITH RECURSIVE timed AS MATERIALIZED (
  SELECT sas, total(seconds) AS seconds, total(iif(verb IN (
    SELECT id FROM verb WHERE name IN ($FILE_VERBS)), seconds, 0)) AS io_seconds
  FROM cost WHERE seconds > 0 AND sas NOT NULL AND verb NOT IN (
    SELECT id FROM verb WHERE name IN ($STANDBY_VERBS))
  GROUP BY sas
), outward(sas, around, seconds, io_seconds) AS (
  SELECT sas, sas, seconds, io_seconds FROM timed
  UNION ALL
  SELECT o.sas, p.id, seconds, io_seconds
  FROM outward o CROSS JOIN sas s ON s.id = o.around CROSS JOIN sas p ON p.id = s.parent WHERE p.loop
)
SELECT sas, min(around) AS stage, seconds, io_seconds FROM outward GROUP BY sas;

-- When each thread's first bin began, in seconds from the start of the run. A process on another
-- host is taken to start with it.
CREATE TEMP VIEW thread_origins AS
SELECT *, iif(history_start - $TIME_ORIGIN < (SELECT seconds FROM launch),
  history_start - $TIME_ORIGIN, 0) AS origin
FROM thread;

CREATE TEMP VIEW spans AS
WITH origins AS MATERIALIZED (SELECT id, process, origin FROM thread_origins)
SELECT sas, process, origin + start_milliseconds / 1e3 AS start_seconds,
  origin + end_milliseconds / 1e3 AS end_seconds
FROM span JOIN origins ON origins.id = span.thread;

-- The main loop need not be the longest, in a short run. It is the one that goes over its data
-- again and again, where set-up fills arrays once or reads files. Loops that weigh a quarter as
-- much are periods of their own, or part of the main loop if they run beside it.
CREATE TEMP VIEW periods AS
WITH sets AS MATERIALIZED (
  SELECT t.*, s.loop FROM staged_sets t JOIN sas s ON s.id = t.sas
), traffic AS (
  SELECT stage, total(read) AS read, total(written) AS written, total(size_bytes) AS size
  FROM (SELECT stage, array, total(bytes_read) AS read, total(bytes_written) AS written
        FROM (SELECT DISTINCT stage, loop FROM sets) JOIN array_loop_total USING (loop)
        GROUP BY 1, 2) t
  JOIN array a ON a.noun = t.array GROUP BY stage
), times AS (
  SELECT stage, avg(first) AS first, avg(last) AS last
  FROM (SELECT stage, min(start_seconds) AS first, max(end_seconds) AS last
        FROM spans JOIN sets USING (sas) GROUP BY stage, process)
  GROUP BY stage
), stages AS MATERIALIZED (
  SELECT stage, first, last, seconds, seconds * CASE
      WHEN io_seconds > 0.5 * seconds THEN 0.2 WHEN read + written > 3.5 * size THEN 5
      WHEN written > read THEN 0.2 ELSE 1 END AS weight
  FROM (SELECT stage, total(seconds) AS seconds, total(io_seconds) AS io_seconds FROM sets
        WHERE loop OR NOT (SELECT counted FROM launch) GROUP BY stage)
  JOIN times USING (stage) LEFT JOIN traffic USING (stage)
  WHERE seconds > 0.05 * (SELECT total(seconds) FROM sets)
), main AS MATERIALIZED (
  SELECT * FROM stages ORDER BY weight DESC LIMIT 1
), major AS MATERIALIZED (
  SELECT iif(min(s.last, m.last) - max(s.first, m.first) >= 0.5 * (s.last - s.first)
      OR min(s.last, m.last) - max(s.first, m.first) >= 0.5 * (m.last - m.first), m.stage, s.stage)
      AS id, m.stage AS main, min(s.first) AS first, max(s.last) AS last
  FROM stages s, main m WHERE s.weight >= 0.25 * m.weight GROUP BY 1
), parts(kind, stage, first, last) AS (
  SELECT iif(id = main, 'the main loop', 'another loop'), id, first, last FROM major
  UNION ALL SELECT 'set-up', NULL, 0.0, min(first) FROM major
  UNION ALL
  SELECT 'between loops', NULL, max(last) OVER (ORDER BY first), lead(first) OVER (ORDER BY first)
  FROM major
  UNION ALL SELECT 'wind-down', NULL, max(last), max(max(last), (SELECT seconds FROM launch),
    (SELECT max(end_seconds) FROM spans)) FROM major
)
SELECT CASE p.kind
    WHEN 'another loop' THEN iif(n.kind = 'loop', 'the loop at ' || place(f.path, n.line), n.name)
    ELSE p.kind END AS name,
  p.kind, first AS start_seconds, last AS end_seconds, last - first AS seconds, f.path AS file,
  n.line, coalesce(fn.name, n.name) AS function, stage
FROM parts p LEFT JOIN sas s ON s.id = p.stage LEFT JOIN noun n ON n.id = s.scope
LEFT JOIN noun fn ON fn.id = n.function LEFT JOIN file f ON f.id = n.file
WHERE last > first ORDER BY first;
