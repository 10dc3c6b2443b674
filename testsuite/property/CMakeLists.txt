# Random loop nests, whose counts must equal those of a naive counter on every access.
add_executable(generate-nests generate.c)
set_target_properties(generate-nests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
parlance_shell_test(property-nests run.sh $<TARGET_FILE:generate-nests> 1 12)

# Random programs that mix probed and plain code, whose exact counts must equal their own tally.
add_executable(generate-mixed generate_mixed.c)
set_target_properties(generate-mixed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
parlance_shell_test(property-exact exact.sh $<TARGET_FILE:generate-mixed> -4 51)
