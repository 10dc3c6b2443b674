parlance_shell_test(diagnosis-rules rules.sh)
parlance_shell_test(diagnosis-tutorial tutorial.sh)
set_tests_properties(diagnosis-tutorial PROPERTIES RUN_SERIAL ON)
parlance_shell_test(diagnosis-distributions distributions.sh)
parlance_shell_test(diagnosis-narrowing narrowing.sh)
set_tests_properties(diagnosis-narrowing PROPERTIES RUN_SERIAL ON)

# What threads do to each other shows only while they have the processors to themselves.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/programs programs/*)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WLE)
  parlance_shell_test(diagnosis-${name} run.sh ${name})
  set_tests_properties(diagnosis-${name} PROPERTIES RUN_SERIAL ON)
endforeach()
