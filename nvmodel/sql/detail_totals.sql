-- The totals that a run's summary does not need; see totals.sql. Where `cost` is small, they are
-- quick to take when asked for, and the writer makes each a view. So each is one statement, and its
-- name ends in `_total`.
--
-- Here `cost` and `metrics` may be summed over threads, so what needs a thread or a peer must read
-- `main.cost` or `main.metrics`.

CREATE TABLE line_total AS
SELECT file, line, array, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
  total(wait_seconds) AS wait_seconds, total(samples) AS samples,
  CAST(total(bytes_read) AS INTEGER) AS bytes_read,
  CAST(total(bytes_written) AS INTEGER) AS bytes_written
FROM metrics GROUP BY file, line, array;

-- Most sets have counts and no time, so only those with time are summed over all their nouns.
CREATE TABLE scope_total AS
WITH RECURSIVE by_sas AS MATERIALIZED (
  SELECT sas, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
    total(wait_seconds) AS wait_seconds, total(samples) AS samples, total(entries) AS entries,
    total(iterations) AS iterations, max(estimated AND verb IN ($CONTROL_VERBS)) AS estimated
  FROM metrics WHERE sas IS NOT NULL AND verb NOT IN ($ACCESS_VERBS) GROUP BY sas
), outward(sas, around) AS (
  SELECT sas, sas FROM by_sas WHERE seconds > 0 OR samples > 0
  UNION SELECT o.sas, s.parent FROM outward o JOIN sas s ON s.id = o.around WHERE s.parent NOT NULL
), held AS (
  SELECT DISTINCT o.sas, s.scope AS noun FROM outward o JOIN sas s ON s.id = o.around
), entered(id) AS (
  SELECT sas FROM cost UNION SELECT parent FROM entered JOIN sas USING (id)
), parts AS (
  SELECT a.noun, c.seconds, c.stall_seconds, c.wait_seconds, c.samples,
    iif(a.noun IN (s.function, s.loop, s.construct), c.seconds, 0) AS self_seconds, 0 AS entries,
    0 AS iterations, 0 AS estimated
  FROM held a JOIN by_sas c ON c.sas = a.sas JOIN sas s ON s.id = a.sas
  UNION ALL
  SELECT s.scope, 0, 0, 0, 0, 0, entries, iterations, estimated
  FROM by_sas c CROSS JOIN sas s ON s.id = c.sas
  UNION ALL
  SELECT DISTINCT scope, 0, 0, 0, 0, 0, 0, 0, 0 FROM entered JOIN sas USING (id)
)
SELECT noun, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
  total(wait_seconds) AS wait_seconds, total(samples) AS samples,
  total(self_seconds) AS self_seconds, CAST(total(entries) AS INTEGER) AS entries,
  CAST(total(iterations) AS INTEGER) AS iterations, max(estimated) AS estimated
FROM parts GROUP BY noun;

-- A wait's place is the construct or function that it is in; its cause's, the innermost loop too.
CREATE TABLE wait_total AS
SELECT c.verb, iif(p.kind = 'loop', s.function, c.scope) AS place, c.file, c.line, c.object,
  c.array, iif(cl.function = cs.function, cs.loop, cs.scope) AS cause, total(c.seconds) AS seconds,
  total(c.count) AS count
FROM cost c
LEFT JOIN sas s ON s.id = c.sas
LEFT JOIN noun p ON p.id = c.scope
LEFT JOIN sas cs ON cs.id = c.cause_sas
LEFT JOIN noun cl ON cl.id = cs.loop
WHERE c.verb IN (SELECT id FROM verb WHERE is_wait) GROUP BY 1, 2, 3, 4, 5, 6, 7;

CREATE TABLE transfer_total AS
SELECT c.verb, c.array, c.object, p.rank, c.peer, total(io_bytes) AS io_bytes,
  total(sent_bytes) AS sent_bytes, total(received_bytes) AS received_bytes,
  total(c.count) AS count, total(c.seconds) AS seconds
FROM main.metrics c
CROSS JOIN thread h ON h.id = c.thread CROSS JOIN process p ON p.id = h.process
WHERE c.pattern IS NULL AND c.verb IN ($TRANSFER_VERBS) GROUP BY 1, 2, 3, 4, 5;

CREATE TABLE declared_total AS
WITH RECURSIVE inside AS MATERIALIZED (
  SELECT sas, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
    total(wait_seconds) AS wait_seconds, total(bytes_read) AS bytes_read,
    total(bytes_written) AS bytes_written, total(io_bytes) AS io_bytes,
    total(sent_bytes) AS sent_bytes, total(received_bytes) AS received_bytes,
    total(samples) AS samples
  FROM metrics WHERE sas IN (SELECT id FROM sas WHERE phase OR sentence) GROUP BY sas
), outward(sas, around) AS (
  SELECT sas, sas FROM inside
  UNION SELECT o.sas, s.parent FROM outward o JOIN sas s ON s.id = o.around WHERE s.parent NOT NULL
), held AS (
  SELECT DISTINCT o.sas, s.scope AS noun FROM outward o JOIN sas s ON s.id = o.around
)
SELECT a.noun, total(seconds) AS seconds,
  total(iif(a.noun IN (s.phase, s.sentence), seconds, 0)) AS self_seconds,
  total(stall_seconds) AS stall_seconds, total(wait_seconds) AS wait_seconds,
  CAST(total(bytes_read) AS INTEGER) AS bytes_read,
  CAST(total(bytes_written) AS INTEGER) AS bytes_written,
  CAST(total(io_bytes) AS INTEGER) AS io_bytes, CAST(total(sent_bytes) AS INTEGER) AS sent_bytes,
  CAST(total(received_bytes) AS INTEGER) AS received_bytes,
  CAST(round(total(samples)) AS INTEGER) AS samples
FROM held a JOIN inside c ON c.sas = a.sas JOIN sas s ON s.id = a.sas
JOIN noun n ON n.id = a.noun WHERE n.kind IN ('phase', 'sentence') GROUP BY a.noun;
