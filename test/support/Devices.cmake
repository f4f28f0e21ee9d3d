set(VKCC_TEST_CONDA_PREFIX "" CACHE PATH
  "A conda environment with mesa-lavapipe, spirv-tools and vulkan-validation-layers")

# The CPU drivers that tests run on, by the manifest that the Vulkan loader takes.
find_file(VKCC_DRIVER_lavapipe22 lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
  PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
find_file(VKCC_DRIVER_swiftshader vk_swiftshader_icd.json PATHS /usr/lib/chromium NO_DEFAULT_PATH)
if(VKCC_TEST_CONDA_PREFIX)
  find_file(VKCC_DRIVER_lavapipe26 lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
    PATHS ${VKCC_TEST_CONDA_PREFIX}/share/vulkan/icd.d NO_DEFAULT_PATH)
endif()
find_program(VKCC_SPIRV_VAL spirv-val HINTS ${VKCC_TEST_CONDA_PREFIX}/bin NO_CACHE REQUIRED)

# Turns on the validation layer, with settings that end the process at its first message. Debian's
# layer predates the file's last two settings and takes them as VK_LAYER_ENABLES and _DISABLES.
set(vkcc_test_environment
  VKCC_VERIFY_EACH=1
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  VK_LAYER_SETTINGS_PATH=${CMAKE_CURRENT_LIST_DIR}/vk_layer_settings.txt
  VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT
  XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

foreach(driver lavapipe22 lavapipe26 swiftshader)
  if(VKCC_DRIVER_${driver})
    set(vkcc_test_environment_${driver} VK_ICD_FILENAMES=${VKCC_DRIVER_${driver}})
  endif()
endforeach()
# Debian's validation layer is older than the extensions that lavapipe 26 has. The current one needs
# a current C++ library. Its environment's other libraries must not reach the compilers.
if(VKCC_DRIVER_lavapipe26)
  set(libraries ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/layer)
  file(MAKE_DIRECTORY ${libraries})
  foreach(name libVkLayer_khronos_validation.so libvulkan.so.1 libstdc++.so.6 libgcc_s.so.1)
    file(CREATE_LINK ${VKCC_TEST_CONDA_PREFIX}/lib/${name} ${libraries}/${name} SYMBOLIC)
  endforeach()
  set(current_layer LD_LIBRARY_PATH=${libraries} VK_LAYER_ENABLES= VK_LAYER_DISABLES=
    VK_LAYER_PATH=${VKCC_TEST_CONDA_PREFIX}/share/vulkan/explicit_layer.d)
  list(APPEND vkcc_test_environment_lavapipe26 ${current_layer})
  if(NOT EXISTS /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json)
    list(APPEND vkcc_test_environment ${current_layer})
  endif()
endif()
# Where a test does not care, it gets the newest.
foreach(driver lavapipe22 lavapipe26)
  if(VKCC_DRIVER_${driver})
    set(VKCC_DRIVER_lavapipe ${VKCC_DRIVER_${driver}})
    set(vkcc_test_environment_lavapipe ${vkcc_test_environment_${driver}})
  endif()
endforeach()
set(VKCC_DRIVER_lavapipe4 ${VKCC_DRIVER_lavapipe26})
# Mesa's cache does not tell the widths apart.
set(vkcc_test_environment_lavapipe4 ${vkcc_test_environment_lavapipe26} LP_NATIVE_VECTOR_WIDTH=128
  MESA_SHADER_CACHE_DISABLE=true)
# Its subgroups of 8 lanes can stand for warps, in workgroups that are no larger.
set(VKCC_DRIVER_warps8 ${VKCC_DRIVER_lavapipe26})
set(vkcc_test_environment_warps8 ${vkcc_test_environment_lavapipe26}
  VKCC_PROBES=warps=1)

# vkcc_add_skipped_test(<name> <reason>)
function(vkcc_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

# vkcc_add_device_test(<name> [DRIVERS <driver>...] COMMAND <command>...)
#
# Adds the test <name>.<driver>, under the validation layer, for each of lavapipe (the default),
# lavapipe22, lavapipe26, lavapipe4 (with subgroups of 4), warps8 and swiftshader that is listed. A
# driver that is not installed gives a skipped test.
function(vkcc_add_device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DRIVERS;COMMAND")
  if(NOT arg_DRIVERS)
    set(arg_DRIVERS lavapipe)
  endif()
  foreach(driver ${arg_DRIVERS})
    if(VKCC_DRIVER_${driver})
      add_test(NAME ${name}.${driver} COMMAND ${arg_COMMAND})
      set_tests_properties(${name}.${driver} PROPERTIES TIMEOUT 900
        ENVIRONMENT "${vkcc_test_environment};${vkcc_test_environment_${driver}}")
    else()
      vkcc_add_skipped_test(${name}.${driver} "${driver} is not installed")
    endif()
  endforeach()
endfunction()
