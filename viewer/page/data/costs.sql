-- A large profile is summed over its threads, and `thread_costs` then says whose the costs were.
SELECT iif((SELECT count(*) FROM cost) > 150000, NULL, thread) AS thread, sas, cause_sas, file, line,
  array, a.name AS alias, verb, among, CAST(round(total(seconds) * 1e6) AS INTEGER) AS microseconds,
  CAST(total(bytes) AS INTEGER) AS bytes, round(total(count), 2) AS count
FROM cost c LEFT JOIN alias a ON a.id = c.alias GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
