-- The views of waits, files, messages, the kernel, counters and the program's own sentences.

-- Each wait twice over: where it was suffered, and what its cause was working on. A wait for a
-- message has no cause in its process, and its array is the one that was awaited.
CREATE VIEW waits AS
SELECT v.name AS kind, iif(p.kind = 'loop', 'loop in ' || fn.name, p.name) AS place,
  f.path AS file, t.line, fn.name AS function, o.name AS object,
  coalesce(n.name, '(no array)') AS array, cn.name AS cause_function, cf.path AS cause_file,
  c.line AS cause_line, iif(c.kind = 'construct', c.name, c.kind) AS cause_kind, t.seconds,
  CAST(round(t.count) AS INTEGER) * m.calls AS count
FROM wait_total t CROSS JOIN measured m JOIN verb v ON v.id = t.verb
LEFT JOIN noun p ON p.id = t.place
LEFT JOIN noun fn ON fn.id = p.function
LEFT JOIN file f ON f.id = t.file
LEFT JOIN noun o ON o.id = t.object
LEFT JOIN noun n ON n.id = t.array
LEFT JOIN noun c ON c.id = t.cause
LEFT JOIN noun cn ON cn.id = c.function
LEFT JOIN file cf ON cf.id = c.file;

CREATE VIEW files AS
SELECT coalesce(o.name, '(unknown)') AS name, coalesce(n.name, '(no array)') AS array,
  CAST(total(iif(verb = 'reads file', io_bytes, 0)) AS INTEGER) * $HAS_IO_BYTES AS bytes_read,
  CAST(total(iif(verb = 'writes file', io_bytes, 0)) AS INTEGER) * $HAS_IO_BYTES AS bytes_written,
  CAST(total(io_bytes) AS INTEGER) * $HAS_IO_BYTES AS io_bytes,
  CAST(total(count) AS INTEGER) * $HAS_IO_CALLS AS calls,
  total(seconds) AS seconds,
  NOT EXISTS (SELECT 1 FROM estimated_io e WHERE e.array IS t.array AND e.object IS t.object) AS exact
FROM transfer_total t CROSS JOIN measured m
LEFT JOIN noun o ON o.id = t.object LEFT JOIN noun n ON n.id = t.array
WHERE verb IN ($FILE_VERBS) GROUP BY t.object, t.array;

-- How each file was gone through. A mapped file is an array: it has that one's pattern, and the time
-- of its page faults.
CREATE VIEW file_patterns AS
WITH calls AS MATERIALIZED (
  SELECT object, array, v.name = 'writes file' AS writes, file_pattern, p.rank, total(bytes) AS bytes,
    total(count) AS calls, total(c.seconds) AS seconds
  FROM cost c JOIN verb v ON v.id = c.verb
  JOIN thread h ON h.id = c.thread JOIN process p ON p.id = h.process
  WHERE v.name IN ($FILE_VERBS) GROUP BY 1, 2, 3, 4, 5
), shared AS (
  SELECT object FROM calls WHERE writes AND bytes AND object IN (SELECT id FROM noun WHERE name NOT GLOB '<*>')
  GROUP BY object
  HAVING count(DISTINCT rank) > 1 AND total(calls) >= $MANY_EVENTS
    AND total(bytes) < $SMALL_WRITE_BYTES * total(calls)
), patterns AS (
  SELECT object, array, iif(writes, 'written', 'read') AS access,
    iif(writes AND object IN shared, 'small writes by many ranks', file_pattern) AS pattern,
    count(DISTINCT rank) AS ranks, total(bytes) AS bytes, total(calls) AS calls, total(seconds) AS seconds
  FROM calls WHERE bytes GROUP BY 1, 2, 3, 4
  UNION ALL
  SELECT object, c.array, 'mapped', (
      SELECT replace(pattern, 'irregular', 'random') FROM array_loop_total
      WHERE array = c.array AND pattern <> 'repeated' ORDER BY weight DESC),
    count(DISTINCT p.rank), NULL, NULL, (SELECT fault_seconds FROM array_total WHERE array = c.array)
  FROM cost c JOIN thread h ON h.id = c.thread JOIN process p ON p.id = h.process
  WHERE c.verb = (SELECT id FROM verb WHERE name = 'maps file') GROUP BY 1, 2
)
SELECT o.name, coalesce(n.name, '(no array)') AS array, access, pattern, ranks,
  CAST(bytes AS INTEGER) AS bytes, CAST(calls AS INTEGER) AS calls, seconds, access <> 'mapped' AS timed,
  NOT EXISTS (SELECT 1 FROM estimated_io e WHERE e.array IS t.array AND e.object IS t.object) AS exact
