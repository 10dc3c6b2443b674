maprt_add_folders(maprt_arch .)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)
target_link_libraries(maprt_arch PUBLIC ${ZYDIS_LIBRARY})

# Every child inherits LD_PRELOAD, whatever its C library. This makes the runtime harmless to all.

# `parlance run` preloads ${PLATFORM}/libmaprt.so. glibc's loader puts in one of these names; musl's
# does not, and passes over a library that it cannot find.
set(folder ${PARLANCE_PRIVATE_DIR})
file(MAKE_DIRECTORY ${folder}/x86_64 ${folder}/i686)
file(CREATE_LINK ../libmaprt.so ${folder}/x86_64/libmaprt.so SYMBOLIC)
file(CREATE_LINK x86_64 ${folder}/haswell SYMBOLIC)
file(CREATE_LINK x86_64 ${folder}/xeon_phi SYMBOLIC)
file(CREATE_LINK i686 ${folder}/i586 SYMBOLIC)

# A 32-bit program gets a library with nothing in it, since its loader would complain of none.
add_custom_command(OUTPUT ${folder}/i686/libmaprt.so
  COMMAND ${CMAKE_C_COMPILER} -m32 -shared -nostdlib -s -x c /dev/null -o ${folder}/i686/libmaprt.so)
add_custom_target(maprt_32_bit DEPENDS ${folder}/i686/libmaprt.so)
add_dependencies(maprt maprt_32_bit)

# A program that brings its own loader does not search the system's folders.
file(REAL_PATH ${ZYDIS_LIBRARY} zydis)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${zydis} OUTPUT_VARIABLE tags COMMAND_ERROR_IS_FATAL ANY)
if(tags MATCHES "SONAME +([^\n]+)")
  cmake_path(REPLACE_FILENAME zydis ${CMAKE_MATCH_1})
  file(CREATE_LINK ${zydis} ${folder}/x86_64/${CMAKE_MATCH_1} SYMBOLIC)
endif()
set_target_properties(maprt PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
