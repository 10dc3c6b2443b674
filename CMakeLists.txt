cmake_minimum_required(VERSION 3.20)
project(Parlance VERSION 0.1.0 LANGUAGES C CXX ASM)

option(PARLANCE_WERROR "Treat warnings as errors" OFF)
# Left alone, the tests are built where cmocka is found, so that the product does not need it.
set(BUILD_TESTING AUTO CACHE STRING "Build the tests: ON, OFF or AUTO")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, so programs find each other the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(PARLANCE_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/parlance)

add_compile_definitions(_GNU_SOURCE PARLANCE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra $<$<COMPILE_LANGUAGE:C>:-Wshadow> $<$<BOOL:${PARLANCE_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

find_package(PkgConfig REQUIRED)
set(CMAKE_INSTALL_DOCDIR share/doc/parlance CACHE STRING "Documentation, under the prefix")
include(GNUInstallDirs)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # LLVM's folder need not be one that the loader searches.
include(cmake/Coverage.cmake)
include(cmake/Sanitize.cmake)
include(cmake/Embed.cmake) # After those two, whose options its program needs.
enable_testing()

foreach(part instrumenter/pass instrumenter/fortran instrumenter/fortran/patcher instrumenter/wrapper
    maprt nvmodel nvmodel/question nvmodel/diagnosis nvmodel/comparison nvmodel/scaling attach viewer cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(BUILD_TESTING STREQUAL "AUTO")
  pkg_check_modules(CMOCKA QUIET cmocka)
  set(BUILD_TESTING "${CMOCKA_FOUND}")
endif()
if(BUILD_TESTING)
  add_subdirectory(testsuite)
endif()
