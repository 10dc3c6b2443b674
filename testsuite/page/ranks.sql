-- Adds to fixture.sql: ranks 1 to 255, which start a second late and pass `weight` round a ring into
-- `cell`, and when everything happened. Nothing is sampled in the first half second.
WITH RECURSIVE ranks(r) AS (SELECT 1 UNION ALL SELECT r + 1 FROM ranks WHERE r < 255)
INSERT INTO process (id, pid, parent_pid, rank, program, ended)
SELECT r + 10, r + 100, 1, r, '/solver', 1 FROM ranks;
UPDATE thread SET history_start = 1000, started = 1000, bin_seconds = 0.5;
INSERT INTO thread (id, process, number, tid, seconds, preempted_seconds, history_start, started,
                    bin_seconds)
SELECT id, id, 0, pid, 4, 0, 1001, 1001, 0.5 FROM process WHERE rank > 0;

INSERT INTO noun (id, kind, name, counts_entries, counts_iterations) VALUES
  (10, 'communicator', 'ring', 0, 0), (11, 'phase', 'relax', 0, 0);
INSERT INTO sas (id, parent, scope, phase) VALUES (10, NULL, 11, 11);
INSERT INTO verb (id, name, level, is_wait, is_sampled) VALUES
  (10, 'sends', 'runtime', 0, 0), (11, 'receives', 'runtime', 0, 0),
  (12, 'waits at collective', 'runtime', 1, 0);

WITH calls(array, verb, step, seconds, bytes) AS (
  VALUES (5, 10, 1, 0.001, 1024), (6, 11, -1, 0.002, 1024), (4, 10, NULL, 0, 8), (4, 12, NULL, 0.004, 0)
)
INSERT INTO cost (thread, sas, scope, array, verb, object, peer, seconds, bytes, count, estimated,
                  line_bytes)
SELECT iif(rank, id, 1), 10, 11, array, verb, 10, (rank + 256 + step) % 256, seconds, bytes, 2, 0, 0
FROM process, calls;

-- Thread 1 stalls on mesh.field from 0.5 s on; thread 2 and the ranks use weight from 3 s to 4.5 s.
WITH RECURSIVE bins(bin) AS (SELECT 1 UNION ALL SELECT bin + 1 FROM bins WHERE bin < 9)
INSERT INTO history
SELECT 1, 4, bin, 400000000, 300000000 FROM bins
UNION ALL
SELECT id, 5, bin - 2 * (id > 2), 250000000, 0 FROM thread, bins WHERE id > 1 AND bin BETWEEN 6 AND 8;
INSERT INTO span VALUES (1, 3, 500, 5000), (11, 10, 1000, 3000);
