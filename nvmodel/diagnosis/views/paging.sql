-- What arrays cost in page faults and in the allocator, and who has their pages.

-- An OpenMP team idles while its master faults or allocates, so that time counts for all of it.
CREATE TEMP TABLE paging_costs AS
WITH team AS MATERIALIZED (
  SELECT process, count(*) AS size FROM thread
  WHERE number = 0 OR id IN (SELECT thread FROM cost
                             WHERE verb = (SELECT id FROM verb WHERE name = 'idles'))
  GROUP BY process
)
SELECT c.array, t.number AS thread, c.sas, c.file, c.line, v.name AS verb, c.seconds,
  c.seconds * iif(t.number = 0 AND s.construct IS NULL, team.size, 1) AS team_seconds,
  iif(v.name = 'faults', c.count, 0) AS faults
FROM cost c CROSS JOIN verb v ON v.id = c.verb CROSS JOIN thread t ON t.id = c.thread
LEFT JOIN team USING (process) LEFT JOIN sas s ON s.id = c.sas
WHERE c.verb IN (SELECT id FROM verb WHERE name IN ('faults', $PAGING_VERBS));

-- Memory that is given back and taken again. A buffer that is kept has its first faults too.
CREATE TEMP VIEW churned_arrays AS
SELECT a.noun AS id, n.name, n.file, n.line, a.allocations, a.size_bytes,
  coalesce(n.function, (SELECT id FROM noun WHERE kind = 'function' AND file = n.file
    AND n.line BETWEEN line AND last_line ORDER BY line DESC)) AS function,
  substr(n.name, length(rtrim(n.name, replace(n.name, ':', ''))) + 1) AS variable,
  a.block_bytes, a.element_type, a.element_size, total(faults) AS faults,
  total(iif(verb = 'awaits page', seconds, 0)) AS fault_seconds,
  total(iif(verb = 'allocates', seconds, 0)) AS allocator_seconds,
  total(team_seconds * iif(verb = 'allocates', 1, 1 - 1.0 * size_bytes / allocated_bytes))
    * (total(faults) * $PAGE_BYTES > 1.5 * size_bytes
       OR total(faults) * $PAGE_BYTES < 0.5 * size_bytes
       OR total(iif(verb = 'allocates', seconds, -seconds)) > 0) AS saving_seconds
FROM array a JOIN noun n ON n.id = a.noun LEFT JOIN paging_costs p ON p.array = a.noun
WHERE a.allocations >= 3 AND a.allocated_bytes >= $CHURN_RATIO * a.size_bytes GROUP BY a.noun;

-- The costliest array stands for its function. The loop is the outermost around the allocation in
-- that function, or else the innermost around a call of it. Many small blocks that are live together
-- need a pool, which must outlive the loop that takes them.
CREATE TEMP VIEW churn AS
WITH grouped AS MATERIALIZED (
  SELECT *, max(saving_seconds + 1e-15 * allocations * block_bytes), count(*) AS arrays,
    group_concat(variable, ', ') AS names, total(allocations) AS all_allocations,
    total(faults) AS all_faults, total(size_bytes) AS all_bytes,
    total(fault_seconds) AS all_fault_seconds, total(allocator_seconds) AS all_allocator_seconds,
    total(saving_seconds) AS all_saving,
    size_bytes > 64 * block_bytes AND block_bytes < $PAGE_BYTES AS needs_pool
  FROM churned_arrays GROUP BY coalesce(function, -id)
), called AS MATERIALIZED (
  SELECT id, scope, loop FROM sas WHERE loop NOT NULL AND scope IN (SELECT function FROM grouped)
), in_constructs AS MATERIALIZED (
  SELECT DISTINCT scope FROM sas WHERE construct NOT NULL
), looped AS MATERIALIZED (
  SELECT *, coalesce(
      (SELECT loop FROM called WHERE needs_pool AND scope = g.function ORDER BY id),
      (SELECT id FROM (SELECT l.id, min(l.line) FROM noun l WHERE l.kind = 'loop'
         AND l.function = g.function AND g.line BETWEEN l.line AND l.last_line)),
      (SELECT loop FROM called WHERE scope = g.function ORDER BY id)) AS loop
  FROM grouped g
)
SELECT g.name AS array, variable, f.path AS file,
  g.line, fn.name AS function, arrays, names, all_allocations AS allocations, all_faults AS faults,
  all_bytes AS size_bytes, block_bytes, g.size_bytes / block_bytes AS live_blocks, element_type,
  element_size, all_fault_seconds AS fault_seconds, all_allocator_seconds AS allocator_seconds,
  needs_pool, all_saving AS saving_seconds, lf.path AS loop_file, l.line AS loop_line,
  lfn.name AS loop_function,
  EXISTS (SELECT 1 FROM in_constructs WHERE scope = g.function OR scope = l.id) AS is_parallel
FROM looped g LEFT JOIN file f ON f.id = g.file LEFT JOIN noun fn ON fn.id = g.function
LEFT JOIN noun l ON l.id = g.loop LEFT JOIN file lf ON lf.id = l.file
LEFT JOIN noun lfn ON lfn.id = l.function;

-- Large arrays that are kept, and that the program fills. A mapped file's pages are placed by the
-- kernel, and a first-touch loop would wipe them.
CREATE TEMP TABLE placeable_arrays AS
SELECT a.noun FROM array a JOIN array_total t ON t.array = a.noun JOIN noun n ON n.id = a.noun
LEFT JOIN file f ON f.id = n.file
WHERE block_bytes >= 2 << 20 AND storage <> 'stack' AND bytes_written + io_bytes > 0
  AND coalesce(allocated_bytes, 0) < $CHURN_RATIO * size_bytes
  AND (source_line(f.path, n.line) GLOB '*mmap*'
    AND source_line(f.path, n.line) NOT GLOB '*MAP_ANON*') IS NOT TRUE;

