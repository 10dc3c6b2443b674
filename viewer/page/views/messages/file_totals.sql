-- Each thread's file calls. The costliest files are kept while there is room; file -1 is the rest.
WITH own AS MATERIALIZED (
  SELECT thread, array, object, total(iif(v.name = 'reads file', bytes, 0)) AS read,
    total(iif(v.name = 'writes file', bytes, 0)) AS written, total(count) AS calls,
    total(seconds) AS seconds
  FROM cost c CROSS JOIN verb v ON v.id = c.verb
  WHERE c.verb IN (SELECT id FROM verb WHERE name IN ($FILE_VERBS)) GROUP BY 1, 2, 3
), ranked AS (
  SELECT coalesce(object, 0) AS id, sum(count(*)) OVER (ORDER BY total(seconds) DESC, object) AS so_far
  FROM own GROUP BY object
)
SELECT thread, array,
  iif(coalesce(object, 0) IN (SELECT id FROM ranked WHERE so_far <= 10000), object, -1) AS object,
  total(read) AS read, total(written) AS written, total(calls) AS calls,
  round(total(seconds), 6) AS seconds
FROM own GROUP BY 1, 2, 3
