-- As `array_heat`, but for each thread, in 64 parts, and for as many arrays as fit.
WITH sized AS (
  SELECT array, 64 * count(DISTINCT thread) AS cells FROM part GROUP BY array
), ranked AS (
  SELECT array, sum(cells) OVER (ORDER BY t.seconds DESC, array) - cells AS cells_before
  FROM sized LEFT JOIN array_total t USING (array)
), summed AS (
  SELECT array, thread, printf('%d %d %d %d %d', part * 64 / parts, total(reads), total(writes),
    round(total(stall_seconds) * 1e6), total(first_touches)) AS cell
  FROM part WHERE array IN (SELECT array FROM ranked WHERE cells_before < 100000)
  GROUP BY array, thread, part * 64 / parts
)
SELECT n.name AS array, thread, 64 AS parts, group_concat(cell) AS cells
FROM summed JOIN noun n ON n.id = summed.array GROUP BY n.id, thread
