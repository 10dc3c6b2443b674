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

-- What tells this run from others: its label, build, machine and settings. Unknown ones have no row.
CREATE TABLE fact (name TEXT NOT NULL, value TEXT NOT NULL);

-- What `parlance run --trace` recorded. Times are nanoseconds on the host's monotonic clock.
CREATE TABLE event (
  id INTEGER PRIMARY KEY,
  thread INTEGER NOT NULL REFERENCES thread,
  -- thread, phase, region, task, wait, file, mpi, message, sample or dropped
  kind TEXT NOT NULL,
  detail TEXT,
  start INTEGER NOT NULL,
  finish INTEGER NOT NULL,
  sas INTEGER REFERENCES sas,
  array INTEGER REFERENCES noun,
  object INTEGER REFERENCES noun,  -- the file, lock, communicator, window or phase
  peer INTEGER,                    -- the other rank of a message
  amount INTEGER,                  -- bytes; nanoseconds of a sample; events that were dropped
  ended_by INTEGER REFERENCES thread, -- for a thread, its creator
  released INTEGER,                -- when that one let it go on
  partner INTEGER REFERENCES event -- the other end of a message
);

-- The critical path: which thread had it when, and what its time went to.
CREATE TABLE path_step (
  thread INTEGER NOT NULL REFERENCES thread,
  start INTEGER NOT NULL,
  finish INTEGER NOT NULL
);

CREATE TABLE path_cost (
  sas INTEGER REFERENCES sas,
  array INTEGER REFERENCES noun,
  activity TEXT NOT NULL,
  seconds REAL NOT NULL,
  samples INTEGER                  -- NULL where it was timed
);
