parlance_shell_test(page run.sh)
