pkg_check_modules(WRAPPER_NEEDS REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.70 libelf)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(wrapper STATIC ${sources})
target_link_libraries(wrapper PUBLIC PkgConfig::WRAPPER_NEEDS)

# One-word names, for builds that take CC for the name of a single program.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(compiler cc c++ gcc g++ clang clang++ clang-19 clang++-19 mpicc mpicxx mpic++
    gfortran mpif90 mpifort)
  set(link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/parlance-${compiler})
  file(CREATE_LINK parlance ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION bin)
endforeach()
