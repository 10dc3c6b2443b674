-- The parts of the costliest arrays, over all threads. Each array's are one text, which is split only
-- when it is shown: part, reads, writes, microseconds stalled and pages first touched.
WITH summed AS (
  SELECT array, parts, printf('%d %d %d %d %d', part, total(reads), total(writes),
    round(total(stall_seconds) * 1e6), total(first_touches)) AS cell
  FROM part WHERE array IN (SELECT array FROM array_total ORDER BY seconds DESC LIMIT 1000)
  GROUP BY array, part
)
SELECT n.name AS array, parts, group_concat(cell) AS cells
FROM summed JOIN noun n ON n.id = summed.array GROUP BY n.id
