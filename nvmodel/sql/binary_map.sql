-- The static tables of one binary. `instrumented` is 0 or 1; empty text is stored as NULL.

CREATE TABLE unit (id INTEGER PRIMARY KEY, file TEXT, reason TEXT);
CREATE TABLE noun (unit, kind, name, file, line, function, type, size_bytes, reason);
CREATE TABLE mapping (unit, file, line, function, scope, scope_line, verb, noun, field, bytes,
  pattern, stride);
CREATE INDEX noun_by_unit ON noun (unit, kind);

-- `reason` says why the unit was left alone, or else which of its functions were, and why.
CREATE VIEW units AS
SELECT u.file, u.reason IS NULL AS instrumented,
  coalesce(u.reason, group_concat(n.name || ': ' || n.reason, '; ')) AS reason,
  count(n.unit) AS functions, count(n.unit) - count(n.reason) AS functions_instrumented
FROM unit u LEFT JOIN noun n ON n.unit = u.id AND n.kind = 'function'
GROUP BY u.id ORDER BY u.file;

CREATE VIEW nouns AS
SELECT DISTINCT kind, name, file, line, function, type, size_bytes, reason
FROM noun ORDER BY file, line;

CREATE VIEW verbs AS
SELECT verb AS name, iif(verb = 'keeps', 'runtime', 'source') AS level, count(*) AS sites
FROM mapping GROUP BY verb ORDER BY sites DESC;

CREATE VIEW mappings AS
SELECT file, line, function, scope, scope_line, verb, noun, field, bytes, pattern, stride
FROM mapping ORDER BY file, line;
