SELECT array, name, bytes_read, bytes_written, calls, seconds FROM files
WHERE array <> '(no array)' ORDER BY seconds DESC LIMIT 2000
