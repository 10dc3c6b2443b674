SELECT h.id, p.rank, h.number, p.pid, h.seconds
FROM thread h JOIN process p ON p.id = h.process ORDER BY p.rank, p.id, h.number
