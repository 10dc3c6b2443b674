# The Debian package, which `./dev package` or `cpack` builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME parlance)
set(CPACK_PACKAGE_CONTACT "Parlance <nobody@parlance.invalid>" CACHE STRING
  "The package's maintainer. Debian demands an address; the default reaches no one.")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler that says which array is slow, and why")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Parlance attributes the time of C and C++ programs that use OpenMP or MPI to
their arrays, loops and parallel constructs, and says what to change. It needs
no hardware counters, no perf permission and no root.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers, which the pass reads but nothing links.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${PARLANCE_LLVM_VERSION}-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, libpfm4, gcc | c-compiler, libc6-dev | libc-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, gfortran, openmpi-bin | mpich")

include(CPack)
