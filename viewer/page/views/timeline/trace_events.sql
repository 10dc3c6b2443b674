-- The longest 8,000 of the trace's regions, tasks, waits and calls, an outer one before those inside.
SELECT thread_id AS thread, kind, name, round(start_seconds, 6) AS start,
  round(seconds, 6) AS seconds, function, array, object, ended_by_rank, ended_by_thread
FROM events WHERE id IN (
  SELECT id FROM event WHERE kind IN ('region', 'task', 'wait', 'file', 'mpi', 'dropped')
  ORDER BY finish - start DESC LIMIT 8000)
ORDER BY thread_id, start_seconds, seconds DESC
