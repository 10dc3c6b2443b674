-- Format 1 had no budget.

ALTER TABLE launch ADD COLUMN budget REAL;
ALTER TABLE launch ADD COLUMN exact INTEGER;
