-- Each rank's messages, and its waits for them. The profile has no peer for a wait, so only the verb
-- tells a collective's. The costliest arrays are kept while there is room; array -1 is the rest.
WITH own AS MATERIALIZED (
  SELECT p.rank, c.array, c.object,
    iif(v.is_wait, v.name = 'waits at collective', c.peer IS NULL) AS is_collective,
    total(iif(v.name = 'sends', bytes, 0)) AS sent, total(iif(v.name = 'receives', bytes, 0)) AS received,
    total(iif(v.name = 'sends', count, 0)) AS sends, total(iif(v.name = 'receives', count, 0)) AS receives,
    total(iif(v.is_wait, 0, c.seconds)) AS seconds, total(c.seconds * v.is_wait) AS wait_seconds
  FROM cost c CROSS JOIN verb v ON v.id = c.verb
  CROSS JOIN thread h ON h.id = c.thread CROSS JOIN process p ON p.id = h.process
  WHERE c.verb IN (SELECT id FROM verb WHERE name IN ($MESSAGE_VERBS, $RANK_WAIT_VERBS))
  GROUP BY 1, 2, 3, 4
), ranked AS (
  SELECT coalesce(array, 0) AS id,
    sum(count(*)) OVER (ORDER BY total(seconds + wait_seconds) DESC, array) AS so_far
  FROM own GROUP BY array
)
SELECT rank, iif(coalesce(array, 0) IN (SELECT id FROM ranked WHERE so_far <= 20000), array, -1) AS array,
  object, is_collective, total(sent) AS sent, total(received) AS received, total(sends) AS sends,
  total(receives) AS receives, round(total(seconds), 6) AS seconds,
  round(total(wait_seconds), 6) AS wait_seconds
FROM own GROUP BY 1, 2, 3, 4
