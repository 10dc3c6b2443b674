parlance_shell_test(plain-runtime runtime.sh)
parlance_shell_test(plain-names names.sh)
parlance_shell_test(plain-fortran fortran.sh)
parlance_shell_test(plain-debug-files debug_files.sh)
