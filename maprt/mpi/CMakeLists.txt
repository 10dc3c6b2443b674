# The wrappers are compiled against the header of each MPI that is found, and link none of them.
target_sources(maprt PRIVATE binding.c handles.c library.c timing.c)

function(add_mpi_abi abi package)
  pkg_check_modules(MPI_${abi} QUIET ${package})
  if(NOT MPI_${abi}_FOUND)
    message(STATUS "No ${package} was found, so its MPI calls will not be measured")
    return()
  endif()
  add_library(maprt_${abi} OBJECT
    collectives.c completion.c files.c lifetime.c nouns.c one_sided.c operation.c point_to_point.c)
  target_include_directories(maprt_${abi} SYSTEM PRIVATE ${MPI_${abi}_INCLUDE_DIRS})
  target_compile_definitions(maprt_${abi} PRIVATE ABI="${abi}")
  set_target_properties(maprt_${abi} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(ARGN) # The linter need not read the same files twice.
    set_target_properties(maprt_${abi} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  target_sources(maprt PRIVATE $<TARGET_OBJECTS:maprt_${abi}>)
endfunction()

add_mpi_abi(openmpi ompi-c)
add_mpi_abi(mpich mpich ${MPI_openmpi_INCLUDE_DIRS})
