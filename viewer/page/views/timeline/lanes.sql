-- When each thread's bins and its life began, from the origin of `spans`.
SELECT id AS thread, round(origin, 6) AS origin, bin_seconds,
  round(max(started - history_start, 0), 6) AS started_after
FROM thread_origins
