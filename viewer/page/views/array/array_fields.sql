SELECT array, name, bytes_read, bytes_written, stall_seconds, stall_samples, exact FROM fields
ORDER BY stall_seconds DESC, bytes_read + bytes_written DESC LIMIT 10000
