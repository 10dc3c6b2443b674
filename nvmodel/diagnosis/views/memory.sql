-- How loops go through arrays that are too large for the cache. `loop` is the id of a noun.

-- A healthy stream is taken to cost 0.08 ns a byte, or 0.03 ns if a shared cache could hold the
-- array. `size_bytes` is what one process holds. `visits` counts the times that the loop comes to a
-- cache line.
CREATE TEMP TABLE large_array_loops AS
WITH sized AS MATERIALIZED (
  SELECT a.noun, a.storage, a.element_type, a.element_size, l.cache_bytes,
    max(coalesce(a.block_bytes, 0), a.size_bytes / (SELECT count(DISTINCT rank) FROM process))
      AS size_bytes
  FROM array a, launch l WHERE l.counted AND a.size_bytes > l.cache_bytes
)
SELECT n.name AS array, f.path AS file, l.line, fn.name AS function, t.loop,
  t.array AS array_id, a.storage,
  a.element_type, a.element_size, a.size_bytes, a.cache_bytes, t.pattern, t.stride,
  min(t.line_use, 1.0) AS line_use, t.bytes_read, t.bytes_written,
  t.bytes_read + t.bytes_written AS bytes,
  max(t.bytes_read, t.bytes_written)
    / coalesce($CACHE_LINE_BYTES * min(t.line_use, 1.0), min(a.element_size, 8), 8) AS visits,
  t.seconds - t.wait_seconds AS seconds, t.stall_seconds,
  CAST(round(t.stall_samples) AS INTEGER) AS stall_samples,
  (t.bytes_read + t.bytes_written) * iif(a.size_bytes > 32 * a.cache_bytes, 0.08e-9, 0.03e-9)
    AS stream_seconds
FROM sized a
JOIN array_loop_total t ON t.array = a.noun
JOIN noun n ON n.id = t.array
JOIN noun l ON l.id = t.loop
JOIN file f ON f.id = l.file
LEFT JOIN noun fn ON fn.id = l.function
WHERE a.size_bytes > a.cache_bytes AND t.bytes_read + t.bytes_written > 0;

-- Far cheaper than `loops`, which sums time outwards through every caller.
CREATE TEMP TABLE loop_counts AS
WITH verbs AS MATERIALIZED (
  SELECT (SELECT id FROM verb WHERE name = 'enters') AS enters,
    (SELECT id FROM verb WHERE name = 'iterates') AS iterates
)
SELECT scope AS loop, CAST(total(count * (verb = enters)) AS INTEGER) AS entries,
  CAST(total(count * (verb = iterates)) AS INTEGER) AS iterations
FROM verbs CROSS JOIN cost WHERE verb = enters OR verb = iterates GROUP BY scope;

-- A construct between two loops is passed over.
CREATE TEMP VIEW loop_nests AS
SELECT l.id AS loop, l.line, l.last_line, p.kind = 'construct' AS is_parallel,
  CASE 'loop' WHEN p.kind THEN p.id WHEN g.kind THEN g.id WHEN gg.kind THEN gg.id END AS outer_loop
FROM noun l
LEFT JOIN noun p ON p.id = l.parent
LEFT JOIN noun g ON g.id = p.parent
LEFT JOIN noun gg ON gg.id = g.parent
WHERE l.kind = 'loop';

-- What the text of a `for` says, if it has the usual form. Of two on one line, the outer is first.
CREATE TEMP VIEW loop_headers AS
WITH written AS (
  SELECT n.*, capture(lines_of(f.text, n.line, min(n.last_line, n.line + 60)),
      printf('^(?:.*?\b(?:for|while)\s*\(){%d}.*?\b((?:for|while|do)\b(?s:.*))',
        (o.line IS n.line) + (oo.line IS n.line))) AS text
  FROM loop_nests n JOIN noun l ON l.id = n.loop JOIN file f ON f.id = l.file
  LEFT JOIN noun o ON o.id = n.outer_loop LEFT JOIN noun oo ON oo.id = o.parent AND oo.kind = 'loop'
), headed AS (
  SELECT *, capture(text, '^(for\s*(\((?:[^()]++|(?2))*\)))') AS header FROM written
)
SELECT *, capture(header, '^[^;]*?(\w+)\s*=') AS variable,
  capture(header, '\(\s*([^;=]*?)\s*\w+\s*=') AS type,
  capture(header, '=\s*([^;,]*);') AS start,
  capture(header, ';\s*\w+\s*(<=?[^;&|]*);\s*(?:\+\+\w+|\w+\+\+)\s*\)') AS bound
FROM headed;

