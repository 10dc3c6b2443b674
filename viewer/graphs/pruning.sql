-- Follows a `WITH` that defines `links`, each of which joins a node `a` to a node `b`. Keeps the
-- :top costliest of `a`, and the :top of `b` that cost most with those. Of the links between them,
-- it keeps each node's costliest, and the costliest of all.
, summed AS MATERIALIZED (
  SELECT *, bytes_read + bytes_written AS bytes,
    sum(seconds) OVER of_a AS a_seconds, total(samples) OVER of_a AS a_samples,
    total(bytes_read) OVER of_a AS a_read, total(bytes_written) OVER of_a AS a_written,
    min(exact) OVER of_a AS a_exact,
    sum(seconds) OVER of_b AS b_seconds, total(samples) OVER of_b AS b_samples,
    total(moved) OVER of_b AS b_moved, total(faults) OVER of_b AS b_faults
  FROM links WINDOW of_a AS (PARTITION BY a), of_b AS (PARTITION BY b)
), top_a AS (
  SELECT a FROM summed GROUP BY a ORDER BY total(seconds) DESC, total(bytes) DESC, a LIMIT :top
), top_b AS (
  SELECT b FROM summed WHERE a IN top_a AND b NOT NULL
  GROUP BY b ORDER BY total(seconds) DESC, total(bytes) DESC, b LIMIT :top
), ranked AS (
  SELECT *, row_number() OVER (ORDER BY seconds DESC, bytes DESC, a, b) AS place,
    row_number() OVER (PARTITION BY a ORDER BY seconds DESC, bytes DESC) AS place_for_a,
    row_number() OVER (PARTITION BY b ORDER BY seconds DESC, bytes DESC) AS place_for_b
  FROM summed WHERE a IN top_a AND (b IN top_b OR b IS NULL)
)
SELECT * FROM ranked,
  (SELECT count(DISTINCT a) AS a_count, count(DISTINCT b) AS b_count, count(b) AS link_count,
     sum(seconds) AS all_seconds, total(samples) AS all_samples FROM summed),
  (SELECT thread_seconds FROM run_total)
WHERE place_for_a = 1 OR place_for_b = 1 OR place <= 2.5 * :top ORDER BY place
