SELECT * FROM arrays ORDER BY seconds DESC, bytes_read + bytes_written DESC, name
