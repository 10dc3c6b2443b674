-- Replaces the run of fixture.sql by one of a known law, on `p` threads at size `n` from the table
-- `given`. Its elapsed seconds are the sum of:
--   serial code   0.5 n
--   line 10       8 n^2 / p               perfectly parallel, and of another complexity
--   line 20       4 n / p * (2 - 1 / p)   a triangular loop
--   line 30       4 n / min(p, 2)         two threads use all the bandwidth
--   line 40       0.1 log2(p)             barriers
DELETE FROM cost; DELETE FROM sas; DELETE FROM thread; DELETE FROM noun WHERE id IN (2, 3);
UPDATE array SET size_bytes = 1 << 30;
UPDATE process SET processors = (SELECT cores FROM given), processor_set = 1;
UPDATE launch SET command = './solver ' || (SELECT n FROM given), seconds = (
  SELECT 0.5 * n + 8.0 * n * n / p + 4.0 * n / p * (2 - 1.0 / p) + 4.0 * n / min(p, 2) + 0.1 * log2(p)
  FROM given);
INSERT INTO thread (id, process, number, tid, seconds, preempted_seconds)
SELECT value, 1, value - 1, value, seconds, 0 FROM generate_series(1, (SELECT p FROM given)), launch;
INSERT INTO verb VALUES (8, 'idles', 'runtime', 1, 0);

INSERT INTO noun (id, kind, name, file, line, function, counts_entries, counts_iterations)
SELECT value, 'construct', 'parallel for', 2, value, 1, 1, 0 FROM generate_series(10, 40, 10)
UNION ALL SELECT value, 'loop', 'for', 2, value, 1, 1, 1 FROM generate_series(11, 51, 10);
INSERT INTO sas (id, parent, scope, function, loop, construct)
SELECT id, NULL, id, 1, NULL, id FROM noun WHERE kind = 'construct'
UNION ALL SELECT id, nullif(id - 1, 50), id, 1, id, nullif(id - 1, 50) FROM noun WHERE kind = 'loop';

WITH t AS (SELECT id, p, 1.0 * n AS n, (2.0 * id - 1) / p / p AS slope FROM thread, given),
spent(thread, sas, array, verb, seconds, count) AS (
  SELECT id, 51, 6, 1, 0.5 * n, NULL FROM t WHERE id = 1
  UNION ALL SELECT id, 51, NULL, 6, 0, 1e6 * n FROM t WHERE id = 1
  UNION ALL SELECT id, NULL, 6, 8, 0.5 * n, 1 FROM t WHERE id > 1
  UNION ALL SELECT id, 11, NULL, 1, 8 * n * n / p, NULL FROM t
  UNION ALL SELECT id, 11, NULL, 6, 0, 1e8 * n * n / p FROM t
  UNION ALL SELECT id, 21, 5, 1, 4 * n * slope, NULL FROM t
  UNION ALL SELECT id, 21, NULL, 6, 0, 1e8 * n * slope FROM t
  UNION ALL SELECT id, 20, 5, 3, 4 * n * ((2.0 * p - 1) / p / p - slope), 1 FROM t
  UNION ALL SELECT id, 31, 4, 2, 4 * n / min(p, 2), NULL FROM t
  UNION ALL SELECT id, 31, NULL, 6, 0, 1e8 * n / p FROM t
  UNION ALL SELECT id, 40, NULL, 3, 0.1 * log2(p), 1e5 FROM t
)
INSERT INTO cost (thread, sas, scope, array, verb, seconds, bytes, count, estimated, line_bytes)
SELECT thread, sas, sas, array, verb, seconds, 0, coalesce(count, seconds * 1000), 0, 0 FROM spent
