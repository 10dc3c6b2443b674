parlance_shell_test(limits limits.sh)
