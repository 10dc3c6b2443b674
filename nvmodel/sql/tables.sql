-- The tables of a profile. Every figure comes from `cost`; the other tables say what its keys mean.
-- Text that came from the user (names, paths, source) is stored as it came: it may not be UTF-8.

CREATE TABLE launch (
  command TEXT NOT NULL,
  ending TEXT NOT NULL,
  exit_status INTEGER,
  signal INTEGER,
  seconds REAL,
  date TEXT NOT NULL,
  host TEXT NOT NULL,
  counted INTEGER NOT NULL,        -- some unit was instrumented
  stalls_measured INTEGER NOT NULL,
  cache_bytes INTEGER NOT NULL,    -- of one core's own cache
  budget REAL,                     -- the overhead allowed, as a share; NULL if unknown
  exact INTEGER,                   -- no count was to be estimated
  processor_quota REAL,            -- a control group's limit, in processors; NULL if none
  shared_cache_bytes INTEGER       -- of the last level
);

CREATE TABLE note (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, text TEXT NOT NULL UNIQUE);

CREATE TABLE file (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  text TEXT,
  origin TEXT,                     -- where `text` was read
  is_library INTEGER               -- it is a library's header
);

CREATE TABLE process (
  id INTEGER PRIMARY KEY,
  pid INTEGER NOT NULL,
  parent_pid INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  program TEXT,
  ended INTEGER NOT NULL,          -- it reached exit or exec, so that no count is missing
  processors INTEGER,              -- that its threads may run on
  processor_set INTEGER            -- the same for processes that have the same ones
);

CREATE TABLE thread (
  id INTEGER PRIMARY KEY,
  process INTEGER NOT NULL REFERENCES process,
  number INTEGER NOT NULL,         -- in order of creation within its process
  tid INTEGER NOT NULL,
  seconds REAL NOT NULL,
  preempted_seconds REAL NOT NULL,
  history_start REAL,              -- of its first bin, on the host's monotonic clock
  bin_seconds REAL,
  started REAL                     -- on the same clock
);

CREATE TABLE noun (
  id INTEGER PRIMARY KEY,
  -- function, loop, construct, array, file, lock, communicator, window, phase, sentence or event
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  file INTEGER REFERENCES file,
  line INTEGER,
  last_line INTEGER,
  parent INTEGER REFERENCES noun,  -- the noun that encloses it in the source
  function INTEGER REFERENCES noun,
  library TEXT,                    -- of a function that has no source
  counts_entries INTEGER NOT NULL,
  counts_iterations INTEGER NOT NULL,
  sentence_level TEXT,             -- of a sentence that the program declares, whose noun is `name`
  sentence_verb TEXT
);

CREATE TABLE array (
  noun INTEGER PRIMARY KEY REFERENCES noun,
  storage TEXT NOT NULL,           -- heap, pool, global, static, stack, thread or named
  element_type TEXT,
  element_size INTEGER,
  size_bytes INTEGER,
  allocations INTEGER,
  allocated_bytes INTEGER,
  inexact_because TEXT,            -- NULL where its bytes are exact
  block_bytes INTEGER,             -- of its largest instance
  row_length INTEGER,              -- in elements
  mean_lifetime_seconds REAL,
  bounds TEXT                      -- of a Fortran array, as in `0:9, 100`; its rows are then its columns
);

-- The members of the plain structs that arrays hold, used or not.
CREATE TABLE member (
  type TEXT NOT NULL,
  type_size INTEGER NOT NULL,
  has_tag INTEGER NOT NULL,        -- else only a typedef names the struct
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  declaration TEXT NOT NULL,
  offset_bytes INTEGER NOT NULL,
  size_bytes INTEGER NOT NULL
);

-- What the source calls an array in one function.
CREATE TABLE alias (id INTEGER PRIMARY KEY, name TEXT NOT NULL, function INTEGER REFERENCES noun);

