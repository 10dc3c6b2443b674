foreach(test reading top search breakpoints)
  parlance_shell_test(live-${test} ${test}.sh)
endforeach()
parlance_unit_test(live-window SOURCES window.c LIBRARIES nvmodel PkgConfig::NVMODEL_PRIVATE)
