-- `cost`, with a column for each metric of definitions/metrics.h.
CREATE VIEW metrics AS
SELECT c.thread, c.sas, c.scope, c.file, c.line, c.array, c.field, c.pattern, c.cause_sas, c.alias,
  c.among, c.stride, c.line_bytes, c.object, c.peer, v.name AS verb, v.level, c.estimated,
  $METRIC_COLUMNS
FROM cost c JOIN verb v ON v.id = c.verb;
