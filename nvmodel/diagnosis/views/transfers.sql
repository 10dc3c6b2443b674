-- The evidence about files and messages: calls that move too little, and ranks that keep others
-- waiting.

-- Calls and MPI waits by thread and line. `loop` is the innermost one that repeats, which passes
-- over a loop that only retries a short read or write.
CREATE TEMP VIEW transfer_calls AS
WITH RECURSIVE calls AS MATERIALIZED (
  SELECT thread, sas, file, line, array, object, peer, buffering, verb, bytes, count, seconds,
    system_calls, file_pattern
  FROM cost
  WHERE verb IN (SELECT id FROM verb WHERE name IN ($TRANSFER_VERBS, $RANK_WAIT_VERBS))
), outward(sas, around) AS MATERIALIZED (
  SELECT DISTINCT sas, sas FROM calls
  UNION ALL SELECT o.sas, s.parent FROM outward o JOIN sas s ON s.id = o.around WHERE s.loop
), repeating AS MATERIALIZED (
  SELECT sas FROM cost CROSS JOIN verb v ON v.id = cost.verb
  WHERE +verb IN (SELECT id FROM verb WHERE name IN ($CONTROL_VERBS))
    AND sas IN (SELECT around FROM outward)
  GROUP BY sas HAVING total(count * iif(v.name = 'iterates', 1, -1.5)) >= 0
), placed AS MATERIALIZED (
  SELECT o.sas, s.loop, max(s.id) FROM outward o JOIN sas s ON s.id = o.around
  WHERE s.scope = s.loop AND s.id IN repeating GROUP BY o.sas
)
SELECT c.thread, coalesce(p.loop, s.loop) AS loop, c.file, c.line, c.array, c.object, c.peer,
  c.buffering, v.name AS verb, v.is_wait, c.bytes, c.count, c.seconds, c.system_calls, c.file_pattern
FROM calls c JOIN verb v ON v.id = c.verb
LEFT JOIN placed p ON p.sas = c.sas LEFT JOIN sas s ON s.id = c.sas;

-- Each loop's file calls. Flushes, opens and closes have time but no count, and a C++ stream's own
-- system calls carry its buffer; these are shared among the calls that the program makes. Where
-- those are handed no array, it is the one that the loop uses most. The text of `<<` has bytes but
-- no count. In an old profile, each call stands for a system call. A flush on the same line as
-- the writes shows only in system calls that carry far less than a buffer.
CREATE TEMP VIEW file_loops AS
WITH at_lines AS (
  SELECT coalesce(loop, -file) AS place, loop, array, verb, object, file, line,
    coalesce(buffering, iif(total(seconds) > $SYSTEM_CALL_SECONDS * total(count), 'direct', 'buffered')) AS manner,
    total(bytes) AS bytes, total(count) AS calls, total(seconds) AS seconds,
    sum(system_calls) AS system_calls, width(thread, seconds, 0) AS width
  FROM transfer_calls WHERE verb IN ($FILE_VERBS)
  GROUP BY loop, array, verb, object, file, line, buffering
), marked AS (
  SELECT *, (calls = 0 AND (bytes = 0 OR verb = 'reads file')) OR (manner = 'direct'
    AND max(manner <> 'direct') OVER (PARTITION BY place, verb, object)) AS flushes
  FROM at_lines
), shared AS MATERIALIZED (
  SELECT *, (calls + bytes) / total((calls + bytes) * NOT flushes) OVER same AS share,
    total(system_calls * flushes) OVER same AS flush_calls,
    total(seconds * flushes) OVER same AS flush_seconds, total(bytes * flushes) OVER same AS flushed
  FROM marked WINDOW same AS (PARTITION BY place, verb)
), named AS (
  SELECT *, coalesce(array,
    (SELECT array FROM array_loop_total t WHERE t.loop = s.loop AND s.verb = 'reads file'
     ORDER BY bytes_written DESC),
    (SELECT array FROM array_loop_total t WHERE t.loop = s.loop ORDER BY bytes_read DESC)) AS subject
  FROM shared s WHERE NOT flushes AND max(calls, share * flush_calls) >= $SEVERAL_EVENTS
), summed AS (
  SELECT loop, subject, verb, object, file, line, manner, array NOT NULL AS is_handed, width, max(calls),
    total(bytes + share * flushed) AS bytes, total(max(calls, share * flush_calls)) AS calls,
    round(total(coalesce(system_calls + share * flush_calls, calls))) AS system_calls,
    manner = 'buffered' AND verb = 'writes file' AND total(bytes + share * flushed)
      < $LEAST_BUFFER_BYTES * total(system_calls + share * flush_calls) AS is_emptied_early,
    total(seconds + share * flush_seconds) AS seconds, total(share * flush_seconds) AS flush_seconds
  FROM named GROUP BY coalesce(loop, -line), subject, verb
)
SELECT n.name AS array, coalesce(lf.path, f.path) AS file, coalesce(l.line, t.line) AS line,
  f.path AS call_file, t.line AS call_line, o.name AS target, verb = 'writes file' AS writes, calls,
  system_calls, bytes, seconds, width, t.loop, flush_seconds, is_handed, a.size_bytes,
  iif(flush_seconds > max($MAIN_CAUSE_SHARE * seconds, $STREAM_CALL_SECONDS * calls + 2 * $STREAM_BYTE_SECONDS * bytes)
    OR is_emptied_early, 'flushed', manner) AS manner
