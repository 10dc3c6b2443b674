-- "KERNEL ARRAY SECONDS STALL_SECONDS" for each array, and for none, while each function was active.
SELECT kernel.name, replace(coalesce(memory.name, 'none'), ' ', '_'), total(seconds), total(stall_seconds)
FROM metrics
JOIN active USING (sas)
JOIN noun AS kernel ON kernel.id = active.noun AND kernel.kind = 'function'
LEFT JOIN noun AS memory ON memory.id = metrics.array
GROUP BY 1, 2;
