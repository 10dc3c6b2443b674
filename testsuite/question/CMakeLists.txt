parlance_unit_test(question-parse SOURCES parse_test.c LIBRARIES question)
parlance_shell_test(question-ask ask.sh)
