parlance_shell_test(exports-stacks stacks.sh)
parlance_shell_test(exports-sarif sarif.sh)
parlance_shell_test(exports-command command.sh)
parlance_shell_test(exports-queries queries.sh)
