parlance_unit_test(stall-operand SOURCES operand.c sample.c LIBRARIES maprt_arch)
parlance_unit_test(stall-safety SOURCES safety.c sample.c LIBRARIES maprt_arch)
parlance_shell_test(example example.sh)
parlance_shell_test(benchmarks benchmarks.sh)
