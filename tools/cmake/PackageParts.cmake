# CPack reads this for each kind of package.
if(CPACK_GENERATOR STREQUAL TGZ)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${build}" vkcc Unspecified / "${build}" vkcc bundled-llvm /)
endif()