FROM patterns t JOIN noun o ON o.id = t.object LEFT JOIN noun n ON n.id = t.array;

-- The rank-by-rank matrix of each array. Both ends record a message, each with its own array, so
-- take one `direction` at a time. The other rank is NULL where there is no single one.
CREATE VIEW messages AS
SELECT coalesce(n.name, '(no array)') AS array, o.name AS communicator,
  iif(verb = 'sends', 'sent', 'received') AS direction,
  iif(verb = 'sends', t.rank, t.peer) AS from_rank, iif(verb = 'sends', t.peer, t.rank) AS to_rank,
  CAST(sent_bytes + received_bytes AS INTEGER) AS bytes, CAST(count AS INTEGER) AS calls, seconds
FROM transfer_total t LEFT JOIN noun o ON o.id = t.object LEFT JOIN noun n ON n.id = t.array
WHERE verb IN ($MESSAGE_VERBS);

-- The arrays behind a message buffer: those read by a loop that fills it, or written by one that
-- empties it. An array that the program uses far more than it sends or receives is no buffer.
CREATE VIEW packed_from AS
WITH buffers AS (
  SELECT array, 1 AS sends FROM array_total WHERE sent_bytes AND bytes_written <= 4 * sent_bytes
  UNION ALL
  SELECT array, 0 FROM array_total WHERE received_bytes AND bytes_read <= 4 * received_bytes
)
SELECT bn.name AS buffer, iif(sends, 'source', 'destination') AS role, n.name AS array,
  f.path AS file, l.line, fn.name AS function,
  iif(sends, other.bytes_read, other.bytes_written) AS bytes
FROM buffers b
JOIN array_loop_total own ON own.array = b.array AND iif(sends, own.bytes_written, own.bytes_read)
JOIN array_loop_total other ON other.loop = own.loop AND other.array <> b.array
  AND iif(sends, other.bytes_read, other.bytes_written)
JOIN noun bn ON bn.id = b.array
JOIN noun n ON n.id = other.array
JOIN noun l ON l.id = own.loop
LEFT JOIN noun fn ON fn.id = l.function
LEFT JOIN file f ON f.id = l.file;

-- System time, by the function of the kernel's that was running, and then by its whole stack.
CREATE VIEW kernel AS
SELECT coalesce(n.name, '(no array)') AS array, o.name AS object, call, k.function,
  total(seconds) AS seconds, sum(samples) AS samples
FROM kernel_cost k LEFT JOIN noun n ON n.id = k.array LEFT JOIN noun o ON o.id = k.object
GROUP BY k.array, k.object, call, k.function;

CREATE VIEW kernel_stacks AS
SELECT coalesce(n.name, '(no array)') AS array, o.name AS object, call, stack,
  total(seconds) AS seconds, sum(samples) AS samples
FROM kernel_cost k LEFT JOIN noun n ON n.id = k.array LEFT JOIN noun o ON o.id = k.object
GROUP BY k.array, k.object, call, stack;

-- The events that `--event` asked for. Each sample stands for those since the one before.
CREATE VIEW counters AS
SELECT o.name AS event, coalesce(n.name, '(no array)') AS array, f.path AS file, c.line,
  lf.path AS loop_file, l.line AS loop_line, fn.name AS function,
  CAST(total(c.count) AS INTEGER) AS count,
  total(c.count) / sum(total(c.count)) OVER (PARTITION BY c.object) AS share, 0 AS exact
FROM noun o JOIN cost c ON c.object = o.id
LEFT JOIN noun n ON n.id = c.array
LEFT JOIN file f ON f.id = c.file
LEFT JOIN sas s ON s.id = c.sas
LEFT JOIN noun l ON l.id = s.loop
LEFT JOIN file lf ON lf.id = l.file
LEFT JOIN noun fn ON fn.id = s.function
WHERE o.kind = 'event' GROUP BY c.object, c.array, c.file, c.line, s.loop, s.function;

-- What the program declares through parlance.h. The figures include all that ran meanwhile.
CREATE VIEW declared AS
SELECT n.kind, n.sentence_level AS level, n.sentence_verb AS verb, n.name,
  t.seconds * $HAS_SECONDS AS seconds, t.self_seconds * $HAS_SECONDS AS self_seconds,
  t.stall_seconds * $HAS_STALL_SECONDS AS stall_seconds,
  t.wait_seconds * $HAS_WAIT_SECONDS AS wait_seconds,
  t.bytes_read * $HAS_BYTES_READ AS bytes_read,
  t.bytes_written * $HAS_BYTES_WRITTEN AS bytes_written,
  t.io_bytes, t.sent_bytes * $HAS_SENT_BYTES AS sent_bytes,
  t.received_bytes * $HAS_RECEIVED_BYTES AS received_bytes, t.samples,
  NOT (t.io_bytes AND EXISTS (SELECT 1 FROM estimated_io)) AS io_exact
