-- Grows the tests' fixture to 100 files of 1,000 lines, with a function, a loop and an array for each
-- 20 lines. Each of 256 threads works in a tenth of the loops, on three arrays in each.
CREATE TEMP TABLE number AS
WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < 4999) SELECT n FROM up;

INSERT INTO file (id, path, text)
SELECT 10 + n / 50, printf('/src/part%d.c', n / 50), group_concat(
  printf('double field%d[N];%svoid kernel%d(int n) {%s  for (int i = 1; i < n; i++)%s', n, char(10),
    n, char(10), char(10))
  || printf('    field%d[i] = 0.5 * field%d[i - 1] + field%d[i]; // relax%s', n, (n + 1) % 5000,
    (n + 2) % 5000, char(10))
  || replace(printf('%.15c', '.'), '.', printf('  total%d += scale(n, %d, "step");%s', n, n, char(10)))
  || '}' || char(10), '')
FROM number GROUP BY n / 50;

INSERT INTO thread (id, process, number, tid, seconds, preempted_seconds)
SELECT 3 + n, 1, 2 + n, 72 + n, 5.0, 0 FROM number WHERE n < 254;
UPDATE thread SET history_start = 0, started = 0, bin_seconds = 5.0 / 64;

CREATE TEMP VIEW kernel AS SELECT n, 10 + n / 50 AS file, 20 * (n % 50) AS line FROM number;
INSERT INTO noun (id, kind, name, file, line, last_line, parent, function, counts_entries,
                  counts_iterations)
SELECT 10000 + n, 'array', 'field' || n, file, line + 1, NULL, NULL, NULL, 0, 0 FROM kernel
UNION ALL
SELECT 20000 + n, 'function', 'kernel' || n, file, line + 2, line + 20, NULL, 20000 + n, 0, 0
FROM kernel
UNION ALL
SELECT 30000 + n, 'loop', 'for', file, line + 3, line + 4, 20000 + n, 20000 + n, 1, 1 FROM kernel;

INSERT INTO array (noun, storage, element_type, element_size, size_bytes, block_bytes)
SELECT 10000 + n, 'global', 'double', 8, 8 << 20, 8 << 20 FROM number;

INSERT INTO sas (id, parent, scope, function, loop)
SELECT 20000 + n, 1, 20000 + n, 20000 + n, NULL FROM number
UNION ALL SELECT 30000 + n, 20000 + n, 30000 + n, 20000 + n, 30000 + n FROM number;

INSERT INTO cost (thread, sas, scope, file, line, array, verb, pattern, seconds, bytes, count,
                  estimated, line_bytes)
SELECT t.id, 30000 + k.n, 30000 + k.n, file, line + 4, 10000 + (k.n + max(use.n - 1, 0)) % 5000,
  iif(use.n, 4, 2), 'sequential', iif(use.n, 0, 6.0 / (10 + k.n)), iif(use.n, 8000 * (t.id + k.n), 0),
  iif(use.n, 0, 1500.0 / (10 + k.n)), 0, 0
FROM thread t, kernel k, (SELECT n FROM number LIMIT 4) use WHERE (k.n + t.id) % 10 = 0;

INSERT INTO history (thread, array, bin, nanoseconds, stall_nanoseconds)
SELECT t.id, 10000 + (n * t.id) % 200, n % 64, 15e6, 10e6 FROM thread t, number WHERE n < 256;

INSERT INTO span (thread, sas, start_milliseconds, end_milliseconds)
SELECT thread, sas, 0, 5000 FROM cost WHERE seconds > 0.01;

INSERT INTO part (thread, array, part, reads, writes, stall_seconds, first_touches, parts)
SELECT 1 + p.n / 4, 10000 + a.n, p.n, 100, 50, 0.001, 2, 1024
FROM number a, number p WHERE a.n < 12 AND p.n < 1024
UNION ALL
SELECT 1 + 4 * p.n, 10000 + a.n, p.n, 100, 50, 0, 2, 64 FROM number a, number p
WHERE a.n >= 12 AND p.n < 64;
