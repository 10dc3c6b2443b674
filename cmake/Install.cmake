# What `cmake --install` puts where. Nothing installed holds the prefix, so it can be moved.
# Programs find each other as ../lib/parlance, so `bin` and `lib` are fixed, not GNUInstallDirs'.
include(CMakePackageConfigHelpers)

install(TARGETS parlance EXPORT Parlance DESTINATION bin)
install(TARGETS parlance-pass parlance-patcher parlance-fortran-patcher parlance-tabulator parlance-calibration
  parlance-attacher maprt slow-clocks DESTINATION lib/parlance)
foreach(platform x86_64 haswell xeon_phi i686 i586)
  install(DIRECTORY ${PARLANCE_PRIVATE_DIR}/${platform} DESTINATION lib/parlance)
endforeach()

add_library(header INTERFACE)
install(TARGETS header EXPORT Parlance INCLUDES DESTINATION include)
install(FILES include/parlance.h DESTINATION include)

install(FILES README.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/seep examples/swell examples/script DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples
  FILES_MATCHING REGEX "/Makefile$|\\.([ch]|f90|patch)$")
# The program has these built in. The copies are for starting a rule of one's own, and are in one
# folder because `--rules` reads no subfolders.
file(GLOB_RECURSE rules CONFIGURE_DEPENDS nvmodel/rules/*)
install(FILES ${rules} DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples/rules)

write_basic_package_version_file(ParlanceConfigVersion.cmake COMPATIBILITY SameMajorVersion
  ARCH_INDEPENDENT)
install(EXPORT Parlance NAMESPACE Parlance:: FILE ParlanceTargets.cmake DESTINATION lib/cmake/Parlance)
install(FILES cmake/ParlanceConfig.cmake ${PROJECT_BINARY_DIR}/ParlanceConfigVersion.cmake
  DESTINATION lib/cmake/Parlance)

configure_file(cmake/parlance.pc.in parlance.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/parlance.pc DESTINATION share/pkgconfig)
