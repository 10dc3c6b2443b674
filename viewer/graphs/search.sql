-- The search, with what is drawn of it when the parameter's number of foci are kept. A focus on the
-- whole run that is no finding is drawn as a part of its hypothesis.
WITH nodes AS MATERIALIZED (
  SELECT *, state IN ('true', 'finding', 'same cause') AS holds,
    kind = 'focus' AND state IN ('true', 'ruled out')
      AND coalesce(array, function, file, thread, rank, phase) IS NULL AS is_folded
  FROM search
), worst AS (
  SELECT id FROM nodes WHERE kind = 'focus' AND holds AND NOT is_folded
  ORDER BY state <> 'finding', severity DESC, id LIMIT CAST(?1 AS INTEGER)
)
SELECT *, iif(kind = 'focus', id IN worst, state <> 'not tested') AS is_kept,
  coalesce(evidence, (SELECT evidence FROM nodes f WHERE f.parent = n.id AND f.is_folded)) AS why
FROM nodes n WHERE NOT is_folded ORDER BY id
