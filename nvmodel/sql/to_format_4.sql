-- Format 3 had no checksum.

ALTER TABLE launch ADD COLUMN shared_cache_bytes INTEGER;
ALTER TABLE cost ADD COLUMN system_calls INTEGER;
