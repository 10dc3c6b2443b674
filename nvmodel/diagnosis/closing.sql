-- Turns what was tested into findings, one for each cause, and into the tree that explains them.

UPDATE tested SET
  severity = iif(typeof(severity) = 'real', max(0.0, min(1.0, severity)), 0.0),
  confidence = iif(typeof(confidence) = 'real', max(0.0, min(1.0, confidence)), 0.0),
  cause = coalesce(cause, printf('%d %s %s %s:%d %d %d', hypothesis, array, field, file, line,
    thread, rank));

CREATE TEMP TABLE explained AS
SELECT t.id, first_value(t.id) OVER (PARTITION BY cause
    ORDER BY precedence DESC, severity DESC, t.id) AS by_finding
FROM tested t JOIN hypothesis h ON h.id = t.hypothesis WHERE holds AND advises;

-- A finding is `minor` if it is true, but a fix would hardly show on this machine.
CREATE TEMP VIEW findings AS
SELECT h.property, severity, array, file, line, advice, confidence,
  severity * (SELECT thread_seconds FROM run_total) AS saving_seconds,
  severity < $MINOR_SEVERITY AS minor, coalesce(summary, h.title) AS summary, evidence, code,
  setting, field, function, thread, rank, phase, source_line(file, line) AS source
FROM explained e JOIN tested t ON t.id = e.id JOIN hypothesis h ON h.id = t.hypothesis
WHERE e.by_finding = e.id ORDER BY severity DESC, confidence DESC, t.id;

-- Why, then where and when: each hypothesis is followed by its foci, and then by finer hypotheses.
CREATE TEMP VIEW search AS
WITH foci AS (
  SELECT t.*, h.depth, h.property, h.advises,
    row_number() OVER (PARTITION BY hypothesis ORDER BY holds DESC, severity DESC, t.id) AS place,
    (SELECT w.property FROM explained e JOIN tested o ON o.id = e.by_finding
     JOIN hypothesis w ON w.id = o.hypothesis WHERE e.id = t.id AND e.by_finding <> t.id)
      AS explained_by
  FROM tested t JOIN hypothesis h ON h.id = t.hypothesis
), nodes AS (
  SELECT 1000 * h.id AS id, 1000 * h.parent AS parent, h.depth, 'hypothesis' AS kind, h.property,
    h.title,
    CASE WHEN NOT was_tested THEN 'not tested' WHEN max(holds) THEN 'true' ELSE 'ruled out' END
      AS state,
    max(iif(holds, severity, NULL)) AS severity, NULL AS array, NULL AS field, NULL AS function,
    NULL AS file, NULL AS line, NULL AS thread, NULL AS rank, NULL AS phase, NULL AS evidence,
    NULL AS explained_by
  FROM hypothesis h LEFT JOIN tested t ON t.hypothesis = h.id GROUP BY h.id
  UNION ALL
  SELECT 1000 * hypothesis + place, 1000 * hypothesis, depth + 1, 'focus', property, NULL,
    CASE WHEN NOT holds THEN 'ruled out' WHEN explained_by NOT NULL THEN 'same cause'
      WHEN advises THEN 'finding' ELSE 'true' END,
    iif(holds, severity, NULL), array, field, function, file, line, thread, rank, phase, evidence,
    explained_by
  FROM foci WHERE place <= 3 OR (holds AND (advises OR place <= 5))
)
SELECT * FROM nodes ORDER BY id;

-- The whole diagnosis in one word, and in one sentence.
CREATE TEMP VIEW verdict AS
WITH judged AS (
  SELECT *, CASE WHEN EXISTS (SELECT 1 FROM findings WHERE NOT minor) THEN 'problems'
    WHEN samples < 25 AND wait_seconds < 0.1 THEN 'too short' ELSE 'healthy' END AS state
  FROM run
)
SELECT state, CASE state
    WHEN 'problems' THEN 'Savings are estimates, as shares of all thread time; they may overlap.'
    WHEN 'too short' THEN 'The run is too short to judge; give it a second or more of work.'
    ELSE 'This run looks healthy: no fix that Parlance knows would save '
      || printf('%g %% of its time.', 100 * $MINOR_SEVERITY)
      || iif((SELECT waits FROM measured), '', ' Its waits were not measured, so it may be unbalanced.')
      || iif((SELECT partly FROM measured), ' Part of it was not measured in full.', '')
      || iif(counted, '', ' Built with parlance, it could be checked for more.') END AS text
FROM judged;
