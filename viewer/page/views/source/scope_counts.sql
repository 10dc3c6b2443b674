-- Which counts a function, loop or construct has. The counts themselves are in `costs`.
SELECT id, entries IS NOT NULL AS has_entries, iterations IS NOT NULL AS has_iterations, exact
FROM scopes WHERE entries IS NOT NULL OR iterations IS NOT NULL