-- The hot members are those of the loops that cost at least a seventh of the costliest. A loop down
-- a column is left to `strided_loops`. `hot_bytes` is an estimate where the layout is unknown.
-- `gain` is the share of the stalls that a split would save: a stream shrinks with its elements,
-- while random accesses gain most once the array is near to fitting the caches.
CREATE TEMP TABLE struct_splits AS
WITH weighed AS MATERIALIZED (
  SELECT *, stall_seconds + stream_seconds AS weight,
    max(stall_seconds + stream_seconds) OVER (PARTITION BY array_id) AS top_weight
  FROM large_array_loops
  WHERE element_size >= 8 AND pattern IS NOT 'repeated' AND coalesce(stride, 0) <= 2 * element_size
    AND element_type NOT IN ('double', 'long', 'unsigned long') AND element_type NOT LIKE '%*'
), hot_loops AS MATERIALIZED (
  SELECT * FROM weighed WHERE 7 * weight >= top_weight
), touched AS MATERIALIZED (
  SELECT c.array AS array_id, s.loop, c.field, total(c.bytes) AS bytes
  FROM (SELECT 1 FROM hot_loops LIMIT 1) CROSS JOIN cost c CROSS JOIN sas s ON s.id = c.sas
  WHERE c.array IN (SELECT array_id FROM hot_loops)
    AND c.verb IN (SELECT id FROM verb WHERE name IN ($ACCESS_VERBS))
  GROUP BY 1, 2, 3
), hot_fields AS MATERIALIZED (
  SELECT DISTINCT array_id, h.element_type, h.element_size, capture(t.field, '^\w+') AS name
  FROM touched t JOIN hot_loops h USING (array_id, loop) WHERE t.bytes >= 0.005 * h.bytes
), used AS (
  SELECT array_id, group_concat(h.name, ', ') AS fields, count(h.name) = count(*) AS has_fields,
    iif(count(m.name) = count(*), sum(m.size_bytes), NULL) AS hot_bytes
  FROM hot_fields h
  LEFT JOIN member m ON (m.type, m.type_size, m.name) = (h.element_type, h.element_size, h.name)
  GROUP BY array_id
), declared AS (
  SELECT a.noun AS array_id, m.has_tag, '  ' || nullif(m.declaration, '') || ';' AS text,
    (a.noun, m.name) IN (SELECT array_id, name FROM hot_fields WHERE name NOT NULL) AS is_hot
  FROM array a JOIN member m ON (m.type, m.type_size) = (a.element_type, a.element_size)
  ORDER BY a.noun, m.position
), halves AS (
  SELECT array_id, has_tag, count(text) = count(*) AS is_whole,
    group_concat(iif(is_hot, text, NULL), char(10)) AS hot_members,
    group_concat(iif(is_hot, NULL, text), char(10)) AS cold_members
  FROM declared GROUP BY array_id
), summed AS (
  -- SQLite takes the bare columns from the row that has the maximum.
  SELECT array, array_id, file, line, element_type, element_size, size_bytes, cache_bytes,
    max(weight), line_use, total(stall_seconds) AS stall_seconds,
    sum(stall_samples) AS stall_samples, total(bytes) AS bytes,
    total(iif(pattern = 'irregular', stall_seconds, 0)) AS irregular_seconds
  FROM hot_loops GROUP BY array_id
), judged AS (
  SELECT s.*, u.fields, h.has_tag, iif(u.hot_bytes AND h.is_whole, h.hot_members, NULL) AS hot_members,
    iif(u.hot_bytes AND h.is_whole, h.cold_members, NULL) AS cold_members,
    coalesce(u.hot_bytes, iif(h.array_id IS NULL AND s.line_use <= 0.5,
      CAST(round(s.line_use * min(s.element_size, $CACHE_LINE_BYTES)) AS INTEGER), NULL)) AS hot_bytes
  FROM summed s JOIN used u USING (array_id) LEFT JOIN halves h USING (array_id) WHERE u.has_fields
)
SELECT array, array_id, file, line, element_type, element_size, size_bytes, fields, hot_bytes, has_tag,
  hot_members, cold_members, stall_seconds, stall_samples,
  2 * hot_bytes <= element_size AND 4 * bytes >= size_bytes * hot_bytes / element_size AS is_worthwhile,
  (1 - 1.0 * hot_bytes / element_size) * iif(2 * irregular_seconds <= stall_seconds, 0.95,
    iif(size_bytes * hot_bytes / element_size <= 16 * cache_bytes, 0.7, 0.35)) AS gain
FROM judged WHERE hot_bytes NOT NULL;

