# parlance_embed(TARGET SYMBOL FILE...)
# Compiles files into TARGET as `const struct embedded_file SYMBOL[]`, which ends in a null name.
# include/embedded.h declares the type. Editing a file rebuilds the target.
function(parlance_embed target symbol)
  set(texts "")
  set(entries "")
  set(number 0)
  foreach(path ${ARGN})
    get_filename_component(name ${path} NAME)
    math(EXPR number "${number} + 1")
    string(APPEND texts "EMBED(${symbol}_${number}, \"${path}\");\n")
    string(APPEND entries "    {\"${name}\", ${symbol}_${number}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "#include \"embedded.h\"\n@texts@const struct embedded_file @symbol@[] = {\n@entries@    {0, 0}};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()
