-- The views that explain arrays. Where a view has a column `array`, that is a `name` of `arrays`.

-- The main cause of an array's time. Stalls on an array that fits the cache, and is quick for each
-- byte, are part of the arithmetic. Where the source shows no pattern, the time for each byte
-- tells: no stream takes 16 ns for a cache line. One cached place that is slow again and again is
-- waiting for another core. With neither a pattern nor bytes, it is only known to be memory.
CREATE VIEW array_cause AS
WITH rated AS (
  SELECT t.*, a.size_bytes, m.cache_bytes, $HAS_STALL_SECONDS AS stalls,
    t.stall_seconds * 1e9 / nullif(t.bytes_read + t.bytes_written, 0) AS ns_per_byte,
    t.fault_seconds + t.allocator_seconds AS paging
  FROM array_total t JOIN array a ON a.noun = t.array CROSS JOIN measured m
), parts AS (
  SELECT *, sequential_seconds + iif(ns_per_byte > 0.25, 0, unknown_seconds) AS streaming,
    irregular_seconds + iif(ns_per_byte > 0.25, unknown_seconds, 0) AS irregular,
    iif(size_bytes <= cache_bytes AND (coalesce(ns_per_byte, 0) < 0.5 OR stall_samples < 20), 0,
      sequential_seconds + strided_seconds + irregular_seconds + unknown_seconds) AS memory
  FROM rated
)
SELECT array, CASE
    WHEN wait_seconds > max(0.001, memory) AND wait_seconds >= $MAIN_CAUSE_SHARE * seconds
      THEN 'waiting'
    WHEN io_seconds > 0.001 AND io_seconds >= $MAIN_CAUSE_SHARE * seconds THEN 'input and output'
    WHEN message_seconds > 0.001 AND message_seconds >= $MAIN_CAUSE_SHARE * seconds THEN 'messages'
    WHEN samples < 3 THEN NULL
    WHEN paging >= max(memory, 0.33 * (seconds - wait_seconds)) THEN 'faults'
    WHEN stalls IS NULL THEN NULL
    WHEN size_bytes <= cache_bytes AND stall_samples >= 20 AND ns_per_byte > 1.5
      AND repeated_seconds >= $MAIN_CAUSE_SHARE * seconds THEN 'waiting'
    WHEN memory < $MAIN_CAUSE_SHARE * (seconds - wait_seconds - paging) THEN 'arithmetic'
    WHEN ns_per_byte IS NULL AND unknown_seconds >= 0.5 * memory THEN 'memory'
    WHEN irregular >= max(streaming, strided_seconds) THEN 'irregular'
    WHEN strided_seconds >= streaming THEN 'strided'
    ELSE 'streaming' END AS cause
FROM parts;

-- `no_bytes` stands for the bytes where none were counted: that is zero only if no access can be
-- missing. An estimate from samples may be zero too.
CREATE VIEW array_counts AS
SELECT noun, inexact_because IS NULL AS exact,
  iif(inexact_because IS NULL OR inexact_because LIKE '% were sampled',
    (SELECT 0 * bytes FROM measured WHERE NOT partly), NULL) AS no_bytes
FROM array;

-- Errors are standard errors, from the number of samples.
CREATE VIEW arrays AS
WITH ids AS (
  SELECT noun AS id FROM array UNION ALL SELECT NULL WHERE EXISTS (SELECT 1 FROM thread)
)
SELECT coalesce(n.name, '(no array)') AS name, f.path AS file, n.line, a.size_bytes,
  coalesce(nullif(t.bytes_read, 0), k.no_bytes) AS bytes_read,
  coalesce(nullif(t.bytes_written, 0), k.no_bytes) AS bytes_written, k.exact,
  coalesce(t.seconds, 0.0) * $HAS_SECONDS AS seconds,
  coalesce(t.stall_seconds, 0.0) * $HAS_STALL_SECONDS AS stall_seconds,
  coalesce(t.wait_seconds, 0.0) * $HAS_WAIT_SECONDS AS wait_seconds,
  CAST(round(coalesce(t.page_faults, 0)) AS INTEGER) * $HAS_PAGE_FAULTS AS page_faults,
  coalesce(t.io_bytes, 0) * $HAS_IO_BYTES AS io_bytes,
  coalesce(t.sent_bytes, 0) * $HAS_SENT_BYTES AS sent_bytes,
  coalesce(t.received_bytes, 0) * $HAS_RECEIVED_BYTES AS received_bytes,
  CAST(round(coalesce(t.samples, 0)) AS INTEGER) AS samples,
  a.storage, a.element_type, a.allocations, a.inexact_because,
  hf.path AS hottest_loop_file, hn.line AS hottest_loop_line, h.pattern, h.stride, c.cause,
  coalesce(t.fault_seconds, 0.0) * $HAS_FAULT_SECONDS AS fault_seconds,
  coalesce(t.allocator_seconds, 0.0) * $HAS_ALLOCATOR_SECONDS AS allocator_seconds,
  a.mean_lifetime_seconds, a.allocated_bytes,
  CAST(round(coalesce(t.stall_samples, 0)) AS INTEGER) AS stall_samples,
  (t.seconds - t.wait_seconds - t.io_seconds - t.message_seconds
    - iif(n.id, 0, r.unsampled_seconds + r.overhead_seconds + r.resting_seconds))
    / sqrt(t.samples) AS seconds_error,
  t.stall_seconds / sqrt(t.stall_samples) AS stall_seconds_error,
  a.element_size, a.block_bytes / a.element_size AS elements, a.row_length,
  coalesce(t.io_seconds, 0.0) AS io_seconds,
  coalesce(t.message_seconds, 0.0) * $HAS_MESSAGE_SECONDS AS message_seconds,
  NOT EXISTS (SELECT 1 FROM estimated_io e WHERE e.array IS ids.id) AS io_exact, a.bounds
