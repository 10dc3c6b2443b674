if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$"
    OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "Parlance's runtime needs 64-bit Linux on x86-64, and this build is for "
    "${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}; build it on an x86-64 machine.")
endif()
set(processor arch/x86_64)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# With exceptions, a cleanup would make every process load libgcc_s. This model of thread-local
# storage never allocates, so a signal handler may use it.
add_compile_options(-fno-exceptions -ftls-model=initial-exec)
# With the sorting below, this gathers small variables on a few pages. Between the large tables,
# each would cost every process a page fault or two.
add_compile_options(-fdata-sections)

function(maprt_add_folders target)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.S)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# All that a probe or a check can reach. Neither saves a vector register, so this code may use
# none, nor the C library, which does.
add_library(maprt_requests OBJECT)
maprt_add_folders(maprt_requests primitives os segment shadow thread sas memory counting unwind checks)
target_compile_options(maprt_requests PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-O2;-mgeneral-regs-only;-mno-red-zone;-ffreestanding;-fno-stack-protector>")

# With the first, this is what the attacher and the unit tests link: it stands in for no function.
add_library(maprt_events OBJECT)
maprt_add_folders(maprt_events elf publishing uninstrumented team trace events samples perf)

add_library(maprt SHARED)
maprt_add_folders(maprt binding steering sampling process)
file(GLOB adaptors CONFIGURE_DEPENDS adaptors/*)
foreach(adaptor ${adaptors})
  if(EXISTS ${adaptor}/CMakeLists.txt)
    add_subdirectory(${adaptor})
  else()
    maprt_add_folders(maprt ${adaptor})
  endif()
endforeach()

add_library(maprt_arch STATIC)
maprt_add_folders(maprt_arch arch)
add_subdirectory(${processor})
target_link_libraries(maprt_events PUBLIC maprt_arch)

target_link_libraries(maprt PRIVATE maprt_requests maprt_events maprt_arch)
# Binding lazily would run the loader inside a signal handler.
target_link_options(maprt PRIVATE LINKER:-z,now LINKER:-z,defs LINKER:--exclude-libs,ALL)
target_link_options(maprt PRIVATE LINKER:--sort-section=alignment)
# The first version serves references that name none, so it is empty.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${processor}/versions.inc)
file(READ ${processor}/versions.inc exports)
string(REGEX MATCHALL "[A-Z]+_[0-9.]+" versions "${exports}")
list(REMOVE_DUPLICATES versions)
list(JOIN versions " {};\n" versions)
set(script ${CMAKE_CURRENT_BINARY_DIR}/versions.map)
file(CONFIGURE OUTPUT ${script} CONTENT "PARLANCE { local: entry.*; };\n${versions} {};\n")
target_link_options(maprt PRIVATE "LINKER:--version-script=${script}")
set_property(TARGET maprt APPEND PROPERTY LINK_DEPENDS ${script})
set_target_properties(maprt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PARLANCE_PRIVATE_DIR})
# These run in the middle of a call whose arguments may be in any register.
set_source_files_properties(elf/dynamic.c binding/early_calls.c binding/providers.c PROPERTIES
  COMPILE_OPTIONS "-mgeneral-regs-only;-ffreestanding")
# Sanitizers follow frame pointers from their allocator to the program.
set_source_files_properties(adaptors/allocators/allocator.c adaptors/allocators/other_allocators.c
  PROPERTIES COMPILE_OPTIONS -fno-omit-frame-pointer)

# The header lies among Clang's own, which must not hide those of the compiler in use.
file(GLOB clang_header_folders /usr/lib/llvm-*/lib/clang/*/include /usr/lib*/clang/*/include)
find_path(OMP_TOOLS_FOLDER omp-tools.h HINTS ${clang_header_folders} REQUIRED)
set_source_files_properties(adaptors/openmp/ompt.c PROPERTIES
  COMPILE_OPTIONS -idirafter${OMP_TOOLS_FOLDER})