-- `partner` is the loop around it, at most three out, whose variable moves along the rows; or else
-- the nearest, if an index seems to depend on it. `is_transpose` says that the body also has a
-- subscript in which the two have the opposite roles; where the text does not tell, it says that
-- the loop streams through another array of many rows. A walk down a column of rows that are
-- reached through pointers looks irregular, and only its text gives it away.
CREATE TEMP VIEW strided_loops AS
WITH RECURSIVE walks AS MATERIALIZED (
  SELECT * FROM large_array_loops l
  WHERE $CACHE_LINE_BYTES * visits >= 4 * cache_bytes AND CASE pattern
    WHEN 'strided' THEN coalesce(stride > element_size OR element_size > stride * 4, 1)
      AND coalesce(stride >= $CACHE_LINE_BYTES OR line_use <= 0.5, 1)
    WHEN 'irregular' THEN array LIKE '%[]' OR EXISTS (
      SELECT 1 FROM array a CROSS JOIN array_loop_total t ON t.array = a.noun
      WHERE t.loop = l.loop AND a.element_type LIKE '%*') END
  ORDER BY stall_seconds DESC LIMIT 12
), around(loop, outer_loop, depth) AS (
  SELECT loop, outer_loop, 1 FROM loop_nests WHERE loop IN (SELECT loop FROM walks)
  UNION ALL
  SELECT a.loop, n.outer_loop, depth + 1
  FROM around a JOIN loop_nests n ON n.loop = a.outer_loop WHERE depth < 3
), headers AS MATERIALIZED (
  SELECT * FROM loop_headers WHERE loop IN (SELECT loop FROM around UNION SELECT outer_loop FROM around)
), subscript(form) AS (
  -- One that names SLOW, and whose last index moves by one with FAST.
  SELECT '\w(?=(?:\[[^\]]*\])*\[[^\]]*\bSLOW\b)(?:\[[^\]]*\])*\[(?:\s*FAST\s*(?:[+-][^\]]*)?'
    || '|[^\]]*[+-]\s*FAST\s*(?:[+-]\s*\w+\s*)?)\](?!\[)'
), pairs AS MATERIALIZED (
  SELECT a.*, capture(i.text, replace('\[[^\]]*\b@\b|\(\s*@\s*,|,\s*@\s*\)|\w\s*=[^;\[]*\b@\b[^;\[]*;',
      '@', o.variable)) NOT NULL AS is_named,
    capture(i.text, replace(replace(form, 'SLOW', i.variable), 'FAST', o.variable)) NOT NULL AS mends,
    capture(i.text, replace(replace(form, 'SLOW', o.variable), 'FAST', i.variable)) NOT NULL AS harms
  FROM around a JOIN headers i USING (loop) JOIN headers o ON o.loop = a.outer_loop, subscript
), partners AS (
  SELECT *, min(depth - 10 * mends) FROM pairs WHERE mends OR (depth = 1 AND is_named) GROUP BY loop
), counted AS (
  SELECT loop, 1.0 * nullif(iterations, 0) / entries AS trips FROM loop_counts
)
SELECT w.*, c.trips, i.variable, i.header, i.type, i.start, i.bound, o.line AS partner_line,
  o.variable AS partner, o.header AS partner_header, o.type AS partner_type,
  o.start AS partner_start, o.bound AS partner_bound, o.is_parallel AS partner_is_parallel, p.depth,
  i.line - o.line > p.depth + 1 OR o.last_line - i.last_line > p.depth
    OR capture(o.text, '^[^\n]*\n(?:\s*\{)?[^\n(]*;') NOT NULL AND i.line > o.line + 1 AS is_imperfect,
  p.harms OR NOT p.mends AND EXISTS (
    SELECT 1 FROM array_loop_total t JOIN array a ON a.noun = t.array
    WHERE t.loop = w.loop AND t.pattern = 'sequential' AND a.block_bytes > 32 * c.trips * t.stride)
    AS is_transpose
FROM walks w
LEFT JOIN counted c USING (loop)
LEFT JOIN headers i USING (loop)
LEFT JOIN partners p USING (loop)
LEFT JOIN headers o ON o.loop = p.outer_loop
WHERE w.pattern = 'strided' OR p.mends;

