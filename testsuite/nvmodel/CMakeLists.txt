add_library(nvmodel-fixture STATIC fixture.c)
target_link_libraries(nvmodel-fixture PUBLIC nvmodel PkgConfig::NVMODEL_PRIVATE PkgConfig::CMOCKA)

foreach(name naming attribution explain runtime conservation bad_input dwarf)
  parlance_unit_test(nvmodel-${name} SOURCES ${name}_test.c LIBRARIES nvmodel-fixture)
endforeach()
target_compile_definitions(test-nvmodel-dwarf
  PRIVATE SAMPLED_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/sampled.c.in")
