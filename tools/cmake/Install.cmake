# The install, which can be moved. vkcc looks for its headers in ../include, so only the library's
# directory can be changed.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs vkcc-run)
if(VKCC_BUILD_COMPILER)
  foreach(compiler vkcc vkcc-c++ vkcc-nvcc)
    list(APPEND programs ${compiler})
    set_target_properties(${compiler} PROPERTIES INSTALL_RPATH $ORIGIN/../${vkcc_llvm_root}/lib)
    # As an RPATH, and not a RUNPATH, that also holds for the libraries that LLVM needs.
    target_link_options(${compiler} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
  install(FILES ${PROJECT_BINARY_DIR}/${vkcc_llvm_root} DESTINATION lib/vkcc COMPONENT linked-llvm)
  install(TARGETS vkcc-curand vkcc-curand-static vkcc-cublas vkcc-cublas-static
    DESTINATION ${vkcc_cuda_root}/lib64)
  install(TARGETS blas EXPORT vkccTargets)
endif()
install(TARGETS ${programs} rt-vk rt-vk-static EXPORT vkccTargets RUNTIME DESTINATION bin)
install(TARGETS vkcc-cudart vkcc-cudadevrt DESTINATION ${vkcc_cuda_root}/lib64)
install(TARGETS vkcc-cudart-static EXPORT vkccTargets DESTINATION ${vkcc_cuda_root}/lib64)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/ DESTINATION ${vkcc_cuda_root}
  PATTERN "libvkcc-*" EXCLUDE PATTERN libcudadevrt.a EXCLUDE)
install(DIRECTORY include/vkcc DESTINATION include)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/vkcc)
install(EXPORT vkccTargets NAMESPACE vkcc:: DESTINATION ${package})
write_basic_package_version_file(vkccConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vkccConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/vkccConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/AddKernels.cmake
  ${CMAKE_CURRENT_LIST_DIR}/SingleSource.cmake
  DESTINATION ${package})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE prefix_from_pkgconfig)
configure_file(${CMAKE_CURRENT_LIST_DIR}/vkcc.pc.in vkcc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vkcc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/Packages.cmake)
endif()
