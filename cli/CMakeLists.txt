file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/fix/clocks/[^/]*$")
add_executable(parlance ${sources})
target_link_libraries(parlance PRIVATE viewer nvmodel wrapper ${CMAKE_DL_LIBS})
find_path(PFM_INCLUDE_DIR perfmon/pfmlib.h REQUIRED)
target_include_directories(parlance SYSTEM PRIVATE ${PFM_INCLUDE_DIR})

# It is loaded into users' programs, which have no sanitizer's runtime.
add_library(slow-clocks MODULE fix/clocks/slow_clocks.c)
target_compile_options(slow-clocks PRIVATE -fno-sanitize=all)
target_link_options(slow-clocks PRIVATE -fno-sanitize=all)
target_link_libraries(slow-clocks PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(slow-clocks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PARLANCE_PRIVATE_DIR})

include(GNUInstallDirs)
set(manual ${CMAKE_CURRENT_BINARY_DIR}/parlance.1)
add_custom_command(TARGET parlance POST_BUILD COMMAND parlance --manual > ${manual}
  BYPRODUCTS ${manual} VERBATIM)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES usage/shells/completion.bash RENAME parlance
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in vendor-completions under /usr, and every zsh in site-functions under /usr/local.
foreach(folder site-functions vendor-completions)
  install(FILES usage/shells/completion.zsh RENAME _parlance
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()
