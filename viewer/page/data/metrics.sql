WITH defined(name, title, sums, measured_by, samples) AS (VALUES $METRIC_ROWS)
SELECT * FROM defined
