# Copies CCCL (Thrust, CUB and libcu++), unchanged, into the toolkit's folder.
#
# It must be release 3.0. Later ones call CUDA's driver API, for which they load NVIDIA's library.
set(VKCC_CCCL_PREFIX "" CACHE PATH "A conda environment with the package cccl 3.0")

set(cccl_folders cub cuda nv thrust)
set(cccl_to ${PROJECT_BINARY_DIR}/${vkcc_cuda_root})
if(NOT VKCC_CCCL_PREFIX)
  message(WARNING "Without VKCC_CCCL_PREFIX, CUDA files cannot use Thrust, CUB or libcu++")
  return()
endif()

file(GLOB cccl_record ${VKCC_CCCL_PREFIX}/conda-meta/cccl-3.0.*.json)
if(NOT cccl_record)
  message(FATAL_ERROR "${VKCC_CCCL_PREFIX} has no cccl 3.0; install it there from conda-forge")
endif()
list(TRANSFORM cccl_folders PREPEND ${VKCC_CCCL_PREFIX}/include/)
file(COPY ${cccl_folders} DESTINATION ${cccl_to}/include)

# The licence is in the package, and not in the environment. Our copy outlives the package cache.
if(NOT EXISTS ${cccl_to}/licenses/cccl/LICENSE)
  file(READ ${cccl_record} cccl_json)
  string(JSON cccl_package GET "${cccl_json}" extracted_package_dir)
  file(COPY ${cccl_package}/info/licenses/LICENSE DESTINATION ${cccl_to}/licenses/cccl)
endif()
