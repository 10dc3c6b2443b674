-- Sums one profile by part. A part is an outermost construct, or with a null, the rest.

-- An upgraded profile is a private copy, and any other is opened read-only.
PRAGMA query_only = OFF;

CREATE TEMP TABLE scale_sets AS
WITH RECURSIVE inward(sas, part, alone) AS (
  SELECT id, construct, NULL FROM sas WHERE parent IS NULL
  UNION
  SELECT s.id, coalesce(i.part, s.construct), coalesce(i.alone, CASE
    WHEN n.kind <> 'construct' THEN NULL
    WHEN n.name IN ('single', 'master', 'masked') THEN 'single'
    WHEN n.name GLOB 'critical*' OR n.name = 'ordered' THEN 'locked'
    END)
  FROM inward i JOIN sas s ON s.parent = i.sas JOIN noun n ON n.id = s.scope
)
SELECT i.sas, part, s.loop,
  -- A task that a `single` made runs on any thread.
  iif((SELECT name FROM noun WHERE id = s.construct) GLOB '*task*', NULL, alone) AS alone
FROM inward i JOIN sas s ON s.id = i.sas;
CREATE INDEX temp.scale_sets_by_sas ON scale_sets (sas);

CREATE TEMP TABLE scale_costs AS
SELECT c.thread, s.part, s.loop, s.alone, c.array, CASE
    WHEN v.name IN ($STALL_VERBS) THEN 'stalled'
    WHEN v.name IN ($PAGING_VERBS) THEN 'paging'
    WHEN v.is_sampled OR v.name IN ($FILE_VERBS) THEN 'computing'
    WHEN v.name IN ('waits for lock', $MESSAGE_VERBS) THEN 'exchanging'
    WHEN v.is_wait AND v.name NOT IN ($STANDBY_VERBS) THEN 'meeting'
    ELSE v.name END AS activity,
  total(c.seconds) AS seconds, total(c.count) AS count, total(c.count * v.is_sampled) AS samples,
  total(iif(v.name = 'stalls' AND c.pattern IN ('irregular', 'strided'), c.seconds, 0)) AS scattered
FROM cost c JOIN verb v ON v.id = c.verb LEFT JOIN scale_sets s ON s.sas = c.sas
GROUP BY 1, 2, 3, 4, 5, 6;

CREATE TEMP VIEW scale_busy AS
SELECT *, iif(activity IN ('stalled', 'paging', 'computing'), seconds, 0) AS busy,
  iif(activity IN ('stalled', 'paging'), seconds, 0) AS memory,
  iif(activity = 'iterates', count, 0) AS iterations
FROM scale_costs;

-- Not a launcher, a library's helper, or a main thread that only waits for the others.
CREATE TEMP TABLE scale_workers AS
WITH spent AS (
  SELECT thread, total(busy) AS busy, total(iterations) AS iterations,
    max(part NOT NULL OR activity = 'idles' OR activity = 'starts or ends MPI') AS is_member,
    total(iif(activity = 'waits to join', seconds, 0)) AS joining
  FROM scale_busy GROUP BY thread
)
SELECT t.*, busy, joining > busy AND NOT is_member AS only_joins
FROM spent JOIN thread t ON t.id = spent.thread
WHERE is_member OR iterations OR busy > 0.1 * (SELECT max(busy) FROM spent);