FROM ids CROSS JOIN measured m CROSS JOIN run_total r
LEFT JOIN array_total t ON t.array IS ids.id
LEFT JOIN array_cause c ON c.array = ids.id
LEFT JOIN array a ON a.noun = ids.id
LEFT JOIN array_counts k ON k.noun = ids.id
LEFT JOIN noun n ON n.id = ids.id
LEFT JOIN file f ON f.id = n.file
LEFT JOIN array_loop_total h ON h.rowid =
  (SELECT rowid FROM array_loop_total WHERE array = ids.id AND loop IS NOT NULL
   ORDER BY bytes_read + bytes_written > 0 DESC, seconds - wait_seconds DESC,
     bytes_read + bytes_written DESC LIMIT 1)
LEFT JOIN noun hn ON hn.id = h.loop
LEFT JOIN file hf ON hf.id = hn.file;

-- The merge policy: time that `arrays` splits stays in one row for its set of arrays.
CREATE VIEW merged_arrays AS
WITH shared AS (
  SELECT array, among, total(seconds) AS seconds, total(wait_seconds) AS wait_seconds,
    total(samples) AS samples
  FROM metrics WHERE among IS NOT NULL GROUP BY array, among
), given AS (
  SELECT n.name, total(seconds) AS seconds, total(wait_seconds) AS wait_seconds,
    total(samples) AS samples
  FROM shared JOIN noun n ON n.id = shared.array GROUP BY n.id
), kept AS (
  SELECT a.*, max(a.seconds - coalesce(g.seconds, 0), 0.0) AS own_seconds,
    max(a.wait_seconds - coalesce(g.wait_seconds, 0), 0.0) AS own_wait,
    CAST(max(round(a.samples - coalesce(g.samples, 0)), 0) AS INTEGER) AS own_samples,
    g.name IS NOT NULL AS gave
  FROM arrays a LEFT JOIN given g ON g.name = a.name
)
SELECT name, file, line, size_bytes, bytes_read, bytes_written, exact, own_seconds AS seconds,
  stall_seconds, own_wait AS wait_seconds, page_faults, io_bytes, sent_bytes, received_bytes,
  own_samples AS samples, storage, element_type, allocations, inexact_because, hottest_loop_file,
  hottest_loop_line, pattern, stride, cause, fault_seconds, allocator_seconds,
  mean_lifetime_seconds, allocated_bytes, stall_samples,
  iif(gave, (own_seconds - own_wait) / sqrt(own_samples), seconds_error) AS seconds_error,
  stall_seconds_error, element_size, elements, row_length, io_seconds, message_seconds, io_exact, bounds
FROM kept
UNION ALL
SELECT s.name, NULL, NULL, NULL, NULL, NULL, NULL, total(seconds) * $HAS_SECONDS,
  0.0 * $HAS_STALL_SECONDS, total(wait_seconds) * $HAS_WAIT_SECONDS, NULL, NULL, NULL, NULL,
  CAST(round(total(samples)) AS INTEGER), NULL, NULL,
  NULL, NULL, NULL, NULL, NULL, NULL,
  iif(total(wait_seconds) >= $MAIN_CAUSE_SHARE * total(seconds), 'waiting',
    iif($HAS_STALL_SECONDS, 'arithmetic', NULL)),
  0.0 * $HAS_FAULT_SECONDS, 0.0 * $HAS_ALLOCATOR_SECONDS, NULL, NULL, 0,
  total(seconds - wait_seconds) / sqrt(total(samples)), NULL, NULL, NULL, NULL, 0.0, 0.0, NULL, NULL
