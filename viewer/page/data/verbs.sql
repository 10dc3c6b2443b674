-- Each metric's column is 1 if the verb counts for it. `activity` is NULL for one that has no time.
WITH marked AS (
  SELECT v.*, $METRIC_COLUMNS FROM verb v, (SELECT 1 AS seconds, 1 AS bytes, 1 AS count) c
)
SELECT *, name IN ($ACCESS_VERBS, $STALL_VERBS, $TRANSFER_VERBS) AS is_at_access, CASE
    WHEN level = 'source' OR name IN ($MOMENT_VERBS) THEN NULL
    WHEN stall_seconds THEN 'stalled'
    WHEN name IN ($STALL_VERBS) THEN 'unnamed memory'
    WHEN name IN ($PAGING_VERBS) THEN 'paging'
    WHEN wait_seconds THEN 'waiting'
    WHEN name IN ($TRANSFER_VERBS) THEN 'I/O and messages'
    WHEN samples THEN 'computing'
    ELSE 'other' END AS activity
FROM marked
