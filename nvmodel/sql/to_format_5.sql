-- Format 4 had no facts of loops, of the machine or of the kernel.

ALTER TABLE file ADD COLUMN origin TEXT;
ALTER TABLE file ADD COLUMN is_library INTEGER;
ALTER TABLE array ADD COLUMN bounds TEXT;
ALTER TABLE cost ADD COLUMN file_pattern TEXT;

CREATE TABLE unit (id INTEGER PRIMARY KEY, path TEXT NOT NULL, folder TEXT NOT NULL, flags TEXT NOT NULL);

CREATE TABLE scope_unit (scope INTEGER PRIMARY KEY REFERENCES noun, unit INTEGER NOT NULL REFERENCES unit);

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

CREATE TABLE machine_fact (name TEXT NOT NULL, value REAL NOT NULL);

CREATE TABLE call_cost (
  thread INTEGER NOT NULL REFERENCES thread,
  sas INTEGER NOT NULL REFERENCES sas,
  file INTEGER REFERENCES file,
  line INTEGER,
  callee INTEGER NOT NULL REFERENCES noun,
  seconds REAL NOT NULL,
  samples INTEGER NOT NULL,
  lock_seconds REAL NOT NULL
);

CREATE TABLE kernel_cost (
  thread INTEGER NOT NULL REFERENCES thread,
  sas INTEGER REFERENCES sas,
  array INTEGER REFERENCES noun,
  object INTEGER REFERENCES noun,
  verb INTEGER NOT NULL REFERENCES verb,
  call TEXT NOT NULL,
  stack TEXT,
  function TEXT,
  seconds REAL NOT NULL,
  samples INTEGER NOT NULL
);

CREATE TABLE loop_code (
  loop INTEGER NOT NULL REFERENCES noun,
  seconds REAL NOT NULL,
  samples INTEGER NOT NULL,
  division_seconds REAL NOT NULL,
  branch_seconds REAL NOT NULL,
  subnormal_seconds REAL NOT NULL,
  instructions INTEGER,
  loads INTEGER NOT NULL,
  stores INTEGER NOT NULL,
  stack_accesses INTEGER NOT NULL,
  divisions INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  branches INTEGER NOT NULL,
  operations INTEGER NOT NULL,
  float_bytes INTEGER,
  vector_bytes INTEGER NOT NULL,
  moved_bytes INTEGER NOT NULL,
  step_bytes INTEGER,
  chain_additions INTEGER NOT NULL,
  chain_cycles INTEGER NOT NULL,
  chain_divisions INTEGER NOT NULL
);
CREATE TABLE estimated_io (array INT, object INT);
