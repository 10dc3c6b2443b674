SELECT * FROM thread_groups ORDER BY id