FROM shared JOIN array_set s ON s.id = shared.among CROSS JOIN measured m GROUP BY s.id;

-- `(whole)` is what names no field, such as the copy of an element. Accesses whose field is not
-- known have a name in brackets too, and may be missing from any named field.
CREATE VIEW fields AS
SELECT n.name AS array, coalesce(c.field, '(whole)') AS name,
  coalesce(nullif(CAST(total(bytes_read) AS INTEGER), 0), k.no_bytes) AS bytes_read,
  coalesce(nullif(CAST(total(bytes_written) AS INTEGER), 0), k.no_bytes) AS bytes_written,
  total(stall_seconds) * $HAS_STALL_SECONDS AS stall_seconds,
  CAST(round(total(stall_samples)) AS INTEGER) AS stall_samples,
  total(stall_seconds) / sqrt(total(stall_samples)) AS stall_seconds_error,
  k.exact AND (coalesce(c.field GLOB '(*', 1)
    OR c.array NOT IN (SELECT array FROM cost WHERE field GLOB '(*' AND array NOT NULL)) AS exact
FROM metrics c CROSS JOIN measured m JOIN noun n ON n.id = c.array
JOIN array_counts k ON k.noun = c.array
WHERE verb IN ($ACCESS_VERBS, 'stalls')
  AND c.array IN (SELECT array FROM cost WHERE field <> '(through a pointer)')
GROUP BY c.array, c.field;

-- The row with no line holds the accesses outside all loops. `pattern` is NULL where the source
-- does not show it. `line_use` is the share of each cache line that is used, from 0 to 1.
CREATE VIEW array_loops AS
SELECT n.name AS array, f.path AS file, l.line, fn.name AS function,
  coalesce(nullif(t.bytes_read, 0), k.no_bytes) AS bytes_read,
  coalesce(nullif(t.bytes_written, 0), k.no_bytes) AS bytes_written,
  t.seconds * $HAS_SECONDS AS seconds, t.stall_seconds * $HAS_STALL_SECONDS AS stall_seconds,
  t.wait_seconds * $HAS_WAIT_SECONDS AS wait_seconds,
  CAST(round(t.samples) AS INTEGER) AS samples,
  CAST(round(t.stall_samples) AS INTEGER) AS stall_samples,
  CAST(round(t.page_faults) AS INTEGER) * $HAS_PAGE_FAULTS AS page_faults,
  t.pattern, t.stride, min(t.line_use, 1.0) AS line_use, t.loop
FROM array_loop_total t CROSS JOIN measured m
JOIN noun n ON n.id = t.array
JOIN array_counts k ON k.noun = t.array
LEFT JOIN noun l ON l.id = t.loop
LEFT JOIN noun fn ON fn.id = l.function
LEFT JOIN file f ON f.id = l.file;

-- The fields that each loop uses together, busiest first.
CREATE VIEW loop_fields AS
WITH used AS (
  SELECT c.array, s.loop, c.field, total(c.bytes) AS bytes
  FROM cost c JOIN sas s ON s.id = c.sas WHERE c.field <> '(through a pointer)' AND c.bytes
  GROUP BY 1, 2, 3 ORDER BY 1, 2, 4 DESC, 3
)
SELECT n.name AS array, f.path AS file, l.line, fn.name AS function,
  group_concat(u.field, ', ') AS fields, count(*) AS field_count,
  CAST(total(u.bytes) AS INTEGER) AS bytes, t.seconds * $HAS_SECONDS AS seconds,
  t.stall_seconds * $HAS_STALL_SECONDS AS stall_seconds, CAST(round(t.samples) AS INTEGER) AS samples,
  min(t.line_use, 1.0) AS line_use, u.loop
FROM used u CROSS JOIN measured m
JOIN array_loop_total t ON t.array = u.array AND t.loop = u.loop
JOIN noun n ON n.id = u.array
JOIN noun l ON l.id = u.loop
LEFT JOIN noun fn ON fn.id = l.function
LEFT JOIN file f ON f.id = l.file
GROUP BY u.array, u.loop;

CREATE VIEW array_names AS
SELECT n.name AS array, a.name, fn.name AS function, f.path AS file,
  min(iif(bytes_read + bytes_written AND c.file = fn.file, c.line, NULL)) AS line,
  CAST(total(bytes_read) AS INTEGER) AS bytes_read,
  CAST(total(bytes_written) AS INTEGER) AS bytes_written, total(seconds) * $HAS_SECONDS AS seconds,
  total(stall_seconds) * $HAS_STALL_SECONDS AS stall_seconds,
  total(wait_seconds) * $HAS_WAIT_SECONDS AS wait_seconds,
  CAST(round(total(samples)) AS INTEGER) AS samples
