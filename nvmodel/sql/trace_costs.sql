-- Sums the pieces of the critical path. Waits and calls are timed. So is the work in each region
-- and task, and outside any; the samples that fell on the path there say how it divides.

CREATE TEMP VIEW path_work AS
SELECT coalesce(e.sas, 0) AS frame, p.nanoseconds, p.sample
FROM path_piece p LEFT JOIN event e ON e.id = p.around
WHERE e.id IS NULL OR e.kind IN ('region', 'task');

INSERT INTO path_cost
SELECT e.sas, e.array, coalesce(iif(e.kind = 'wait', '', e.kind || ' ') || e.detail, e.kind),
  total(p.nanoseconds) / 1e9, NULL
FROM path_piece p JOIN event e ON e.id = p.around
WHERE e.kind NOT IN ('region', 'task') AND p.nanoseconds GROUP BY 1, 2, 3;

INSERT INTO path_cost
WITH frames AS (
  SELECT frame, total(nanoseconds) / 1e9 AS seconds FROM path_work GROUP BY frame
), sampled AS (
  SELECT w.frame, s.sas, s.array, total(s.amount + 1) AS weight, count(*) AS samples
  FROM path_work w JOIN event s ON s.id = w.sample GROUP BY 1, 2, 3
)
SELECT coalesce(s.sas, nullif(f.frame, 0)), s.array, 'work',
  f.seconds * coalesce(s.weight / total(s.weight) OVER (PARTITION BY f.frame), 1),
  coalesce(s.samples, 0)
FROM frames f LEFT JOIN sampled s USING (frame) WHERE f.seconds > 0;

INSERT INTO note (kind, text)
SELECT 'trace-cut', printf('The trace was full, so %.0f events were dropped, and it is whole only '
  || 'for the first %.3g s; the critical path covers no more. Raise --trace-events, or use a '
  || 'smaller input. No other figure is affected.',
  total(amount), min(start) / 1e9 - $TIME_ORIGIN)
FROM event WHERE kind = 'dropped' GROUP BY kind;

DROP VIEW path_work;
DROP TABLE path_piece;
