-- Sums of `cost`, taken once when the profile is written, so that the time to open a report does
-- not grow with the number of threads. They hold nothing that `cost` does not.

CREATE TABLE thread_total AS
SELECT thread, total(wait_seconds) AS wait_seconds, total(stall_seconds) AS stall_seconds,
  total(samples) AS samples,
  total(iif(verb = 'is profiled', seconds, 0)) AS overhead_seconds,
  total(iif(verb = 'is unsampled', seconds, 0)) AS unsampled_seconds
FROM metrics GROUP BY thread;

CREATE TEMP TABLE summed AS
SELECT sas, scope, file, line, array, pattern, cause_sas,
  total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
  total(wait_seconds) AS wait_seconds, total(samples) AS samples,
  total(bytes_read) AS bytes_read, total(bytes_written) AS bytes_written,
  total(entries) AS entries, total(iterations) AS iterations,
  max(estimated AND verb IN ('enters', 'iterates')) AS estimated
FROM metrics GROUP BY sas, scope, file, line, array, pattern, cause_sas;

CREATE TABLE line_total AS
SELECT file, line, array, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
  total(wait_seconds) AS wait_seconds, total(samples) AS samples,
  CAST(total(bytes_read) AS INTEGER) AS bytes_read,
  CAST(total(bytes_written) AS INTEGER) AS bytes_written
FROM summed GROUP BY file, line, array;

-- A wait counts for the loop of its cause.
CREATE TABLE array_loop_total AS
WITH by_pattern AS (
  SELECT c.array, s.loop, c.pattern, total(c.seconds) AS seconds,
    total(c.bytes_read + c.bytes_written) AS bytes
  FROM summed c JOIN sas s ON s.id = coalesce(c.cause_sas, c.sas)
  WHERE c.array IS NOT NULL AND s.loop IS NOT NULL
  GROUP BY c.array, s.loop, c.pattern
)
-- SQLite takes the bare column `pattern` from the row that has the maximum.
SELECT array, loop, total(seconds) AS seconds, CAST(total(bytes) AS INTEGER) AS bytes, pattern,
  CAST(max(bytes) AS INTEGER) AS pattern_bytes
FROM by_pattern GROUP BY array, loop;
CREATE INDEX array_loop_total_by_cost ON array_loop_total (array, seconds, bytes);

CREATE TABLE scope_total AS
WITH by_sas AS (
  SELECT sas, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds,
    total(wait_seconds) AS wait_seconds, total(samples) AS samples, total(entries) AS entries,
    total(iterations) AS iterations, max(estimated) AS estimated
  FROM summed GROUP BY sas
)
SELECT a.noun, total(c.seconds) AS seconds, total(c.stall_seconds) AS stall_seconds,
  total(c.wait_seconds) AS wait_seconds, total(c.samples) AS samples,
  total(iif(a.noun IN (s.function, s.loop, s.construct), c.seconds, 0)) AS self_seconds,
  CAST(total(iif(a.noun = s.scope, c.entries, 0)) AS INTEGER) AS entries,
  CAST(total(iif(a.noun = s.scope, c.iterations, 0)) AS INTEGER) AS iterations,
  max(a.noun = s.scope AND c.estimated) AS estimated
FROM by_sas c JOIN sas s ON s.id = c.sas JOIN active a ON a.sas = c.sas
GROUP BY a.noun;

CREATE TABLE run_total AS
SELECT CAST(round(total(samples)) AS INTEGER) AS samples, total(wait_seconds) AS wait_seconds,
  total(overhead_seconds) AS overhead_seconds, total(unsampled_seconds) AS unsampled_seconds,
  (SELECT total(seconds) FROM thread) AS thread_seconds,
  (SELECT coalesce(min(ended), 1) FROM process) AS ended
FROM thread_total;

DROP TABLE summed;
