SELECT buffer, role, array, file, line, bytes FROM packed_from ORDER BY bytes DESC LIMIT 2000
