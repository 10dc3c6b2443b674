-- What the top of the search rests on.

CREATE TEMP VIEW verb_times AS
SELECT verb, total(seconds) AS seconds, total(count) AS count FROM verb_total GROUP BY verb;
