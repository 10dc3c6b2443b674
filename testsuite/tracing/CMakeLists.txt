parlance_shell_test(tracing trace.sh)
