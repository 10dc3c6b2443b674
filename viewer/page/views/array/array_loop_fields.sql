SELECT array, loop, fields FROM loop_fields ORDER BY seconds DESC LIMIT 10000
