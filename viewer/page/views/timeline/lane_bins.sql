-- Each thread's samples on each array, as a list of bin, microseconds, and microseconds stalled.
-- The arrays that have colours are kept, then others while there is room; array -1 is the rest.
WITH sizes AS (
  SELECT array, count(*) AS bins FROM history WHERE array NOT NULL GROUP BY array
), ranked AS (
  SELECT array, row_number() OVER costliest AS place, sum(bins) OVER costliest AS bins
  FROM sizes LEFT JOIN array_total t USING (array)
  WINDOW costliest AS (ORDER BY t.seconds DESC, array)
), kept AS MATERIALIZED (
  SELECT array FROM ranked WHERE place <= 7 OR bins <= 40000
), folded AS (
  SELECT thread, iif(array IS NULL OR array IN kept, array, -1) AS array, bin,
    (sum(nanoseconds) + 500) / 1000 AS sampled, (sum(stall_nanoseconds) + 500) / 1000 AS stalled
  FROM history GROUP BY 1, 2, 3
)
SELECT thread, array, group_concat(bin || ' ' || sampled || ' ' || stalled) AS bins
FROM folded WHERE sampled > 0 GROUP BY 1, 2