FROM metrics c CROSS JOIN measured m
JOIN alias a ON a.id = c.alias
JOIN noun n ON n.id = c.array
LEFT JOIN noun fn ON fn.id = a.function
LEFT JOIN file f ON f.id = fn.file
GROUP BY n.name, c.alias;

CREATE VIEW array_threads AS
SELECT n.name AS array, p.rank, h.number AS thread, p.pid,
  coalesce(nullif(CAST(total(bytes_read) AS INTEGER), 0), k.no_bytes) AS bytes_read,
  coalesce(nullif(CAST(total(bytes_written) AS INTEGER), 0), k.no_bytes) AS bytes_written,
  total(c.seconds) * $HAS_SECONDS AS seconds,
  total(stall_seconds) * $HAS_STALL_SECONDS AS stall_seconds,
  total(wait_seconds) AS wait_seconds,
  CAST(round(total(page_faults)) AS INTEGER) * $HAS_PAGE_FAULTS AS page_faults,
  CAST(round(total(samples)) AS INTEGER) AS samples
FROM metrics c CROSS JOIN measured m
JOIN noun n ON n.id = c.array
JOIN array_counts k ON k.noun = c.array
JOIN thread h ON h.id = c.thread
JOIN process p ON p.id = h.process
GROUP BY n.name, c.thread;

-- Part p of `parts` starts at element p * elements / parts. Unseen parts have no row.
CREATE VIEW array_parts AS
SELECT n.name AS array, p.rank, h.number AS thread, p.pid, t.part, t.parts, t.reads, t.writes,
  t.stall_seconds, t.first_touches, a.block_bytes / a.element_size AS elements, a.row_length
FROM part t
JOIN array a ON a.noun = t.array
JOIN noun n ON n.id = t.array
JOIN thread h ON h.id = t.thread
JOIN process p ON p.id = h.process;

-- Sampled time in bins of one width, counted from zero. Empty bins have no row. Here alone,
-- `stall_seconds` include page faults and the allocator.
CREATE VIEW array_history AS
WITH timed AS (
  SELECT array, t.history_start + bin * t.bin_seconds AS start, t.bin_seconds AS width,
    nanoseconds / 1e9 AS seconds, stall_nanoseconds / 1e9 AS stall_seconds
  FROM history JOIN thread t ON t.id = history.thread
), span AS (
  SELECT min(start) AS first, max(start + width) - min(start) AS length,
    max(max(width), (max(start + width) - min(start)) / 64) AS width
  FROM timed
), binned AS (
  SELECT array, CAST((start - first) / s.width + 1e-4 AS INTEGER) AS bin, s.width, s.length,
    seconds, stall_seconds
  FROM timed, span s
)
SELECT coalesce(n.name, '(no array)') AS array, bin,
  CAST(length / width + 0.9999 AS INTEGER) AS bins, bin * width AS start_seconds,
  width AS bin_seconds, total(seconds) AS seconds, total(stall_seconds) AS stall_seconds
FROM binned LEFT JOIN noun n ON n.id = binned.array GROUP BY n.name, bin;

-- An array's costs at each level. The source level holds all its time, by the loop that it counts
-- for; the two lower levels share the same time out by what the thread was really doing, and
-- `place` is the construct or function in which it did so.
CREATE VIEW array_levels AS
WITH placed AS (
  SELECT c.array, 'source' AS level,
    iif(verb IN ($ACCESS_VERBS), verb, iif(wait_seconds, 'is waited for', 'is worked on')) AS verb,
    coalesce(s.loop, s.construct, s.function) AS place, seconds,
    bytes_read + bytes_written AS bytes, samples AS count
  FROM metrics c LEFT JOIN sas s ON s.id = coalesce(c.cause_sas, c.sas)
  WHERE seconds > 0 OR bytes_read + bytes_written > 0
  UNION ALL
  SELECT c.array, level, verb, iif(wait_seconds, coalesce(s.construct, c.scope), c.scope), seconds,
    io_bytes + sent_bytes + received_bytes, count
  FROM metrics c LEFT JOIN sas s ON s.id = c.sas WHERE level <> 'source' AND NOT events
)
SELECT coalesce(n.name, '(no array)') AS array, level, verb,
  iif(p.kind = 'loop', 'loop in ' || fn.name, p.name) AS place, f.path AS file, p.line,
  total(seconds) AS seconds, CAST(total(bytes) AS INTEGER) AS bytes,
  CAST(round(total(count)) AS INTEGER) AS count
FROM placed
LEFT JOIN noun n ON n.id = placed.array
LEFT JOIN noun p ON p.id = placed.place
LEFT JOIN noun fn ON fn.id = p.function
LEFT JOIN file f ON f.id = p.file
GROUP BY n.name, level, verb, placed.place;
