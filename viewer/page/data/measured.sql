SELECT * FROM measured
