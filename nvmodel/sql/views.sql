-- What readers of a profile select from. NULL means not measured. `exact` is 0, 1 or NULL.
-- Rows come in no particular order, but for `notes`.

-- The overhead is set against the time in which threads got on with the program: a wait is for
-- another thread's work, and grows with that thread's overhead. What `parlance run` takes to start
-- and to write the profile is set against the wall time, and is the part `setup_share` of the whole.
CREATE VIEW run AS
SELECT l.command, l.ending, l.exit_status, l.signal, l.date, l.host, l.seconds,
  (SELECT count(*) FROM process) AS processes, (SELECT count(*) FROM thread) AS threads,
  t.thread_seconds, t.wait_seconds, t.samples,
  iif(t.samples OR t.overhead_seconds > 0.1, t.overhead_seconds, NULL) * m.calls AS overhead_seconds,
  t.unsampled_seconds,
  l.counted, l.stalls_measured,
  (SELECT NOT max(estimated) FROM verb_total WHERE verb = 'faults') AS faults_exact,
  (SELECT total(seconds) FROM verb_total WHERE is_named) / t.thread_seconds AS named_share,
  (SELECT total(iif(verb = 'stalls', seconds, 0)) / total(seconds) FROM verb_total
   WHERE verb IN ($STALL_VERBS)) AS named_stall_share,
  (o.running + o.setup * (1 + o.running)) * m.calls AS overhead_share,
  o.setup * (1 + o.running) AS setup_share, l.budget, l.exact,
  NOT EXISTS (SELECT 1 FROM estimated_io) AS io_exact
FROM launch l, run_total t, measured m, (
  SELECT iif(samples OR overhead_seconds > 0.1, overhead_seconds / nullif(max(thread_seconds
      - overhead_seconds - wait_seconds - unsampled_seconds
      - (SELECT total(seconds) FROM verb_total WHERE verb = 'is paused'), 0), 0), NULL) AS running,
    coalesce((SELECT value / seconds FROM fact, launch WHERE name = 'setup_seconds'), 0) AS setup
  FROM run_total) o;

CREATE VIEW facts AS
SELECT name, CAST(value AS TEXT) AS value FROM (
  SELECT 'command' AS name, command AS value FROM launch
  UNION ALL SELECT 'date', date FROM launch
  UNION ALL SELECT 'ending', ending FROM launch
  UNION ALL SELECT 'host', host FROM launch
  UNION ALL SELECT 'threads', count(*) FROM thread
  UNION ALL SELECT 'ranks', count(DISTINCT rank) FROM process
    HAVING max(rank) > 0 OR EXISTS (SELECT 1 FROM fact WHERE name = 'mpi_library')
  UNION ALL SELECT name, value FROM fact WHERE name != 'setup_seconds');

CREATE VIEW notes AS
SELECT kind, text FROM (SELECT kind, text FROM note ORDER BY id)
UNION ALL
SELECT 'unsampled', printf('%.0f %% of the threads'' time was off the processor or unsampled, and '
  || 'counts under (no array); unless the program blocks in other system calls, run it on an idle '
  || 'machine with no more threads than cores.', 100 * unsampled_seconds / thread_seconds)
FROM run_total WHERE samples >= 20 AND unsampled_seconds > 0.25 * thread_seconds
UNION ALL
SELECT 'preempted', printf('The threads lacked a processor for %.0f %% of their time, which makes '
  || 'waits long and times unsure; run it on an idle machine with no more threads than cores.',
  100 * preempted_seconds / thread_seconds)
FROM run_total, (SELECT total(preempted_seconds) AS preempted_seconds FROM thread)
WHERE samples >= 50 AND preempted_seconds > 0.3 * thread_seconds
UNION ALL
SELECT 'no-array-to-blame', 'No array is to blame: the time goes to arithmetic, to data that is in '
  || 'the cache, or to other code; see the views of functions and loops.'
FROM run, (SELECT thread_seconds - unsampled_seconds - overhead_seconds - resting_seconds
           AS working_seconds FROM run_total)
WHERE counted AND stalls_measured AND samples >= 50 AND EXISTS (SELECT 1 FROM array)
  AND NOT EXISTS (SELECT 1 FROM note
                  WHERE kind IN ('cut-short', 'damaged', 'binary-changed', 'ranks-missing',
                                 'partly-measured', 'attached'))
  AND (SELECT total(iif(cause = 'arithmetic', wait_seconds + io_seconds + message_seconds, seconds))
       FROM arrays WHERE cause IS NOT NULL)
    < 0.1 * working_seconds
  AND (SELECT total(seconds) FROM verb_total WHERE verb = 'stalls on unnamed memory')
    < 0.25 * working_seconds;

-- Where the threads' time went. The shares add up to one.
CREATE VIEW coverage AS
SELECT CASE
    WHEN is_named THEN 'named arrays'
    WHEN is_wait THEN 'waiting'
    WHEN verb = 'uses the stack' THEN 'stack scalars'
    WHEN verb IN ('stalls on unnamed memory', $PAGING_VERBS) THEN 'unnamed memory'
    WHEN verb IN ($FILE_VERBS) THEN 'other input and output'
    WHEN verb IN ($MESSAGE_VERBS) THEN 'other messages'
    WHEN verb = 'starts or ends MPI' THEN 'starting and ending MPI'
    WHEN verb = 'sleeps' THEN 'sleeping'
    WHEN verb = 'is profiled' THEN 'profiler'
    WHEN verb = 'is paused' THEN 'paused'
    WHEN verb = 'is unsampled' THEN 'off the processor'
    ELSE 'code with no arrays' END AS what,
  total(seconds) AS seconds, total(seconds) / (SELECT thread_seconds FROM run_total) AS share
