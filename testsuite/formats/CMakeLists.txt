parlance_shell_test(formats open.sh)
