SELECT id, kind, name, file, line, last_line, function, library FROM noun