FROM verb_total WHERE seconds > 0 GROUP BY what;

-- All the nouns of each set, once each. It walks every set, so queries that need only some walk
-- `sas` themselves.
CREATE VIEW active AS
WITH RECURSIVE outward(sas, around) AS (
  SELECT id, id FROM sas
  UNION SELECT o.sas, s.parent FROM outward o JOIN sas s ON s.id = o.around WHERE s.parent NOT NULL
)
SELECT DISTINCT o.sas, s.scope AS noun FROM outward o JOIN sas s ON s.id = o.around;

CREATE VIEW sources AS SELECT path AS file, text FROM file WHERE text IS NOT NULL;

-- Multiplying by one of these turns a figure that was not measured into NULL; definitions/metrics.h
-- says which is for which. A run that only waits, sleeps or writes is timed without a sample.
CREATE VIEW measured AS
SELECT iif(t.samples OR 0.9 * t.thread_seconds <
    (SELECT total(seconds) FROM verb_total WHERE verb <> 'is unsampled'), 1, NULL) AS time,
  iif(t.samples AND l.stalls_measured, 1, NULL) AS stalls,
  iif(EXISTS (SELECT 1 FROM note WHERE kind IN ('no-waits', 'no-messages')), NULL, 1) AS waits,
  iif(EXISTS (SELECT 1 FROM note WHERE kind = 'no-messages'), NULL, 1) AS messages,
  iif(l.counted, 1, NULL) AS bytes, iif(t.page_faults, 1, NULL) AS faults, t.ended, l.cache_bytes,
  EXISTS (SELECT 1 FROM note WHERE kind IN ('partly-measured', 'attached')) AS partly,
  iif(EXISTS (SELECT 1 FROM note WHERE kind = 'attached'), NULL, 1) AS calls
FROM launch l, run_total t;

-- The functions, loops and constructs that ran. Their seconds include all that ran inside them.
CREATE VIEW scopes AS
SELECT n.id, n.kind, n.name, f.path AS file, n.line, n.last_line, fn.name AS function, n.library,
  iif(n.counts_entries AND (t.entries OR m.ended AND NOT m.partly), t.entries, NULL) AS entries,
  iif(n.counts_iterations AND (t.iterations OR m.ended AND NOT m.partly), t.iterations, NULL) AS iterations,
  iif(n.counts_entries OR n.counts_iterations, m.ended AND NOT t.estimated AND NOT m.partly, NULL)
    AS exact,
  t.seconds * $HAS_SECONDS AS seconds, t.self_seconds * $HAS_SECONDS AS self_seconds,
  t.stall_seconds * $HAS_STALL_SECONDS AS stall_seconds,
  t.wait_seconds * $HAS_WAIT_SECONDS AS wait_seconds,
  CAST(round(t.samples) AS INTEGER) AS samples
FROM scope_total t CROSS JOIN measured m
JOIN noun n ON n.id = t.noun
LEFT JOIN noun fn ON fn.id = n.function
LEFT JOIN file f ON f.id = n.file
WHERE n.kind IN ('function', 'loop', 'construct');

CREATE VIEW constructs AS
SELECT name AS kind, file, line, entries AS count, seconds, wait_seconds, function, exact, samples
FROM scopes WHERE kind = 'construct';

CREATE VIEW functions AS
SELECT name, file, line, seconds, self_seconds, stall_seconds, wait_seconds, library, samples
FROM scopes WHERE kind = 'function';

CREATE VIEW threads AS
SELECT p.rank, h.number AS thread, h.seconds,
  coalesce(t.wait_seconds, 0.0) * $HAS_WAIT_SECONDS AS wait_seconds,
  coalesce(t.stall_seconds, 0.0) * $HAS_STALL_SECONDS AS stall_seconds,
  coalesce(t.unsampled_seconds, 0.0) AS unsampled_seconds,
  CAST(round(coalesce(t.samples, 0)) AS INTEGER) AS samples, p.pid, p.program,
  h.preempted_seconds
FROM thread h CROSS JOIN measured m
JOIN process p ON p.id = h.process
LEFT JOIN thread_total t ON t.thread = h.id;

-- A line's seconds are its own, with those of the library code that it calls.
CREATE VIEW lines AS
SELECT f.path AS file, t.line, total(t.seconds) * $HAS_SECONDS AS seconds,
  total(t.stall_seconds) * $HAS_STALL_SECONDS AS stall_seconds,
  total(t.wait_seconds) * $HAS_WAIT_SECONDS AS wait_seconds,
  CAST(total(t.bytes_read) AS INTEGER) * $HAS_BYTES_READ AS bytes_read,
  CAST(total(t.bytes_written) AS INTEGER) * $HAS_BYTES_WRITTEN AS bytes_written,
  CAST(round(total(t.samples)) AS INTEGER) AS samples
FROM line_total t CROSS JOIN measured m JOIN file f ON f.id = t.file
WHERE t.line IS NOT NULL GROUP BY t.file, t.line;

CREATE VIEW line_arrays AS
SELECT f.path AS file, t.line, n.name AS array,
  coalesce(nullif(t.bytes_read, 0), k.no_bytes) AS bytes_read,
  coalesce(nullif(t.bytes_written, 0), k.no_bytes) AS bytes_written, k.exact,
  t.seconds * $HAS_SECONDS AS seconds, t.stall_seconds * $HAS_STALL_SECONDS AS stall_seconds,
  t.wait_seconds * $HAS_WAIT_SECONDS AS wait_seconds
FROM line_total t CROSS JOIN measured m
JOIN file f ON f.id = t.file
JOIN noun n ON n.id = t.array
JOIN array_counts k ON k.noun = t.array
WHERE t.line IS NOT NULL;
