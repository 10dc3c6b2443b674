SELECT *, :overhead AS overhead FROM run
