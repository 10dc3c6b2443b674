# Run by CPack on the staged files: Debian wants a `copyright` file, and compressed manual pages.
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
file(READ "${share}/doc/parlance/NOTICE" notice)
file(WRITE "${share}/doc/parlance/copyright"
  "${notice}\nThe Apache License, Version 2.0, is in /usr/share/common-licenses/Apache-2.0.\n")
file(CHMOD "${share}/doc/parlance/copyright" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
file(GLOB pages "${share}/man/man1/*.1")
if(pages)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()
