parlance_shell_test(files-patterns patterns.sh)
parlance_shell_test(files-disk disk.sh)
set_tests_properties(files-disk PROPERTIES RUN_SERIAL ON)
