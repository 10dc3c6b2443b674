-- Format 1 had no budget, as many parts for every array, and its bins' times in each row.

ALTER TABLE launch ADD COLUMN budget REAL;
ALTER TABLE launch ADD COLUMN exact INTEGER;
ALTER TABLE part ADD COLUMN parts INTEGER NOT NULL DEFAULT 1024;

ALTER TABLE thread ADD COLUMN history_start REAL;
ALTER TABLE thread ADD COLUMN bin_seconds REAL;
UPDATE thread SET history_start = bins.start, bin_seconds = bins.width
FROM (SELECT thread, min(start) AS start, max(width) AS width FROM history GROUP BY thread) AS bins
WHERE bins.thread = thread.id;

CREATE TEMP TABLE binned AS
SELECT thread, array, CAST(round((start - history_start) / width) AS INTEGER) AS bin,
  CAST(round(h.seconds * 1e9) AS INTEGER) AS nanoseconds,
  CAST(round(stall_seconds * 1e9) AS INTEGER) AS stall_nanoseconds
FROM history h JOIN thread t ON t.id = h.thread;
DROP TABLE history;
CREATE TABLE history AS SELECT * FROM temp.binned;
DROP TABLE temp.binned;

DROP TABLE active; -- now a view
