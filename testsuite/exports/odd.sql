-- Names and paths that would be syntax in one of the formats if they were not kept text.
UPDATE noun SET name = '(7) a;b # "c"' || char(10) || 'fn=d' || CAST(x'ff' AS TEXT) WHERE id = 1;
UPDATE noun SET name = 'w{0}](x)\' || char(13) || ';' || CAST(x'c3' AS TEXT) WHERE id = 4;
UPDATE file SET path = '/src/a b#?%' || char(10) || CAST(x'ff' AS TEXT) || '.c' WHERE id = 2;
UPDATE launch SET command = 'a' || char(10) || 'events: "b"' || CAST(x'ff' AS TEXT);
