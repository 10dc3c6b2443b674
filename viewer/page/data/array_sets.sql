SELECT id, name FROM array_set