-- Arrays among which some time was split.
CREATE TABLE array_set (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- `part` and `history` show some of what `cost` holds again, by heat-map bin and by time.
CREATE TABLE part (
  thread INTEGER NOT NULL REFERENCES thread,
  array INTEGER NOT NULL REFERENCES noun,
  part INTEGER NOT NULL,           -- of `parts` equal ones
  reads INTEGER NOT NULL,          -- times seen: they compare parts, and are no totals
  writes INTEGER NOT NULL,
  stall_seconds REAL NOT NULL,
  first_touches INTEGER NOT NULL,  -- pages
  parts INTEGER NOT NULL           -- the same for all the rows of one array
);

-- Stall addresses: some of those at which samples were held up, in processes of several threads.
CREATE TABLE spot (
  thread INTEGER NOT NULL REFERENCES thread,
  array INTEGER REFERENCES noun,
  sas INTEGER REFERENCES sas,
  file INTEGER REFERENCES file,
  line INTEGER,
  address INTEGER NOT NULL,
  offset INTEGER,                  -- in bytes, into its block
  access INTEGER NOT NULL,         -- 0 is a load, 1 a store, and 2 an atomic update
  samples INTEGER NOT NULL,
  nanoseconds INTEGER NOT NULL     -- scaled up for the addresses that were not kept
);

CREATE TABLE history (
  thread INTEGER NOT NULL REFERENCES thread,
  array INTEGER REFERENCES noun,
  bin INTEGER NOT NULL,
  nanoseconds INTEGER NOT NULL,    -- whole numbers take half the room
  stall_nanoseconds INTEGER NOT NULL
);

-- When a thread was first and last seen in a set of sentences, from its `history_start`.
CREATE TABLE span (
  thread INTEGER NOT NULL REFERENCES thread,
  sas INTEGER NOT NULL REFERENCES sas,
  start_milliseconds INTEGER NOT NULL,
  end_milliseconds INTEGER NOT NULL
);

CREATE TABLE verb (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  level TEXT NOT NULL,
  is_wait INTEGER NOT NULL,
  is_sampled INTEGER NOT NULL
);

-- A set of active sentences, with its innermost noun of each kind.
CREATE TABLE sas (
  id INTEGER PRIMARY KEY,
  parent INTEGER REFERENCES sas,   -- the same set without `scope`
  scope INTEGER NOT NULL REFERENCES noun,
  function INTEGER REFERENCES noun,
  loop INTEGER REFERENCES noun,
  construct INTEGER REFERENCES noun,
  phase INTEGER REFERENCES noun,
  sentence INTEGER REFERENCES noun
);

-- Each second and each byte is in one row, so that any grouping has the same total.
CREATE TABLE cost (
  thread INTEGER NOT NULL REFERENCES thread,
  sas INTEGER REFERENCES sas,
  scope INTEGER REFERENCES noun,
  file INTEGER REFERENCES file,
  line INTEGER,
  array INTEGER REFERENCES noun,   -- for a wait, the array of its cause
  field TEXT,
  verb INTEGER NOT NULL REFERENCES verb,
  pattern TEXT,                    -- of a read or write
  cause_sas INTEGER REFERENCES sas,
  seconds REAL NOT NULL,
  bytes INTEGER NOT NULL,
  count REAL NOT NULL,             -- of samples, waits, faults, entries, iterations, calls or events
  estimated INTEGER NOT NULL,
  alias INTEGER REFERENCES alias,
  among INTEGER REFERENCES array_set, -- if this is one array's share of a split cost
  stride INTEGER,                  -- in bytes
  line_bytes REAL NOT NULL,        -- of the cache lines that a read or write passes over
  object INTEGER REFERENCES noun,  -- the file, lock, communicator, window or event
  peer INTEGER,                    -- the other rank of a message
  buffering TEXT,                  -- of a file call: buffered, unbuffered, direct, formatted or unformatted
  system_calls INTEGER,            -- that those calls made to move their bytes
  file_pattern TEXT                -- of those calls: sequential, strided, random or read again
);

-- What `parlance steer` changed, with the totals of the stretches before and after: each reaches to
-- the nearest other change of that process, or to its start or end.
CREATE TABLE change (
  process INTEGER NOT NULL REFERENCES process,
  time REAL NOT NULL,              -- in seconds from the start of the process
  kind TEXT NOT NULL,              -- measurement, phase, schedule, threads, parameter or io
  what TEXT NOT NULL,              -- the kind, or the parameter's or the file's name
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

-- How to parse a source again, for a patch. `flags` has a line for each.
CREATE TABLE unit (id INTEGER PRIMARY KEY, path TEXT NOT NULL, folder TEXT NOT NULL, flags TEXT NOT NULL);

CREATE TABLE scope_unit (scope INTEGER PRIMARY KEY REFERENCES noun, unit INTEGER NOT NULL REFERENCES unit);

-- The compiler's facts about the functions, loops and constructs that ran; see format/facts.h.
CREATE TABLE scope_fact (
  scope INTEGER NOT NULL REFERENCES noun,
  partner INTEGER REFERENCES noun,
  kind TEXT NOT NULL,
  subject TEXT,
  value TEXT,
  detail TEXT,
  file INTEGER REFERENCES file,
  line INTEGER
);

-- Sampled time under a call, if that is 0.5 % of the thread's. `sas` is the caller's.
CREATE TABLE call_cost (
  thread INTEGER NOT NULL REFERENCES thread,
  sas INTEGER NOT NULL REFERENCES sas,
  file INTEGER REFERENCES file,
  line INTEGER,
  callee INTEGER NOT NULL REFERENCES noun,
  seconds REAL NOT NULL,
  samples INTEGER NOT NULL,
  lock_seconds REAL NOT NULL       -- in the C library's own locks
);

-- Sampled time in the kernel. `cost` has it too, under `verb` unless the thread was waiting.
CREATE TABLE kernel_cost (
  thread INTEGER NOT NULL REFERENCES thread,
  sas INTEGER REFERENCES sas,
  array INTEGER REFERENCES noun,
  object INTEGER REFERENCES noun,  -- the file
  verb INTEGER NOT NULL REFERENCES verb,
  call TEXT NOT NULL,              -- a function of the C library, `page fault` or `interrupt`
  stack TEXT,                      -- the kernel's functions, outermost first, with `;` between
  function TEXT,                   -- the last of those
  seconds REAL NOT NULL,
  samples INTEGER NOT NULL
);

-- Each loop of machine code in which a loop of the source was sampled, if that has 0.5 % of all
-- loops' samples. Counts are for one iteration of the machine code.
CREATE TABLE loop_code (
  loop INTEGER NOT NULL REFERENCES noun,
  seconds REAL NOT NULL,
  samples INTEGER NOT NULL,
  division_seconds REAL NOT NULL,  -- of the samples just after a division or a square root
  branch_seconds REAL NOT NULL,    -- just after one of `branches`
  subnormal_seconds REAL NOT NULL, -- at arithmetic on subnormal numbers
  instructions INTEGER,            -- NULL for the samples in no loop of their function's code
  loads INTEGER NOT NULL,
  stores INTEGER NOT NULL,
  stack_accesses INTEGER NOT NULL,
  divisions INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  branches INTEGER NOT NULL,       -- conditional, with both ways inside the loop
  operations INTEGER NOT NULL,     -- on floating-point numbers; a vector counts for each
  float_bytes INTEGER,             -- of the widest of those
  vector_bytes INTEGER NOT NULL,   -- zero if all is scalar
  moved_bytes INTEGER NOT NULL,    -- to and from memory, but for the stack and constants
  step_bytes INTEGER,              -- the longest constant step of an address
  chain_additions INTEGER NOT NULL, -- floating-point, on the longest chain from one iteration to the next
  chain_cycles INTEGER NOT NULL,   -- of the rest of that chain
  chain_divisions INTEGER NOT NULL -- in that chain
);

-- The topology and the calibration of `launch.host`. What was not measured has no row.
CREATE TABLE machine_fact (name TEXT NOT NULL, value REAL NOT NULL);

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
