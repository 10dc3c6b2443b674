-- When each thread's bins and its life began, from the origin of `spans`. Format 1 has no `started`.
WITH delayed AS (SELECT *, history_start - min(history_start) OVER () AS delay FROM thread)
SELECT id AS thread, round(iif(delay < (SELECT seconds FROM launch), delay, 0), 6) AS origin,
  bin_seconds, round(max(started - history_start, 0), 6) AS started_after
FROM delayed
