# Parlance as a stranger gets it: installed, packaged, or built from a clone.
foreach(way prefix package clone)
  parlance_shell_test(install-${way} ${way}.sh ${PROJECT_BINARY_DIR})
endforeach()
# Installing writes a manifest in the build folder.
set_tests_properties(install-prefix install-package PROPERTIES RESOURCE_LOCK install_manifest)

parlance_shell_test(install-other-clang other_clang.sh)
