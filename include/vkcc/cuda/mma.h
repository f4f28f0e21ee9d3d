// Tensor cores are declared only so that a kernel that uses them is told why it cannot.
#pragma once

#include "cuda_bf16.h"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
using tf32 = float;
} // namespace precision

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  using element_type = T;
  static constexpr int num_elements = 8, num_storage_elements = 8;
  T x[num_elements];
};

#define VKCC_CUDA_TENSOR(name)                                                                     \
  template <class... Args>                                                                         \
  VKCC_CUDA_REFUSED("'wmma::" #name "' is not supported: vkcc has no tensor-core operations; "     \
                    "multiply the tiles in plain code")                                            \
  float                                                                                            \
  name(Args &&...);
VKCC_CUDA_TENSOR(fill_fragment)
VKCC_CUDA_TENSOR(load_matrix_sync)
VKCC_CUDA_TENSOR(store_matrix_sync)
VKCC_CUDA_TENSOR(mma_sync)
VKCC_CUDA_TENSOR(__float_to_tf32)

} // namespace nvcuda::wmma
