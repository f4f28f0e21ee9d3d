# What CPack makes: an archive that brings LLVM, and a .deb that depends on Debian's.
set(CPACK_GENERATOR TGZ)
if(NOT VKCC_BUILD_COMPILER OR VKCC_LLVM_PREFIX MATCHES "^/usr/")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageParts.cmake)
set(CPACK_PACKAGE_CONTACT "The vkcc developers")
set(CPACK_PACKAGE_DESCRIPTION
  "vkcc compiles C++20 kernels to SPIR-V, and librt-vk launches them on any Vulkan driver.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libvulkan-dev")

if(VKCC_BUILD_COMPILER)
  # Kernels include clang's own headers, and the standard library's. g++ links CUDA programs.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev, g++")

  # The compiler's libraries, all but the C library. Nothing else in the archive loads them.
  set(bundled COMPONENT bundled-llvm EXCLUDE_FROM_ALL)
  install(CODE "set(folder \"\${CMAKE_INSTALL_PREFIX}/${vkcc_llvm_root}\")" ${bundled})
  install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
      CONFLICTING_DEPENDENCIES_PREFIX twice EXECUTABLES "$<TARGET_FILE:vkcc>"
      PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so)")
    foreach(name IN LISTS twice_FILENAMES)
      list(GET twice_${name} 0 first)
      list(APPEND libraries "${first}")
    endforeach()
    foreach(library IN LISTS libraries)
      cmake_path(GET library FILENAME name)
      file(REAL_PATH "${library}" library)
      file(INSTALL "${library}" DESTINATION "${folder}/lib" RENAME ${name})
    endforeach()]] ${bundled})
  file(REAL_PATH ${VKCC_LLVM_PREFIX}/lib/clang/22/include clang_headers)
  install(DIRECTORY ${clang_headers}/ DESTINATION ${vkcc_llvm_root}/lib/clang/22/include ${bundled})
endif()
include(CPack)