FROM summed t LEFT JOIN noun n ON n.id = t.subject LEFT JOIN array a ON a.noun = t.subject
LEFT JOIN file f ON f.id = t.file LEFT JOIN noun o ON o.id = t.object
LEFT JOIN noun l ON l.id = t.loop LEFT JOIN file lf ON lf.id = l.file;

-- Each loop's calls on one file with one pattern, under the line and the array that take longest.
-- `extra_seconds` are those beyond what the same bytes would take in long runs.
CREATE TEMP VIEW file_accesses AS
WITH at_lines AS (
  SELECT loop, file, line, array, object, verb, file_pattern, total(bytes) AS bytes,
    total(count) AS calls, total(seconds) AS seconds, width(thread, seconds, 0) AS width
  FROM transfer_calls WHERE file_pattern NOT NULL GROUP BY 1, 2, 3, 4, 5, 6, 7
), summed AS (
  SELECT loop, file, line, array, object, verb, file_pattern, width, max(seconds), total(bytes) AS bytes,
    total(calls) AS calls, total(seconds) AS seconds
  FROM at_lines GROUP BY coalesce(loop, -line), object, verb, file_pattern HAVING total(bytes)
)
SELECT n.name AS array, coalesce(lf.path, f.path) AS file, coalesce(l.line, t.line) AS line,
  f.path AS call_file, t.line AS call_line, t.loop, o.name AS target, verb = 'writes file' AS writes,
  file_pattern AS pattern, bytes, calls, seconds, width,
  seconds - bytes * $FILE_BYTE_SECONDS AS extra_seconds,
  seconds - bytes * $FILE_BYTE_SECONDS > $DEVICE_CALL_SECONDS * calls AS waits_for_disk
FROM summed t JOIN noun o ON o.id = t.object LEFT JOIN noun n ON n.id = t.array
LEFT JOIN file f ON f.id = t.file LEFT JOIN noun l ON l.id = t.loop LEFT JOIN file lf ON lf.id = l.file;

