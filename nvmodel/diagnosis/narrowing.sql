-- Narrows each true focus further than its rule did.

UPDATE tested SET function = (
  SELECT s.function FROM scopes s WHERE s.file = tested.file AND s.line = tested.line
    AND s.function NOT NULL)
WHERE holds AND function IS NULL AND line NOT NULL;