-- The place is that of most faults: the loop, if it is their function's.
CREATE TEMP VIEW first_touches AS
WITH large AS MATERIALIZED (
  SELECT noun FROM placeable_arrays
), by_place AS MATERIALIZED (
  SELECT p.array, p.thread, iif(l.function = s.function, l.file, p.file) AS file,
    iif(l.function = s.function, l.line, p.line) AS line, total(faults) AS faults,
    total(iif(verb = 'awaits page', seconds, 0)) AS seconds
  FROM paging_costs p LEFT JOIN sas s ON s.id = p.sas LEFT JOIN noun l ON l.id = s.loop
  WHERE p.array IN large GROUP BY 1, 2, 3, 4
), by_thread AS (
  SELECT array, thread, file, line, max(faults * (line NOT NULL)), total(faults) AS faults,
    total(seconds) AS seconds
  FROM by_place GROUP BY 1, 2
), touched AS (
  SELECT array, thread, file, line, seconds, max(faults) / total(faults) AS touched_share,
    total(faults) AS faults
  FROM by_thread GROUP BY array
), used AS MATERIALIZED (
  SELECT array, number AS thread, total(bytes) AS bytes
  FROM (SELECT 1 FROM large LIMIT 1) CROSS JOIN cost JOIN thread t ON t.id = thread
  WHERE array IN large AND bytes > 0
    AND verb IN (SELECT id FROM verb WHERE name IN ($ACCESS_VERBS))
  GROUP BY 1, 2
)
SELECT t.array AS id, n.name AS array, t.thread AS toucher, f.path AS file, t.line, t.faults,
  t.seconds AS fault_seconds, touched_share, count(*) AS users, a.size_bytes,
  a.element_type, a.block_bytes / a.element_size AS elements,
  substr(n.name, length(rtrim(n.name, replace(n.name, ':', ''))) + 1) AS variable,
  source_line(f.path, t.line) GLOB '*vector<*' OR source_line(f.path, t.line) GLOB '*.resize(*'
    AS is_vector,
  total(iif(u.thread = t.thread, 0, u.bytes)) / a.size_bytes AS others_passes,
  total(iif(u.thread = t.thread, 0, u.bytes)) / total(u.bytes) AS others_share
FROM touched t JOIN used u USING (array) JOIN noun n ON n.id = t.array
JOIN array a ON a.noun = t.array LEFT JOIN file f ON f.id = t.file GROUP BY t.array;

-- The best distribution of each array that takes time and is large, and a loop that brings it
-- about. Where too little was seen, `kind` is NULL and the loop deals out blocks.
CREATE TEMP VIEW distributions AS
WITH planned AS MATERIALIZED (
  SELECT n.id, n.name AS array, a.block_bytes, a.element_size,
    substr(n.name, length(rtrim(n.name, replace(n.name, ':', ''))) + 1) AS variable,
    CASE WHEN a.noun IN (SELECT array FROM array_total WHERE samples >= 8 ORDER BY seconds DESC
                         LIMIT 8) THEN best_distribution(a.noun) END AS plan
  FROM array a JOIN noun n ON n.id = a.noun WHERE a.noun IN placeable_arrays
), fitted AS (
  SELECT *, plan ->> 'kind' AS kind, plan ->> 'dimension' AS dimension, plan ->> 'chunk' AS chunk,
    plan ->> 'owners' AS owners, plan ->> 'by_ranks' AS by_ranks, plan ->> 'away' AS away,
    plan ->> 'cut' AS cut, plan ->> 'run_bytes' AS run_bytes, plan ->> 'row_length' AS row_length,
    'schedule(static' || iif(plan ->> 'chunk', ', ' || (plan ->> 'chunk'), '') || ')' AS schedule,
    block_bytes / element_size AS elements
  FROM planned
)
SELECT id, array, kind, dimension, chunk, owners, by_ranks, away, cut, run_bytes, schedule,
  iif(kind = 'irregular', 'by a table of owners',
    kind || iif(chunk > 1, '(' || chunk || ')', '') || iif(dimension = 'elements', '', ' by ' || dimension))
    AS description,
  CASE WHEN kind = 'irregular' THEN printf('static const int owner[64] = {
  %s};
#pragma omp parallel num_threads(%d)
for (long part = 0; part < 64; part++)
  if (owner[part] == omp_get_thread_num())
    memset((char *)&%s[0] + part * %d, 0, %d);', plan ->> 'table', owners, variable, run_bytes,
      run_bytes)
  WHEN dimension = 'columns' THEN printf('#pragma omp parallel
for (long row = 0; row < %d; row++) {
#pragma omp for %s nowait
  for (long column = 0; column < %d; column++)
    memset((char *)&%s[0] + (row * %d + column) * %d, 0, %d);
}', elements / row_length, schedule, row_length, variable, row_length, element_size, element_size)
  ELSE printf('#pragma omp parallel for %s
for (long i = 0; i < %d; i++)
  memset((char *)&%s[0] + i * %d, 0, %d);', schedule, block_bytes / step, variable, step, step)
  END AS code
FROM (SELECT *, iif(dimension = 'rows', row_length, 1) * coalesce(element_size, 1) AS step
      FROM fitted);