-- Each loop's messages. A wait of a few times the cost of a call is the price of the message, and
-- is in `seconds`; only the rest shows that a rank was late. A loop `is_batch` if it does little
-- else between its messages, unlike a loop over time steps, whose messages cannot be joined.
CREATE TEMP VIEW message_loops AS
WITH by_array AS (
  SELECT loop, array, verb = 'sends' AS sends, file, line, max(count), min(peer IS NULL) AS to_all,
    total(bytes) AS bytes, total(count) AS calls, total(seconds) AS seconds,
    width(thread, count, 0) AS width
  FROM transfer_calls WHERE verb IN ($MESSAGE_VERBS) GROUP BY coalesce(loop, -line), 2, 3
), by_loop AS MATERIALIZED (
  SELECT coalesce(loop, -line) AS place, total(seconds * is_wait) AS waited,
    total(seconds * NOT is_wait) AS moved, total(count * NOT is_wait) AS calls
  FROM transfer_calls WHERE verb NOT IN ($FILE_VERBS) GROUP BY 1
), loop_times AS MATERIALIZED (
  SELECT noun, seconds FROM scope_total
), nesting AS MATERIALIZED (
  SELECT DISTINCT p.loop FROM sas s JOIN sas p ON p.id = s.parent WHERE s.scope = s.loop AND p.loop
)
SELECT n.name AS array, coalesce(lf.path, f.path) AS file, coalesce(l.line, t.line) AS line,
  f.path AS call_file, t.line AS call_line, t.sends, t.to_all, t.calls, t.bytes, t.loop, t.width,
  (moved + min(waited, max($MESSAGE_SECONDS * b.calls, 2 * moved))) * t.calls / b.calls AS seconds,
  CASE WHEN b.calls < $MANY_EVENTS THEN 0 WHEN t.loop NOT IN nesting THEN 1
    ELSE coalesce((SELECT seconds FROM loop_times WHERE noun = t.loop),
      (SELECT thread_seconds FROM run_total)) - waited - moved < max($MESSAGE_SECONDS / 2 * b.calls, moved)
    END AS is_batch
FROM by_array t JOIN by_loop b ON b.place = coalesce(t.loop, -t.line)
LEFT JOIN noun n ON n.id = t.array LEFT JOIN file f ON f.id = t.file
LEFT JOIN noun l ON l.id = t.loop LEFT JOIN file lf ON lf.id = l.file
WHERE t.calls;

-- For each loop, or function outside loops, a rank that spends longest in it, beside the mean of
-- the others. Arrays are compared one by one, since a function may work on one where one rank is
-- late and on another where another is. Time is noisy, so a difference `is_sure` only if it is great
-- or the counts bear it out.
CREATE TEMP VIEW uneven_work AS
WITH work AS (
  SELECT coalesce(s.loop, s.function) AS place, iif(v.name = 'iterates', 0, c.array) AS array, p.rank,
    total(iif(v.is_sampled OR v.name IN ('sleeps', $FILE_VERBS), c.seconds, 0))
      AS seconds,
    total(iif(v.name = 'iterates', c.count, 0)) AS iterations,
    total(iif(v.name IN ($ACCESS_VERBS), c.bytes, 0)) AS bytes
  FROM cost c CROSS JOIN verb v ON v.id = c.verb CROSS JOIN sas s ON s.id = c.sas
  CROSS JOIN thread h ON h.id = c.thread CROSS JOIN process p ON p.id = h.process
  WHERE NOT v.is_wait GROUP BY 1, 2, 3
), by_array AS (
  SELECT place, array, rank, max(seconds + 1e-15 * (iterations + bytes)), seconds, iterations, bytes,
    total(seconds) - seconds AS rest_seconds, total(iterations) - iterations AS rest_iterations,
    total(bytes) - bytes AS rest_bytes
  FROM work GROUP BY place, array
), compared AS (
  SELECT place, rank, iif(seconds > 0.05 * total(seconds), array, NULL) AS array,
    max(iif(array, seconds, -1)), others, total(seconds) AS seconds,
    total(iterations) AS iterations, total(bytes) AS bytes,
    total(rest_seconds) / others AS others_seconds,
    total(rest_iterations) / others AS others_iterations, total(rest_bytes) / others AS others_bytes
  FROM by_array, (SELECT count(DISTINCT rank) - 1 AS others FROM process) GROUP BY place, rank
)
SELECT f.path AS file, l.line, l.kind, coalesce(fn.name, l.name) AS function, n.name AS array,
  t.rank, seconds, others_seconds, iterations, others_iterations,
  (seconds - others_seconds) * others AS excess_seconds,
  seconds > $LATE_RANK_RATIO * others_seconds + $LEAST_WAIT_SECONDS / 4
    OR (seconds > $SLOWER_RANK_RATIO * others_seconds + $UNSEEN_SECONDS
    AND (iterations > $MORE_WORK_RATIO * others_iterations
      OR bytes > $MORE_WORK_RATIO * others_bytes)) AS is_sure
