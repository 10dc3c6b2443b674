-- The links of a mapping, for pruning.sql. :nouns is a JSON array: one array, or scopes of one name.
-- `a` is at the source level: a place where the array costs, or an array of the scopes. `b` is what
-- threads did for it at a lower level, and is NULL for reads and writes. As in `array_levels`, a
-- wait counts for its cause.
WITH RECURSIVE chosen AS MATERIALIZED (
  SELECT id, kind FROM noun WHERE id IN (SELECT value FROM json_each(:nouns))
), inside(id) AS (
  SELECT id FROM sas WHERE scope IN (SELECT id FROM chosen)
  UNION SELECT s.id FROM sas s JOIN inside ON s.parent = inside.id
), own AS (
  SELECT c.*, coalesce(s.loop, s.construct, s.function, 0) AS a
  FROM metrics c LEFT JOIN sas s ON s.id = coalesce(c.cause_sas, c.sas)
  WHERE c.array = (SELECT id FROM chosen WHERE kind = 'array')
  UNION ALL
  SELECT c.*, coalesce(c.array, 0) FROM (SELECT 1 FROM inside LIMIT 1) CROSS JOIN metrics c
  WHERE coalesce(c.cause_sas, c.sas) IN inside
), placed AS (
  -- The machine's verbs happen where the source says, so only library code is named again.
  SELECT own.*, iif(level = 'source', NULL, verb) AS lower_verb,
    CASE WHEN level = 'source' OR verb = 'faults' OR verb = 'is profiled' THEN NULL
      WHEN wait_seconds THEN coalesce(s.construct, own.scope)
      WHEN level = 'runtime' OR n.library NOT NULL THEN own.scope END AS lower_place
  FROM own LEFT JOIN sas s ON s.id = own.sas LEFT JOIN noun n ON n.id = own.scope
  WHERE seconds > 0 OR bytes_read + bytes_written + page_faults > 0
), grouped AS (
  SELECT a, lower_verb || ' ' || coalesce(lower_place, 0) AS b, lower_verb AS verb, lower_place,
    level, total(seconds) AS timed, total(samples) AS samples, total(bytes_read) AS bytes_read,
    total(bytes_written) AS bytes_written, total(io_bytes + sent_bytes + received_bytes) AS moved,
    total(page_faults) AS faults,
    min(bytes_read + bytes_written = 0 OR r.inexact_because IS NULL) AS exact
  FROM placed LEFT JOIN array r ON r.noun = placed.array GROUP BY 1, 2
), named AS NOT MATERIALIZED (
  SELECT n.id, n.kind, iif(n.kind = 'loop', 'loop in ' || fn.name, n.name) AS name, f.path, n.line
  FROM noun n LEFT JOIN noun fn ON fn.id = n.function LEFT JOIN file f ON f.id = n.file
), links AS (
  SELECT g.*, timed * $HAS_SECONDS AS seconds, (SELECT faults_exact FROM run) AS faults_exact,
    s.kind AS a_kind, s.name AS a_name, s.path AS a_file, s.line AS a_line,
    l.name AS b_name, l.path AS b_file, l.line AS b_line,
    iif('array' IN (SELECT kind FROM chosen), '(elsewhere)', '(no array)') AS a_unnamed
  FROM grouped g CROSS JOIN measured m
  LEFT JOIN named s ON s.id = g.a LEFT JOIN named l ON l.id = g.lower_place
)
