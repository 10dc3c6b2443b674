-- Adds to fixture.sql: stalls on memory that is in no array, an array that is only waited for, and
-- a field that may lack some of its accesses.
INSERT INTO verb (id, name, level, is_wait, is_sampled) VALUES
  (20, 'stalls on unnamed memory', 'machine', 0, 1);
INSERT INTO noun (id, kind, name, counts_entries, counts_iterations) VALUES (30, 'array', 'late', 0, 0);
INSERT INTO array (noun, storage) VALUES (30, 'heap');
UPDATE cost SET seconds = 1, count = 250 WHERE array IS NULL AND seconds = 2.5;
UPDATE cost SET field = 'x' WHERE array = 5 AND bytes;
INSERT INTO cost (thread, sas, scope, array, field, verb, seconds, bytes, count, estimated,
                  line_bytes) VALUES
  (2, 1, 1, NULL, NULL, 20, 1, 0, 250, 0, 0), (2, 1, 1, 30, NULL, 3, 0.5, 0, 1, 0, 0),
  (2, 3, 3, 5, '(through a pointer)', 4, 0, 1152, 0, 0, 0);
