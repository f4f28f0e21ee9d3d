# The install, which can be moved, and its .deb. vkcc looks for its headers in ../include, so only
# the library's directory can be changed.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs vkcc-run)
if(VKCC_BUILD_COMPILER)
  list(APPEND programs vkcc vkcc-nvcc)
  # LLVM is not on the loader's path everywhere.
  set_target_properties(vkcc vkcc-nvcc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS vkcc-curand vkcc-curand-static DESTINATION ${vkcc_cuda_root}/lib64)
endif()
install(TARGETS ${programs} rt-vk rt-vk-static EXPORT vkccTargets RUNTIME DESTINATION bin)
install(TARGETS vkcc-cudart vkcc-cudart-static vkcc-cudadevrt DESTINATION ${vkcc_cuda_root}/lib64)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/ DESTINATION ${vkcc_cuda_root}
  PATTERN "libvkcc-*" EXCLUDE PATTERN libcudadevrt.a EXCLUDE)
install(DIRECTORY include/vkcc DESTINATION include)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/vkcc)
install(EXPORT vkccTargets NAMESPACE vkcc:: DESTINATION ${package})
write_basic_package_version_file(vkccConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vkccConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/vkccConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/AddKernels.cmake
  DESTINATION ${package})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE prefix_from_pkgconfig)
configure_file(${CMAKE_CURRENT_LIST_DIR}/vkcc.pc.in vkcc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vkcc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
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
  endif()
  include(CPack)
endif()
