parlance_shell_test(scaling-scale scale.sh)
parlance_shell_test(scaling-groups groups.sh)
