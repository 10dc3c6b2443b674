-- Format 2 knew nothing of steering, of traces, or of what tells one run from another.

-- What `parlance steer` changed, with the totals of the stretches before and after: each reaches to
-- the nearest other change of that process, or to its start or end.
CREATE TABLE change (
  process INTEGER NOT NULL REFERENCES process,
  time REAL NOT NULL,              -- in seconds from the start of the process
  kind TEXT NOT NULL,              -- measurement, phase, schedule, threads or parameter
  what TEXT NOT NULL,              -- the kind, or the parameter's name
  old TEXT NOT NULL,
  new TEXT NOT NULL,
  seconds_before REAL NOT NULL,
  thread_seconds_before REAL NOT NULL,
  wait_seconds_before REAL,        -- NULL for a rank that was paused
  regions_before INTEGER NOT NULL, -- outermost parallel ones
  points_before INTEGER NOT NULL,  -- steering points
  seconds_after REAL NOT NULL,
  thread_seconds_after REAL NOT NULL,
  wait_seconds_after REAL,
  regions_after INTEGER NOT NULL,
  points_after INTEGER NOT NULL
);
