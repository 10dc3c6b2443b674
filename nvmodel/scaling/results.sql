-- What a study of scaling yields. Times are elapsed seconds.

CREATE TABLE notes (kind TEXT, text TEXT UNIQUE ON CONFLICT IGNORE);

CREATE TABLE study (command TEXT, size REAL, threads INTEGER, has_sizes INTEGER);

-- `kind` is measured, oversubscribed or predicted; for the plots, also curve, and mark for a
-- target on a curve.
CREATE TABLE point (kind TEXT, size REAL, threads INTEGER, seconds REAL, low_seconds REAL,
  high_seconds REAL, speedup REAL, efficiency REAL, repeats INTEGER, profile TEXT);

CREATE TABLE part (is_array INTEGER, kind TEXT, size REAL, threads INTEGER, name TEXT, file TEXT,
  line INTEGER, seconds REAL, speedup REAL, lost_seconds REAL, why TEXT, work_seconds REAL,
  serial_seconds REAL, imbalance_seconds REAL, synchronisation_seconds REAL, bandwidth_seconds REAL,
  extra_work_seconds REAL, size_power REAL);

CREATE VIEW runs AS SELECT * FROM point WHERE kind NOT IN ('curve', 'mark');

CREATE VIEW constructs AS
SELECT name, file, line, size, threads, seconds, speedup, lost_seconds, why, work_seconds,
  serial_seconds, imbalance_seconds, synchronisation_seconds, bandwidth_seconds, extra_work_seconds,
  size_power
FROM part WHERE NOT is_array AND kind = 'measured';

CREATE VIEW arrays AS
SELECT name, file, line, size, threads, seconds, speedup, lost_seconds, why, work_seconds,
  serial_seconds, imbalance_seconds, synchronisation_seconds, bandwidth_seconds, extra_work_seconds
FROM part WHERE is_array;

CREATE VIEW predictions AS
SELECT name, file, line, size, threads, seconds, speedup, lost_seconds, why, work_seconds,
  serial_seconds, imbalance_seconds, synchronisation_seconds, bandwidth_seconds, extra_work_seconds
FROM part WHERE kind = 'predicted';
