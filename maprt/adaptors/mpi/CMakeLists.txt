# The wrappers are compiled against the header of each MPI that is found, and link none of them.
target_sources(maprt PRIVATE binding.c handles.c library.c sections.c timing.c)

function(add_mpi_wrappers target abi is_linted)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${MPI_${abi}_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE ABI="${abi}")
  if(NOT is_linted) # The linter need not read the same files twice.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  target_sources(maprt PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

set(with_counts collectives.c files.c memory.c one_sided.c point_to_point.c)
set(is_first ON)
set(abis openmpi mpich)
set(packages ompi-c mpich)
foreach(abi package IN ZIP_LISTS abis packages)
  pkg_check_modules(MPI_${abi} QUIET ${package})
  if(NOT MPI_${abi}_FOUND)
    message(STATUS "No ${package} was found, so its MPI calls will not be measured")
    continue()
  endif()
  add_mpi_wrappers(maprt_${abi} ${abi} ${is_first}
    ${with_counts} completion.c lifetime.c nouns.c operation.c spread.c)
  set(is_first OFF)
endforeach()

if(MPI_mpich_FOUND AND MPI_mpich_VERSION VERSION_GREATER_EQUAL 4)
  add_mpi_wrappers(maprt_mpich_large mpich OFF ${with_counts})
  target_compile_definitions(maprt_mpich_large PRIVATE LARGE_COUNTS)
endif()
