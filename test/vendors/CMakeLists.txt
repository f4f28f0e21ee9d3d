# The compilers of vendors whose devices we do not have. docs/testing.md describes the sweep.
find_package(Vulkan REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_package(PkgConfig)
pkg_check_modules(libdrm libdrm)

add_executable(vkcc-vendors main.cpp metal.cpp)
target_include_directories(vkcc-vendors PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_options(vkcc-vendors PRIVATE -O0)
target_link_libraries(vkcc-vendors PRIVATE
  vkcc::rt-vk-static Vulkan::Vulkan SPIRV-Headers::SPIRV-Headers test-process
  CLI11::CLI11 fmt::fmt-header-only)
set_target_properties(vkcc-vendors PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
if(libdrm_FOUND)
  add_library(pretend-i915 MODULE pretend_i915.cpp)
  target_include_directories(pretend-i915 SYSTEM PRIVATE ${libdrm_INCLUDE_DIRS})
  set_target_properties(pretend-i915 PROPERTIES LIBRARY_OUTPUT_DIRECTORY .)
  find_file(VKCC_DRIVER_anv intel_icd.x86_64.json PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
endif()

# Kernels that other tests keep inside their programs.
add_custom_target(vendor-modules ALL)
file(GLOB sources CONFIGURE_DEPENDS ../library/kernels/*.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  vkcc_test_module(vendor-modules ${source} modules/${name}.spv)
  vkcc_test_module(vendor-modules ${source} modules/${name}.baseline.spv --profile=baseline)
endforeach()
file(GLOB sources CONFIGURE_DEPENDS ../programs/*.cu ../PTX/*.cu ../textures/*.cu ../cuda-numbers/*.cu)
# These have no kernel, or one that only a whole program can launch.
list(FILTER sources EXCLUDE REGEX "/(arrays|cache-hints|curand-host|curand-streams|managed)\\.cu$")
if(VKCC_CCCL_PREFIX)
  list(APPEND sources ../cccl/algorithms.cu)
endif()
foreach(source ${sources})
  cmake_path(GET source STEM name)
  vkcc_test_module(vendor-modules ${source} modules/programs/${name}.spv -w)
endforeach()
# Measured with the benchmark: its variants for devices without float64, and warps that wait.
foreach(name coulomb triad_double)
  vkcc_test_module(vendor-modules ../benchmarks/kernels/${name}.cu measured/${name}.spv
    --float64=emulate --int64=emulate)
endforeach()
vkcc_test_module(vendor-modules waits.cu measured/waits.spv)

find_file(VKCC_DRIVER_radv radeon_icd.x86_64.json PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
find_program(VKCC_SPIRV_CROSS spirv-cross)

set(probes halves=1 fma16=1 matrix-lanes=0
  fma32=1 fma64=1 rounding=1 conversion=1 clamping=0 exp2=1 denormals=1 fma-denormals=1
  nearest=1 float-atomics=1 lane-order=1 wide-addresses=0 loop-cap=0 warps=1 subgroup-size=0)
list(JOIN probes , probes)
set(radv VK_ICD_FILENAMES=${VKCC_DRIVER_radv} VKCC_PROBES=${probes})
set(anv VK_ICD_FILENAMES=${VKCC_DRIVER_anv} VKCC_PROBES=${probes}
  LD_PRELOAD=$<TARGET_FILE:pretend-i915>)

# The test vendors.<name>, if <needed> was found. sweep.sh takes the <option>s.
function(vkcc_add_sweep name needed)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;OPTIONS")
  if(NOT ${needed})
    vkcc_add_skipped_test(vendors.${name} "${needed} was not found")
    return()
  endif()
  add_test(NAME vendors.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sweep.sh ${name}
    $<TARGET_FILE:vkcc-vendors> ${PROJECT_BINARY_DIR}/test ${arg_OPTIONS})
  set_tests_properties(vendors.${name} PROPERTIES TIMEOUT 2400 COST 2000 ENVIRONMENT
    "MESA_SHADER_CACHE_DISABLE=true;VKCC_CACHE_DIR=;${arg_ENVIRONMENT}")
endfunction()

vkcc_add_sweep(polaris VKCC_DRIVER_radv ENVIRONMENT ${radv} RADV_FORCE_FAMILY=polaris10)
vkcc_add_sweep(navi VKCC_DRIVER_radv ENVIRONMENT ${radv} RADV_FORCE_FAMILY=navi21)
vkcc_add_sweep(kaby-lake VKCC_DRIVER_anv ENVIRONMENT ${anv} VKCC_PRETEND_I915=0x5916)
vkcc_add_sweep(tiger-lake VKCC_DRIVER_anv ENVIRONMENT ${anv} VKCC_PRETEND_I915=0x9a49)
# lavapipe, less what Apple's GPUs lack, stands for the device. MoltenVK offers dot products
# only with a later SPIRV-Cross than Debian's, which cannot translate them.
vkcc_add_sweep(metal VKCC_SPIRV_CROSS OPTIONS --metal ${VKCC_SPIRV_CROSS}
  ENVIRONMENT VK_ICD_FILENAMES=${VKCC_DRIVER_lavapipe}
  VKCC_PROBES=${probes},unmasked-loads=0,flushed-integers=0
  VKCC_DISABLE=float64,int64-atomics,float-atomics,clock,maximal-reconvergence,matrices,dot-products)