CREATE TEMP VIEW scale_run AS
WITH events(time, step) AS (
  SELECT coalesce(started, 0), 1 FROM scale_workers WHERE NOT only_joins
  UNION ALL SELECT coalesce(started, 0) + seconds + 1e-9, -1 FROM scale_workers WHERE NOT only_joins
), processors(count) AS (
  SELECT sum(processors) FROM (SELECT DISTINCT processor_set, processors FROM process
                               WHERE id IN (SELECT process FROM scale_workers))
)
SELECT command, host, seconds, cache_bytes, shared_cache_bytes, ending,
  coalesce(exit_status, signal, 0) = 0 AND NOT EXISTS (SELECT 1 FROM note WHERE kind = 'running')
    AS succeeded,
  (SELECT max(alive) FROM (SELECT sum(step) OVER (ORDER BY time) AS alive FROM events)) AS threads,
  (SELECT min(count, coalesce(CAST(processor_quota + 0.999 AS INTEGER), count)) FROM processors)
    AS processors,
  (SELECT total(preempted_seconds) / total(seconds) FROM scale_workers) AS preempted_share,
  (SELECT total(iterations) FROM scale_busy) AS iterations,
  (SELECT samples FROM run_total) AS samples,
  (SELECT 1 + overhead_seconds / (SELECT total(busy) FROM scale_busy) FROM run_total) AS dilation,
  (SELECT program FROM scale_workers w JOIN process p ON p.id = w.process ORDER BY busy DESC)
    AS program
FROM launch;

-- Paths differ between machines, so a noun is known by its file's last name.
CREATE TEMP VIEW scale_nouns AS
SELECT n.id, n.name, f.path AS file, n.line, printf('%s %s:%d', n.name,
  replace(f.path, rtrim(f.path, replace(f.path, '/', '')), ''), n.line) AS key
FROM noun n LEFT JOIN file f ON f.id = n.file;

CREATE TEMP VIEW scale_parts AS
WITH shares AS (
  SELECT part, total(busy) AS busy, total(memory) AS memory, total(iterations) AS iterations,
    total(iif(alone = 'single', busy, 0)) AS single, total(iif(alone = 'locked', busy, 0)) AS locked,
    total(iif(activity = 'meeting', seconds, 0)) AS meeting,
    total(iif(activity = 'meeting', count, 0)) AS meetings,
    total(iif(activity = 'exchanging', seconds, 0)) AS exchanging,
    total(iif(activity = 'exchanging', count, 0)) AS exchanges,
    row_number() OVER (PARTITION BY part ORDER BY total(busy) DESC) AS place
  FROM scale_busy WHERE thread IN (SELECT id FROM scale_workers) GROUP BY part, thread
), sizes AS (
  SELECT part, total(size_bytes) AS bytes
  FROM (SELECT DISTINCT part, array FROM scale_costs) u JOIN array a ON a.noun = u.array GROUP BY part
)
SELECT coalesce(n.key, '') AS key, n.name, n.file, n.line, count(*) AS team, total(busy) AS busy,
  total(memory) AS memory, total(iterations) AS iterations, total(single) AS single,
  total(locked) AS locked, total(meeting) AS meeting, min(meeting) AS least_meeting,
  max(meetings) AS meetings, total(exchanging) AS exchanging, max(exchanges) AS exchanges,
  max(busy) AS busiest, total(iif(place = 2, busy, 0)) AS second_busiest,
  total(iif(place = 1, meeting + exchanging, 0)) AS busiest_waiting,
  (SELECT bytes FROM sizes WHERE sizes.part IS shares.part) AS working_set
FROM shares LEFT JOIN scale_nouns n ON n.id = shares.part GROUP BY 1;

CREATE TEMP VIEW scale_loops AS
SELECT coalesce(p.key, '') AS part, coalesce(l.key, '') AS key, total(busy) AS busy,
  total(iif(activity = 'stalled', seconds, 0)) AS stalled, total(iterations) AS iterations,
  total(scattered) AS scattered, total(samples) AS samples
FROM scale_busy b LEFT JOIN scale_nouns p ON p.id = b.part LEFT JOIN scale_nouns l ON l.id = b.loop
WHERE thread IN (SELECT id FROM scale_workers) GROUP BY 1, 2;

CREATE TEMP VIEW scale_arrays AS
SELECT n.key, n.name, n.file, n.line, total(busy) AS busy, total(memory) AS memory,
  total(iif(activity = 'idles', seconds, 0)) AS idle,
  total(iif(activity = 'meeting', seconds, 0)) AS meeting,
  total(iif(activity = 'exchanging', seconds, 0)) AS exchanging
FROM scale_busy b JOIN scale_nouns n ON n.id = b.array GROUP BY n.key;
