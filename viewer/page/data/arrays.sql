SELECT *, meaning_of_cause(cause) AS cause_meaning FROM arrays
ORDER BY seconds DESC, bytes_read + bytes_written DESC, name
