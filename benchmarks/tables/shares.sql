-- "function FILE FIRST_LINE LAST_LINE NAME SECONDS SAMPLES" for each function with a source, with the
-- time that was sampled in its own code.
SELECT 'function', file.path, function.line, coalesce(function.last_line, function.line),
  function.name, total(own.seconds), total(own.samples)
FROM noun AS function
JOIN file ON file.id = function.file
LEFT JOIN (
  SELECT scope.function, seconds, samples
  FROM metrics JOIN noun AS scope ON scope.id = metrics.scope
  WHERE verb IN ('executes', 'uses the stack', 'stalls', 'stalls on unnamed memory')
) AS own ON own.function = function.id
WHERE function.kind = 'function' AND function.library IS NULL
GROUP BY function.id;
