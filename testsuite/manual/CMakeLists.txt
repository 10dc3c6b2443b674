parlance_shell_test(manual-commands commands.sh)
parlance_shell_test(manual-references references.sh)
