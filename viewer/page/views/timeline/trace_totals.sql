-- What `trace_events` and `trace_path` are chosen from.
SELECT count(*) > 0 AS traced, total(kind IN ('region', 'task', 'wait', 'file', 'mpi', 'dropped')) AS events,
  total(iif(kind = 'dropped', amount, 0)) AS dropped, (SELECT count(*) FROM path_step) AS steps
FROM event
