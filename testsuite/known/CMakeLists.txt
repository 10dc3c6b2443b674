# Programs whose profile is known in advance. run.sh says how to write one.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/programs programs/*)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  parlance_shell_test(known-${name} run.sh ${program})
endforeach()
