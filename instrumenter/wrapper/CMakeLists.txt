pkg_check_modules(WRAPPER_NEEDS REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.70 libelf)

add_library(wrapper STATIC
  build.c cache.c command.c compiler.c flags.c fortran.c job.c journal.c mistake.c modules.c outputs.c
  precompiled.c process.c reason.c response.c scratch.c settings.c shims.c signature.c unit.c wrapper.c)
target_link_libraries(wrapper PUBLIC PkgConfig::WRAPPER_NEEDS)

# One-word names, for builds that take CC for the name of a single program.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(compiler cc c++ gcc g++ clang clang++ clang-19 clang++-19 mpicc mpicxx mpic++
    gfortran mpif90 mpifort)
  set(link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/parlance-${compiler})
  file(CREATE_LINK parlance ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION bin)
endforeach()
