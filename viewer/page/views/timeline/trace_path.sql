-- The longest 4,000 steps of the critical path.
SELECT thread, round(start / 1e9 - $TIME_ORIGIN, 6) AS start,
  round((finish - start) / 1e9, 6) AS seconds
FROM path_step ORDER BY finish - path_step.start DESC LIMIT 4000
