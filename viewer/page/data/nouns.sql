SELECT id, kind, name, file, line, last_line, parent, function, library FROM noun
