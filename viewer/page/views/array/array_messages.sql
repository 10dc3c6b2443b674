SELECT array, communicator, direction, sum(bytes) AS bytes, sum(calls) AS calls,
  total(seconds) AS seconds
FROM messages WHERE array <> '(no array)' GROUP BY 1, 2, 3 ORDER BY 6 DESC LIMIT 2000
