if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$"
    OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "Parlance's runtime needs 64-bit Linux on x86-64, and this build is for "
    "${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}; build it on an x86-64 machine.")
endif()

add_subdirectory(stall)

# All that a probe's request can reach. The probe saves no vector register, so this code may use
# none, nor the C library, which does.
add_library(maprt_requests OBJECT
  plain/addresses.c plain/families.c
  arrays.c budget.c contexts.c fault_ring.c faults.c focus.c slots.c holdings.c images.c lives.c parts.c pieces.c
  quick_path.c records.c requests.c sas.c segment.c shadow.c shortcuts.c slivers.c system.c
  thinning.c thread.c x86_64.S)
target_compile_options(maprt_requests PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-O2;-mgeneral-regs-only;-mno-red-zone;-ffreestanding;-fno-stack-protector>")

add_library(maprt_events OBJECT
  plain/callers.c plain/code.c plain/frame_rules.c plain/static_data.c plain/symbol_file.c
  plain/walk.c
  calls.c causes.c clock.c events.c files.c heap.c locks.c names.c pauses.c timeline.c trace.c
  trace_waits.c units.c waits.c)

add_library(maprt SHARED
  binding.c binding_entries.S direct_calls.c direct_call_entry.S
  call_sites.c dynamic.c environment.c executables.c exports.S providers.c streams.c
  copies.c interpose.c machine.c modules.c process.c processors.c publish.c roots.c sampler.c
  samples.c sandbox.c signal_stack.c
  spots.c timer_signal.c
  steering/journal.c steering/openmp.c steering/orders.c steering/parameters.c steering/steering.c
  adaptors/gomp_task_entries.S adaptors/gomp_tasks.c adaptors/gomp_teams.c adaptors/ompt.c
  adaptors/openmp.c adaptors/openmp_memory.c adaptors/openmp_runtimes.c adaptors/openmp_static.c
  adaptors/openmp_waits.c
  adaptors/annotations.c adaptors/jumps.c adaptors/limits.c
  adaptors/allocator.c adaptors/execs.c adaptors/exits.c adaptors/loader.c adaptors/mappings.c adaptors/signals.c adaptors/threads.c
  adaptors/descriptors.c adaptors/iostreams.c adaptors/pthread_waits.c adaptors/sleeps.c
  adaptors/other_allocators.c adaptors/stdio.c adaptors/system_calls.c adaptors/wide_stdio.c)
target_link_libraries(maprt PRIVATE maprt_requests maprt_events maprt_stall)
# Binding lazily would run the loader inside a signal handler.
target_link_options(maprt PRIVATE LINKER:-z,now LINKER:-z,defs LINKER:--exclude-libs,ALL)
set(versions ${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
target_link_options(maprt PRIVATE "LINKER:--version-script=${versions}")
set_property(TARGET maprt APPEND PROPERTY LINK_DEPENDS ${versions})
set_target_properties(maprt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PARLANCE_PRIVATE_DIR})
set_target_properties(maprt maprt_requests maprt_events PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
# These run in the middle of a call whose arguments may be in any register.
set_source_files_properties(dynamic.c providers.c PROPERTIES
  COMPILE_OPTIONS "-mgeneral-regs-only;-ffreestanding")
# Sanitizers follow frame pointers from their allocator to the program.
set_property(SOURCE adaptors/allocator.c adaptors/other_allocators.c APPEND PROPERTY
  COMPILE_OPTIONS -fno-omit-frame-pointer)

# The header lies among Clang's own, which must not hide those of the compiler in use.
file(GLOB clang_header_folders /usr/lib/llvm-*/lib/clang/*/include /usr/lib*/clang/*/include)
find_path(OMP_TOOLS_FOLDER omp-tools.h HINTS ${clang_header_folders} REQUIRED)
set_source_files_properties(adaptors/ompt.c PROPERTIES COMPILE_OPTIONS -idirafter${OMP_TOOLS_FOLDER})

add_subdirectory(loading)
add_subdirectory(mpi)
