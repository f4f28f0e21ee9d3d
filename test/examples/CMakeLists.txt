# Builds and runs docs/examples.
set(VKCC_EXECUTABLE ${VKCC_TEST_COMPILER})
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples programs)
target_compile_options(plain-vulkan PRIVATE -O0)

set(everywhere DRIVERS lavapipe22 lavapipe26 swiftshader)
foreach(program saxpy-c plain-vulkan)
  vkcc_add_device_test(example-${program} ${everywhere} COMMAND
    sh -c [[y=$("$0" programs/saxpy.spv) && echo "$y" && test "$y" = "y = 12 24 36 48"]]
    $<TARGET_FILE:${program}>)
endforeach()
foreach(program picture porting ranking)
  vkcc_add_device_test(example-${program} ${everywhere} COMMAND ${program})
endforeach()

vkcc_add_device_test(example-group-sums ${everywhere} COMMAND
  sh -c [[test "$("$0")" = "9 22"]] $<TARGET_FILE:group-sums>)
vkcc_add_device_test(example-transpose ${everywhere} COMMAND
  sh -c [[test "$("$0")" = "3 5 1 9 4 2 1 6 "]] $<TARGET_FILE:transpose>)

if(TARGET mpi-stencil)
  vkcc_add_device_test(example-mpi-stencil COMMAND
    ${CMAKE_COMMAND} -E env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_if_include=lo
    OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:mpi-stencil>)
else()
  vkcc_add_skipped_test(example-mpi-stencil "Open MPI is not installed")
endif()
