-- A file of 100,000 lines, whose accesses hide behind aliases, an accessor and a macro; a file with
-- no text; and more loops and arrays than the matrix shows.
INSERT INTO file (id, path, text) VALUES
  (3, '/src/long.cc', replace(hex(zeroblob(89997)), '00', 'int filler = 1;' || char(13, 10)) ||
    '/* A comment' || char(10) || 'over' || char(10) || 'four lines' || char(10) ||
    'with int in it */' || char(10) ||
    'a->w[i] = b[j].w[i] + mesh.cell(i) + FIELD(i); // w' || char(10) ||
    replace(hex(zeroblob(9998)), '00', 'int filler = 2;' || char(10))),
  (4, '/src/lost.c', NULL);

INSERT INTO alias (id, name) VALUES (1, 'a.w'), (2, 'b[].w'), (3, 'mesh.m_cell');
INSERT INTO noun (id, kind, name, counts_entries, counts_iterations) VALUES (7, 'array', 'old', 0, 0);
INSERT INTO array (noun, storage) VALUES (7, 'heap');
INSERT INTO cost (thread, sas, scope, file, line, array, alias, verb, seconds, bytes, count,
                  estimated, line_bytes) VALUES
  (1, 1, 1, 3, 90002, 5, 1, 2, 8.0, 0, 2000, 0, 0),
  (1, 1, 1, 3, 90002, 7, 2, 2, 2.0, 0, 500, 0, 0),
  (1, 1, 1, 3, 90002, 6, 3, 2, 1.0, 0, 250, 0, 0),
  (1, 1, 1, 3, 90002, 4, NULL, 4, 0, 1024, 0, 0, 0),
  (1, 1, 1, 4, 77, 5, NULL, 2, 0.5, 0, 125, 0, 0);

CREATE TEMP TABLE many AS
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30) SELECT i FROM n;
INSERT INTO noun (id, kind, name, file, line, function, counts_entries, counts_iterations)
SELECT 100 + i, 'loop', 'for', 3, i, 1, 0, 0 FROM many
UNION ALL SELECT 200 + i, 'array', 'a' || i, 3, i, NULL, 0, 0 FROM many;
INSERT INTO array (noun, storage) SELECT 200 + i, 'heap' FROM many;
INSERT INTO sas (id, parent, scope, function, loop) SELECT 100 + i, 1, 100 + i, 1, 100 + i FROM many;
INSERT INTO cost (thread, sas, scope, file, line, array, verb, seconds, bytes, count, estimated,
                  line_bytes)
SELECT 1, 100 + i, 100 + i, 3, i, 200 + i, 2, i / 1000.0, 0, i, 0, 0 FROM many;
