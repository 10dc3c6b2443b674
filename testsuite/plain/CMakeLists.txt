parlance_shell_test(plain-runtime runtime.sh)
