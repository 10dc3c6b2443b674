parlance_shell_test(definitions once.sh)