FROM compared t JOIN noun l ON l.id = t.place LEFT JOIN file f ON f.id = l.file
LEFT JOIN noun fn ON fn.id = l.function LEFT JOIN noun n ON n.id = t.array
WHERE seconds > others_seconds;

-- MPI waits, by the work that explains them: that of a rank which hardly waited there itself, and
-- whose excess is nearest to the wait in size. `rank` is NULL where no rank has more to do.
CREATE TEMP VIEW late_ranks AS
WITH calls AS MATERIALIZED (
  SELECT c.*, p.rank FROM transfer_calls c
  CROSS JOIN thread h ON h.id = c.thread CROSS JOIN process p ON p.id = h.process
  WHERE verb NOT IN ($FILE_VERBS)
), by_rank AS MATERIALIZED (
  SELECT verb, file, line, rank, total(seconds) AS seconds
  FROM calls WHERE is_wait GROUP BY 1, 2, 3, 4
), prices AS MATERIALIZED (
  SELECT coalesce(loop, -line) AS place,
    min(1, max($MESSAGE_SECONDS * total(count * NOT is_wait), 2 * total(seconds * NOT is_wait))
      / total(seconds * is_wait)) AS share
  FROM calls GROUP BY 1 HAVING total(count * NOT is_wait) >= $MANY_EVENTS
), sites AS MATERIALIZED (
  SELECT verb, file, line, array, rank AS waiter, max(seconds) AS longest,
    total(seconds * (1 - coalesce(share, 0))) AS seconds
  FROM calls LEFT JOIN prices ON place = coalesce(loop, -line) WHERE is_wait GROUP BY 1, 2, 3
), uneven AS MATERIALIZED (
  SELECT row_number() OVER (ORDER BY excess_seconds DESC) AS id, *,
    total(excess_seconds) OVER (PARTITION BY rank) AS rank_excess
  FROM uneven_work WHERE is_sure ORDER BY id LIMIT 32
), waiting_too AS MATERIALIZED (
  SELECT verb, file, line, rank FROM by_rank JOIN sites USING (verb, file, line)
  WHERE rank IN (SELECT rank FROM uneven) AND by_rank.seconds > $WAITING_TOO_SHARE * longest
), matched AS (
  SELECT s.*, u.id, max(min(u.excess_seconds, s.seconds) / max(u.excess_seconds, s.seconds)
    * sqrt(u.excess_seconds))
  FROM sites s LEFT JOIN uneven u ON u.rank <> s.waiter AND u.rank_excess > $LEAST_EXPLAINED_SHARE * s.seconds
    -- NOT IN would scan all of `waiting_too` at each miss, in search of a NULL.
    AND iif((s.verb, s.file, s.line, u.rank) IN waiting_too, 0, 1)
  GROUP BY s.verb, s.file, s.line
), summed AS (
  SELECT verb, id, file, line, array, waiter, max(seconds), total(seconds) AS seconds
  FROM matched GROUP BY verb, id
)
SELECT t.verb, n.name AS awaited, f.path AS wait_file, t.line AS wait_line, t.waiter,
  t.seconds AS wait_seconds, u.rank, u.file, u.line, u.kind, u.function, u.array AS worked_on,
  u.seconds AS work_seconds, u.others_seconds, u.iterations, u.others_iterations, u.excess_seconds,
  min(t.seconds, u.rank_excess) AS explained_seconds
FROM summed t LEFT JOIN uneven u ON u.id = t.id
LEFT JOIN noun n ON n.id = t.array LEFT JOIN file f ON f.id = t.file;
