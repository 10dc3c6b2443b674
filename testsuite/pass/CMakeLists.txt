# The shape of the text that the pass writes, and what the optimisers make of it.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/programs programs/text-*)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  parlance_shell_test(pass-${name} text.sh ${program})
endforeach()
parlance_shell_test(pass-optimisers optimisers.sh)
parlance_shell_test(pass-depth depth.sh)
