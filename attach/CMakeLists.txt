# It is copied into the user's process, where it can reach nothing outside its own sections.
add_library(agent OBJECT agent/agent.c agent/stub.c agent/entries.S)
set(alone -O2 -fPIE -mgeneral-regs-only -mno-red-zone -ffreestanding -fno-stack-protector -fno-jump-tables
  -fno-sanitize=all -fno-lto $<$<BOOL:${PARLANCE_COVERAGE}>:-fno-profile-arcs>)
set_source_files_properties(agent/agent.c agent/stub.c PROPERTIES COMPILE_OPTIONS "${alone}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/agent/[^/]*$")
add_executable(parlance-attacher ${sources})
set_target_properties(parlance-attacher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PARLANCE_PRIVATE_DIR})
target_include_directories(parlance-attacher SYSTEM PRIVATE ${DWARF_INCLUDE_DIR})
target_link_libraries(parlance-attacher
  PRIVATE agent maprt_requests maprt_events nvmodel wrapper PkgConfig::NVMODEL_PRIVATE)
