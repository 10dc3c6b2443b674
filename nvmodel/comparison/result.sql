-- The tables of a comparison. docs/comparing.md says what their columns mean.

CREATE TABLE side (age TEXT, path TEXT);
CREATE TABLE side_fact (age TEXT, name TEXT, value TEXT);
CREATE TABLE warnings (kind TEXT, text TEXT);

CREATE TABLE pair (
  kind TEXT, name TEXT, array TEXT, function TEXT, file TEXT, line INTEGER,
  old_name TEXT, old_file TEXT, old_line INTEGER,
  old NUMERIC, new NUMERIC, old_share REAL, new_share REAL, noise REAL,
  change TEXT, significant INTEGER, exact INTEGER
);

CREATE VIEW changes AS
SELECT kind, name, array, function, file, line, change, significant, exact, old, new,
  coalesce(new, 0) - coalesce(old, 0) AS difference, 1.0 * (new - old) / old AS growth, noise,
  old_share, new_share, old_name, old_file, old_line
FROM pair
ORDER BY instr('run array loop construct function finding', kind), iif(kind = 'run', rowid, 0),
  significant DESC, abs(difference) DESC, rowid;

CREATE VIEW facts AS
SELECT name, max(iif(age = 'old', value, NULL)) AS old, max(iif(age = 'new', value, NULL)) AS new
FROM side_fact GROUP BY name ORDER BY min(rowid);
