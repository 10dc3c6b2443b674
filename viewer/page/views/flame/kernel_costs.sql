-- `share` is the part of a function's time, with one verb and array, that the kernel spent in a stack.
-- Time that merely executes is split among arrays afterwards, so it has none here.
WITH kernel AS (
  SELECT s.function, k.verb, k.array, call || coalesce(';' || stack, '') AS stack, total(seconds) AS seconds
  FROM kernel_cost k LEFT JOIN sas s ON s.id = k.sas GROUP BY 1, 2, 3, 4
), whole AS (
  SELECT s.function, c.verb, iif(v.name = 'executes', NULL, c.array) AS array, total(seconds) AS seconds
  FROM cost c JOIN verb v ON v.id = c.verb LEFT JOIN sas s ON s.id = c.sas
  WHERE c.verb IN (SELECT verb FROM kernel) GROUP BY 1, 2, 3
)
SELECT coalesce(k.function, 0) || ' ' || v.name || ' ' || coalesce(n.name, '(no array)') AS place, stack,
  k.seconds / max(w.seconds, total(k.seconds) OVER (PARTITION BY k.function, k.verb, k.array)) AS share
FROM kernel k JOIN whole w ON w.function IS k.function AND w.verb = k.verb AND w.array IS k.array
JOIN verb v ON v.id = k.verb LEFT JOIN noun n ON n.id = k.array
