-- Adds to fixture.sql: a second rank, a file, messages, a lock, a phase and declared sentences.

INSERT INTO process (id, pid, parent_pid, rank, program, ended) VALUES (2, 80, 1, 1, '/solver', 1);
INSERT INTO thread (id, process, number, tid, seconds, preempted_seconds) VALUES (3, 2, 0, 80, 2, 0);

INSERT INTO noun (id, kind, name, file, line, function, counts_entries, counts_iterations,
                  sentence_level, sentence_verb) VALUES
  (10, 'function', 'Grid::operator()', 1, 10, 10, 0, 0, NULL, NULL),
  (11, 'function', 'Grid::operator*', 1, 20, 11, 0, 0, NULL, NULL),
  (12, 'function', 'Grid::pack<int>', 1, 30, 12, 0, 0, NULL, NULL),
  (13, 'loop', 'for', 1, 31, 12, 1, 1, NULL, NULL),
  (14, 'function', 'weight', 1, 40, 14, 0, 0, NULL, NULL),
  (15, 'array', 'halo[]', 1, 3, NULL, 0, 0, NULL, NULL),
  (16, 'array', 'by', 1, 4, NULL, 0, 0, NULL, NULL),
  (17, 'file', '/data/it''s "in" and out.dat', NULL, NULL, NULL, 0, 0, NULL, NULL),
  (18, 'communicator', 'MPI_COMM_WORLD', NULL, NULL, NULL, 0, 0, NULL, NULL),
  (19, 'lock', 'guard', NULL, NULL, NULL, 0, 0, NULL, NULL),
  (20, 'phase', 'warm up', NULL, NULL, NULL, 0, 0, NULL, NULL),
  (21, 'sentence', 'smooth', NULL, NULL, NULL, 0, 0, 'script', 'evaluates'),
  (22, 'sentence', 'smooth', NULL, NULL, NULL, 0, 0, 'script', 'compiles'),
  (23, 'function', 'Mesh::operator()', 1, 50, 23, 0, 0, NULL, NULL);

INSERT INTO array (noun, storage, size_bytes) VALUES (15, 'heap', 4096), (16, 'heap', 4096);

INSERT INTO verb (id, name, level, is_wait, is_sampled) VALUES
  (10, 'writes', 'source', 0, 0), (11, 'sends', 'runtime', 0, 0), (12, 'receives', 'runtime', 0, 0),
  (13, 'writes file', 'runtime', 0, 0), (14, 'waits for lock', 'runtime', 1, 0);

INSERT INTO sas (id, parent, scope, function, loop, phase, sentence) VALUES
  (10, NULL, 20, NULL, NULL, 20, NULL), (11, 10, 21, NULL, NULL, 20, 21),
  (12, 11, 12, 12, NULL, 20, 21), (13, 12, 13, 12, 13, 20, 21), (14, 13, 10, 10, 13, 20, 21),
  (15, NULL, 22, NULL, NULL, NULL, 22), (16, 15, 11, 11, NULL, NULL, 22);

INSERT INTO cost (thread, sas, scope, file, line, array, field, verb, cause_sas, object, peer,
                  seconds, bytes, count, estimated, line_bytes) VALUES
  (3, 13, 13, 1, 32, 16, 'x', 4, NULL, NULL, NULL, 0, 3000, 0, 0, 0),
  (3, 13, 13, 1, 32, 16, 'y', 4, NULL, NULL, NULL, 0, 1096, 0, 0, 0),
  (3, 13, 13, 1, 32, 15, NULL, 10, NULL, NULL, NULL, 0, 4096, 0, 0, 0),
  (3, 14, 10, 1, 11, NULL, NULL, 1, NULL, NULL, NULL, 0.5, 0, 125, 0, 0),
  (3, 12, 12, 1, 34, 15, NULL, 11, NULL, 18, 0, 0.25, 4096, 2, 0, 0),
  (3, 12, 12, 1, 35, 15, NULL, 12, NULL, 18, 0, 0.125, 1024, 1, 0, 0),
  (3, 16, 11, 1, 21, 16, NULL, 13, NULL, 17, NULL, 0.125, 2048, 4, 0, 0),
  (3, 16, 11, 1, 22, 16, NULL, 14, 13, 19, NULL, 1.0, 0, 3, 0, 0);
