# What find_package(Parlance) gives:
#
#   Parlance::parlance             the program
#   Parlance::header               link to it to include parlance.h
#   parlance_instrument(TARGET...) compiles each target's sources through the wrapper
include("${CMAKE_CURRENT_LIST_DIR}/ParlanceTargets.cmake")

function(parlance_instrument)
  get_target_property(parlance Parlance::parlance LOCATION)
  foreach(target ${ARGN})
    if(NOT TARGET ${target})
      message(FATAL_ERROR "parlance_instrument: there is no target '${target}'; call this after "
        "add_executable or add_library")
    endif()
    get_target_property(aliased ${target} ALIASED_TARGET)
    if(aliased)
      set(target ${aliased})
    endif()
    foreach(language C CXX Fortran)
      get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
      if("${launcher}" MATCHES "(^|[/;])parlance(;|$)")
        continue()
      elseif("${launcher}" MATCHES "^([^;]*/)?(ccache|sccache|distcc|icecc)(;|$)")
        # These expect the compiler as their first argument, and the wrapper knows them.
        set(launcher "${parlance}" ${launcher})
      else()
        set(launcher ${launcher} "${parlance}")
      endif()
      set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher})
    endforeach()
  endforeach()
endfunction()