-- An access with no pattern, as in a function that the loop calls, is irregular if it is slow and
-- the array is far larger than the cache. The index is the array of integers of which the loop
-- reads about one for each visit, if the loop's text has it in a subscript or subscripts the large
-- array.
CREATE TEMP VIEW irregular_loops AS
WITH gathers AS MATERIALIZED (
  SELECT * FROM large_array_loops
  WHERE stall_samples > 0 AND coalesce(pattern = 'irregular',
    stall_seconds > 0.5e-9 * bytes AND size_bytes > 8 * cache_bytes)
), indices AS (
  SELECT g.array_id, g.loop, n.name, min(abs(t.bytes_read / a.element_size / g.visits - 1)) AS misfit
  FROM gathers g JOIN array_loop_total t ON t.loop = g.loop AND t.array <> g.array_id
  JOIN array a ON a.noun = t.array JOIN noun n ON n.id = t.array
  CROSS JOIN loop_headers h ON h.loop = g.loop
  WHERE t.pattern = 'sequential' AND t.bytes_written = 0
    AND capture(h.text, '\[[^\]]*\b' || capture(n.name, '(\w+)\W*$') || '\b|\b'
      || capture(g.array, '(\w+)\W*$') || '\s*\[') NOT NULL
    AND a.element_type IN ('int', 'unsigned int', 'long', 'unsigned long', 'long long',
      'unsigned long long', 'short', 'unsigned short')
  GROUP BY 1, 2 HAVING misfit < 0.6
)
SELECT g.*, i.name AS index_array FROM gathers g LEFT JOIN indices i USING (array_id, loop);

-- `fetched_bytes` takes each element once for each iteration, however often the source names it.
-- Loops can be fused if they run as often and as long inside the same loop, and read no neighbours.
-- Their group is shown at its busiest loop.
CREATE TEMP VIEW streaming_loops AS
WITH large AS MATERIALIZED (
  SELECT * FROM large_array_loops WHERE pattern = 'sequential' AND coalesce(line_use, 1) > 0.5
    AND loop IN (SELECT loop FROM array_loop_total WHERE pattern = 'sequential' GROUP BY loop
                 HAVING total(stall_samples) >= 3 ORDER BY total(stall_seconds) DESC LIMIT 100)
), streams AS MATERIALIZED (
  SELECT l.*, c.entries, c.iterations,
    min(bytes, coalesce(nullif(c.iterations, 0) * stride, bytes)) AS fetched_bytes
  FROM large l LEFT JOIN loop_counts c USING (loop)
), summed AS (
  SELECT loop, file, line, array, max(bytes + stall_seconds), entries, iterations, cache_bytes,
    group_concat(array, ', ') AS arrays, total(size_bytes) AS size_bytes, total(bytes) AS bytes,
    total(fetched_bytes) AS fetched_bytes, total(stall_seconds) AS stall_seconds,
    sum(stall_samples) AS stall_samples, sum(bytes_read > 1.05 * fetched_bytes) AS rereads,
    group_concat(iif(element_type = 'double', array, NULL), ', ') AS doubles,
    (SELECT total(seconds - wait_seconds) FROM array_loop_total WHERE loop = s.loop) AS seconds
  FROM streams s GROUP BY loop
), judged AS MATERIALIZED (
  SELECT s.*, s.size_bytes >= 16 * cache_bytes AND stall_seconds >= 0.35 * seconds
      AND bytes <= 4 * fetched_bytes AND fetched_bytes / seconds >= 1.5e9 AS is_bound,
    iif(rereads OR fetched_bytes < 2 * s.size_bytes, NULL, entries || ' ' || iterations || ' '
      || coalesce(iif(8 * fetched_bytes / entries < s.size_bytes, o.outer_loop, n.outer_loop), 0)) AS kin
  FROM summed s JOIN loop_nests n USING (loop) LEFT JOIN loop_nests o ON o.loop = n.outer_loop
), shared AS (
  SELECT kin, array_id, s.array, count(*) AS passes, total(s.fetched_bytes) AS fetched_bytes,
    max(s.fetched_bytes) AS once_bytes
  FROM judged j JOIN streams s USING (loop) WHERE is_bound AND kin NOT NULL GROUP BY kin, array_id
), fusible AS MATERIALIZED (
  SELECT kin, group_concat(iif(passes > 1, array, NULL), ', ') AS shared_arrays,
    1 - total(once_bytes) / total(fetched_bytes) AS spared_share
  FROM shared GROUP BY kin HAVING max(passes) > 1
), grouped AS (
  SELECT j.*, f.shared_arrays, f.spared_share, total(stall_seconds) OVER fused AS group_stall_seconds,
    group_concat(place(file, line), ', ') OVER fused AS group_places,
    row_number() OVER (PARTITION BY coalesce(f.kin, loop) ORDER BY bytes DESC, line DESC) AS standing
  FROM judged j LEFT JOIN fusible f ON f.kin = j.kin AND j.is_bound
  WINDOW fused AS (PARTITION BY coalesce(f.kin, loop) ORDER BY file, line
    ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
)
SELECT array, file, line, loop, arrays, doubles, size_bytes, fetched_bytes, seconds, stall_seconds,
  stall_samples, 1.0 * iterations / entries AS trips, is_bound, shared_arrays, spared_share, group_stall_seconds, group_places
FROM grouped WHERE standing = 1;
