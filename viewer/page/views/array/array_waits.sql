SELECT array, kind, object, file, line, cause_file, cause_line, total(seconds) AS seconds,
  sum(count) AS count
FROM waits WHERE array <> '(no array)' GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 8 DESC LIMIT 5000