FROM declared_total t CROSS JOIN measured m JOIN noun n ON n.id = t.noun;

CREATE VIEW sentences AS
SELECT level, verb, name AS noun, seconds, self_seconds, stall_seconds, wait_seconds, bytes_read,
  bytes_written, io_bytes, sent_bytes, received_bytes, samples, io_exact
FROM declared WHERE kind = 'sentence';

CREATE VIEW phases AS
SELECT name, seconds, self_seconds, stall_seconds, wait_seconds, bytes_read, bytes_written,
  io_bytes, sent_bytes, received_bytes, samples, io_exact
FROM declared WHERE kind = 'phase';

-- Each change that steering made, and how the program fared before it and after.
CREATE VIEW changes AS
SELECT c.time, p.rank, p.pid, c.kind, c.what, c.old, c.new, seconds_before, seconds_after,
  min(wait_seconds_before / thread_seconds_before, 1) AS wait_share_before,
  min(wait_seconds_after / thread_seconds_after, 1) AS wait_share_after,
  seconds_before / regions_before AS region_seconds_before,
  seconds_after / regions_after AS region_seconds_after,
  seconds_before / points_before AS point_seconds_before,
  seconds_after / points_after AS point_seconds_after,
  regions_before, regions_after, points_before, points_after
FROM change c JOIN process p ON p.id = c.process;

-- The trace. Times are seconds from the start of the first process.
CREATE VIEW events AS
SELECT e.id, p.rank, p.pid, t.number AS thread, e.kind, e.detail,
  CASE WHEN e.kind IN ('region', 'task')
      THEN coalesce(c.name || coalesce(' ' || cf.path || ':' || c.line, ''), e.kind)
    WHEN e.kind = 'phase' THEN o.name
    WHEN e.kind = 'sample' THEN coalesce(n.name, '(no array)')
    ELSE replace(e.kind, 'mpi', 'MPI') || coalesce(': ' || e.detail, '') END AS name,
  (e.start - z.origin) / 1e9 AS start_seconds, (e.finish - z.origin) / 1e9 AS end_seconds,
  iif(e.kind = 'sample', e.amount, e.finish - e.start) / 1e9 AS seconds,
  fn.name AS function, f.path AS file, place.line, n.name AS array, o.name AS object, e.peer,
  iif(e.kind IN ('file', 'message'), e.amount, NULL) AS bytes,
  iif(e.kind = 'dropped', e.amount, NULL) AS dropped,
  bp.rank AS ended_by_rank, b.number AS ended_by_thread,
  (e.released - z.origin) / 1e9 AS released_seconds, e.partner, e.thread AS thread_id
FROM (SELECT CAST(round($TIME_ORIGIN * 1e9) AS INTEGER) AS origin LIMIT 1) z
CROSS JOIN event e JOIN thread t ON t.id = e.thread JOIN process p ON p.id = t.process
LEFT JOIN sas s ON s.id = e.sas
LEFT JOIN noun place ON place.id = s.scope
LEFT JOIN file f ON f.id = place.file
LEFT JOIN noun fn ON fn.id = s.function
LEFT JOIN noun c ON c.id = s.construct
LEFT JOIN file cf ON cf.id = c.file
LEFT JOIN noun n ON n.id = e.array
LEFT JOIN noun o ON o.id = e.object
LEFT JOIN thread b ON b.id = e.ended_by
LEFT JOIN process bp ON bp.id = b.process;

-- The seconds add up to the length of the path. Outside any construct, the place is a function.
CREATE VIEW critical_path AS
SELECT coalesce(c.name, '(none)') AS construct, f.path AS file, place.line, fn.name AS function,
  coalesce(n.name, '(no array)') AS array, k.activity, total(k.seconds) AS seconds,
  total(k.seconds) / (SELECT total(seconds) FROM path_cost) AS share, sum(k.samples) AS samples,
  k.activity <> 'work' AS timed
FROM path_cost k
LEFT JOIN sas s ON s.id = k.sas
LEFT JOIN noun c ON c.id = s.construct
LEFT JOIN noun place ON place.id = coalesce(s.construct, s.function)
LEFT JOIN noun fn ON fn.id = place.function
LEFT JOIN file f ON f.id = place.file
LEFT JOIN noun n ON n.id = k.array
GROUP BY place.id, n.id, k.activity;
