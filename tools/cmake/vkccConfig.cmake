# Only vkcc::rt-vk-static, and programs that include <vkcc/vulkan.h>, need Vulkan's development files.
find_package(Vulkan QUIET)
find_package(Threads QUIET)

include("${CMAKE_CURRENT_LIST_DIR}/vkccTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddKernels.cmake")
include(${CMAKE_CURRENT_LIST_DIR}/SingleSource.cmake)
