parlance_shell_test(comparing-diff diff.sh)
parlance_shell_test(comparing-facts facts.sh)
