parlance_shell_test(harness harness.sh)
