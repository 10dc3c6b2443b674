SELECT * FROM periods
