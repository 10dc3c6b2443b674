-- The arrays and the scopes of one run, with a column for each metric by which they can be compared.

-- A migrated copy has this on, even for temporary tables.
PRAGMA query_only = OFF;

CREATE TEMP VIEW array_figures AS
SELECT *, bytes_read + bytes_written AS bytes, exact AS bytes_exact, 0 AS count_exact FROM arrays;

-- A loop's bytes are its own, without those of the loops inside it.
CREATE TEMP VIEW scope_figures AS
SELECT kind, name, function, file, line, last_line, seconds, stall_seconds, wait_seconds,
  iif(kind = 'loop', iterations, NULL) AS iterations, s.exact AS count_exact, bytes_read,
  bytes_written, bytes_read + bytes_written AS bytes, bytes_exact
FROM scopes s LEFT JOIN (
  SELECT loop, min(inexact_because IS NULL) AS bytes_exact,
    sum(bytes_read) * $HAS_BYTES_READ AS bytes_read,
    sum(bytes_written) * $HAS_BYTES_WRITTEN AS bytes_written
  FROM array_loop_total t JOIN array a ON a.noun = t.array, measured m
  GROUP BY loop HAVING total(bytes_read + bytes_written) > 0) b ON b.loop = s.id;
