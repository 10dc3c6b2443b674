-- A run of ten thread-seconds with known costs, so that the tests can assert on every figure.

INSERT INTO launch (command, ending, exit_status, seconds, date, host, counted, stalls_measured,
                    cache_bytes)
VALUES ('./solver input.dat', 'exit', 0, 5.0, '2000-01-01', 'host', 1, 1, 1 << 20);

INSERT INTO file (id, path, text) VALUES
  (1, '/src/setup.c', 'double *weight;' || char(10) || 'struct mesh mesh;' || char(10)),
  (2, '/src/flux.c', 'void flux(void) {' || char(10) || '#pragma omp parallel for' || char(10) ||
    '  for (int i = 0; i < n; i++)' || char(10) ||
    '    sum += weight[i] * mesh.field[cell[i]];' || char(10) || '}' || char(10));

INSERT INTO process (id, pid, parent_pid, rank, program, ended) VALUES (1, 70, 1, 0, '/solver', 1);
INSERT INTO thread (id, process, number, tid, seconds, preempted_seconds) VALUES
  (1, 1, 0, 70, 5.0, 0), (2, 1, 1, 71, 5.0, 0);

INSERT INTO noun (id, kind, name, file, line, function, counts_entries, counts_iterations) VALUES
  (1, 'function', 'flux', 2, 1, NULL, 0, 0),
  (2, 'construct', 'parallel for', 2, 2, 1, 1, 0),
  (3, 'loop', 'for', 2, 3, 1, 1, 1),
  (4, 'array', 'mesh.field', 1, 2, NULL, 0, 0),
  (5, 'array', 'weight', 1, 1, NULL, 0, 0),
  (6, 'array', 'cell', 1, 1, NULL, 0, 0);

INSERT INTO array (noun, storage, size_bytes, inexact_because) VALUES
  (4, 'heap', 256 << 20, NULL), (5, 'heap', 64 << 20, NULL), (6, 'heap', 512 << 20, 'its busiest accesses were sampled');

INSERT INTO verb (id, name, level, is_wait, is_sampled) VALUES
  (1, 'executes', 'machine', 0, 1), (2, 'stalls', 'machine', 0, 1),
  (3, 'waits at barrier', 'runtime', 1, 0), (4, 'reads', 'source', 0, 0),
  (5, 'enters', 'source', 0, 0), (6, 'iterates', 'source', 0, 0), (7, 'faults', 'machine', 0, 0);

INSERT INTO sas (id, parent, scope, function, loop, construct) VALUES
  (1, NULL, 1, 1, NULL, NULL), (2, 1, 2, 1, NULL, 2), (3, 2, 3, 1, 3, 2);

INSERT INTO cost (thread, sas, scope, file, line, array, verb, pattern, seconds, bytes, count,
                  estimated, line_bytes) VALUES
  (1, 3, 3, 2, 4, 4, 2, NULL, 5.0, 0, 1250, 0, 0),
  (2, 3, 3, 2, 4, 4, 3, NULL, 1.0, 0, 7, 0, 0),
  (2, 3, 3, 2, 4, 5, 1, NULL, 1.48, 0, 370, 0, 0),
  (2, 3, 3, 2, 4, 6, 2, NULL, 0.02, 0, 5, 0, 0),
  (2, 1, 1, 2, 1, NULL, 1, NULL, 2.5, 0, 625, 0, 0),
  (1, 3, 3, 2, 4, 4, 4, 'irregular', 0, 5 << 29, 0, 0, 0),
  (1, 3, 3, 2, 4, 5, 4, 'sequential', 0, 3 << 30, 0, 0, 0),
  (1, 3, 3, 2, 4, 6, 4, 'sequential', 0, 1 << 30, 0, 1, 0),
  (1, 2, 2, 2, 2, NULL, 5, NULL, 0, 0, 7, 0, 0),
  (1, 3, 3, 2, 3, NULL, 5, NULL, 0, 0, 7, 0, 0),
  (1, 3, 3, 2, 3, NULL, 6, NULL, 0, 0, 1250000, 0, 0);
