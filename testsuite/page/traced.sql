-- A trace for the fixture: thread 0 waits for thread 1, and then goes on alone.
UPDATE thread SET history_start = 0, started = 0;
INSERT INTO event (thread, kind, detail, start, finish, ended_by, released) VALUES
  (1, 'thread', NULL, 0, 5e9, NULL, NULL), (2, 'thread', NULL, 0, 5e9, NULL, NULL),
  (1, 'region', NULL, 0, 1e9, NULL, NULL), (1, 'wait', 'barrier', 1e9, 3e9, 2, 3e9),
  (2, 'region', NULL, 0, 3e9, NULL, NULL);
INSERT INTO path_step VALUES (2, 0, 3e9), (1, 3e9, 5e9)
