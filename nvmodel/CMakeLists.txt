pkg_check_modules(NVMODEL_PUBLIC REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
pkg_check_modules(NVMODEL_PRIVATE REQUIRED IMPORTED_TARGET GLOBAL glib-2.0 libelf zlib)
find_path(DWARF_INCLUDE_DIR libdwarf.h PATH_SUFFIXES libdwarf REQUIRED)
find_library(DWARF_LIBRARY dwarf REQUIRED)
find_path(IBERTY_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)

add_library(nvmodel STATIC
  clusters.c clusters_split.c families.c plain_constructs.c plain_touches.c
  accesses.c activity.c arrays.c attribution.c binary_map.c changes.c focus.c settings.c code_ranges.c costs.c count_scales.c debug_info.c
  elf_file.c flows.c heat_maps.c layouts.c line_program.c line_table.c merge.c module.c naming.c notes.c
  nouns.c place.c process.c profile.c quota.c ranks.c reading.c run_names.c sas.c schema.c segment_file.c sizes.c sql.c symbols.c
  touches.c unit_table.c units.c writer.c)
target_sources(nvmodel PRIVATE
  plain/binary.c plain/call_order.c plain/code_witness.c plain/debug_file.c plain/entries.c plain/heap_names.c
  plain/locations.c plain/machine_code.c plain/quarantine.c plain/registers.c plain/source_text.c
  plain/source_witness.c plain/statements.c plain/static_names.c plain/tokens.c plain/types.c
  plain/variables.c)
target_sources(nvmodel PRIVATE provenance/git.c provenance/provenance.c provenance/toolchain.c)
target_sources(nvmodel PRIVATE trace/critical_path.c trace/event_rows.c trace/path_pieces.c)
file(GLOB scripts CONFIGURE_DEPENDS sql/*.sql)
parlance_embed_strings(nvmodel ${scripts}) # sql.h declares them.
target_include_directories(nvmodel SYSTEM PRIVATE ${DWARF_INCLUDE_DIR} ${IBERTY_INCLUDE_DIR})
target_link_libraries(nvmodel
  PUBLIC PkgConfig::NVMODEL_PUBLIC
  PRIVATE PkgConfig::NVMODEL_PRIVATE ${DWARF_LIBRARY} ${IBERTY_LIBRARY} ${ZYDIS_LIBRARY} m)
