-- Format 1 had no budget, as many parts for every array, and its bins' times in each row. A
-- thread's first bin stands for its start.

ALTER TABLE launch ADD COLUMN budget REAL;
ALTER TABLE launch ADD COLUMN exact INTEGER;
ALTER TABLE launch ADD COLUMN processor_quota REAL;
ALTER TABLE process ADD COLUMN processors INTEGER;
ALTER TABLE process ADD COLUMN processor_set INTEGER;
ALTER TABLE part ADD COLUMN parts INTEGER NOT NULL DEFAULT 1024;

ALTER TABLE thread ADD COLUMN history_start REAL;
ALTER TABLE thread ADD COLUMN bin_seconds REAL;
ALTER TABLE thread ADD COLUMN started REAL;
UPDATE thread SET history_start = bins.start, bin_seconds = bins.width, started = bins.start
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

ALTER TABLE cost ADD COLUMN buffering TEXT;
CREATE TABLE span (thread, sas, start_milliseconds, end_milliseconds);

DROP TABLE active; -- now a view

CREATE TABLE spot (thread, array, sas, file, line, address, offset, access, samples, nanoseconds);

CREATE TABLE member (
  type TEXT NOT NULL,
  type_size INTEGER NOT NULL,
  has_tag INTEGER NOT NULL,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  declaration TEXT NOT NULL,
  offset_bytes INTEGER NOT NULL,
  size_bytes INTEGER NOT NULL
);
