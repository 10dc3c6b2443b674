# Compiles text files into programs. Editing a file rebuilds its target. An .sql file first gets
# nvmodel's definitions, in a copy under expanded/ in the build tree.

pkg_check_modules(EXPAND_SQL_NEEDS REQUIRED IMPORTED_TARGET glib-2.0)
file(GLOB definitions CONFIGURE_DEPENDS nvmodel/definitions/*.c)
add_executable(expand-sql cmake/expand_sql.c ${definitions})
target_link_libraries(expand-sql PRIVATE PkgConfig::EXPAND_SQL_NEEDS)
set_target_properties(expand-sql PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Adds the line that embeds PATH to the caller's `texts`, for the file that its `source` names.
macro(parlance_embed_file symbol path)
  set(embedded ${path})
  if(embedded MATCHES "\\.sql$")
    file(RELATIVE_PATH embedded ${PROJECT_SOURCE_DIR} ${path})
    set(embedded ${PROJECT_BINARY_DIR}/expanded/${embedded})
    get_filename_component(folder ${embedded} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${embedded} COMMAND expand-sql ${path} ${embedded}
      DEPENDS expand-sql ${path} VERBATIM)
  endif()
  set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${embedded})
  string(APPEND texts "EMBED(${symbol}, \"${embedded}\");\n")
endmacro()

# parlance_embed(TARGET SYMBOL [RELATIVE FOLDER] FILE...)
# The files become `const struct embedded_file SYMBOL[]` (include/embedded.h), which ends in a null
# name. A file's name is its path from FOLDER, or else its last part.
function(parlance_embed target symbol)
  cmake_parse_arguments(arg "" RELATIVE "" ${ARGN})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  set(texts "")
  set(entries "")
  set(number 0)
  foreach(path ${arg_UNPARSED_ARGUMENTS})
    get_filename_component(name ${path} NAME)
    if(arg_RELATIVE)
      file(RELATIVE_PATH name ${arg_RELATIVE} ${path})
    endif()
    math(EXPR number "${number} + 1")
    parlance_embed_file(${symbol}_${number} ${path})
    string(APPEND entries "    {\"${name}\", ${symbol}_${number}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "#include \"embedded.h\"\n@texts@const struct embedded_file @symbol@[] = {\n@entries@    {0, 0}};\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

# parlance_embed_strings(TARGET FILE...)
# The same for files that are wanted one by one: views.sql becomes `const char views_sql[]`.
function(parlance_embed_strings target)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_strings.c)
  set(texts "")
  foreach(path ${ARGN})
    get_filename_component(name ${path} NAME)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    string(APPEND texts "__asm__(\".globl ${symbol}\");\n")
    parlance_embed_file(${symbol} ${path})
  endforeach()
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "#include \"embedded.h\"\n@texts@")
  target_sources(${target} PRIVATE ${source})
endfunction()
