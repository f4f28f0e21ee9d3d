// The routines behind PTX/Matrices.cpp. Each operand is an array of a lane's registers.
#include <vkcc/cuda/cuda_runtime.h>
#include <vkcc/cuda/detail/fragments.hpp>

using namespace vkcc::cuda;

namespace {

// NOLINTBEGIN(readability-identifier-naming): PTX's names.
using f16 = __half;
using bf16 = __nv_bfloat16;
using tf32 = float;
using f32 = float;
using f64 = double;
using s8 = signed char;
using u8 = unsigned char;
using s32 = int;
// NOLINTEND(readability-identifier-naming)

template <class Tile> Tile read(const void *Registers) {
  Tile Own;
  __builtin_memcpy(static_cast<void *>(&Own), Registers, sizeof Own);
  return Own;
}

template <unsigned M, unsigned N, unsigned K, class D, class A, class B, class C>
void multiply(void *To, const void *Left, const void *Right, const void *Sum, bool Clamp) {
  const auto Run = [&](auto Product) {
    const auto Result = Product(read<tile<A, M, K, matrix_part::a>>(Left),
                                read<tile<B, K, N, matrix_part::b>>(Right),
                                read<tile<C, M, N, matrix_part::sum>>(Sum));
    __builtin_memcpy(To, &Result, sizeof Result);
  };
  if constexpr (__is_same(D, int))
    if (Clamp)
      return Run(clamped_product<D, A, B, C, M, N, K>);
  Run(product<D, A, B, C, M, N, K>);
}

/// A row of a matrix of 8 by 8 halves, whose offset in shared memory one lane has.
unsigned *rowOf(unsigned Offset, unsigned Matrix, unsigned Row) {
  return reinterpret_cast<unsigned *>(__vkcc_shared_window() +
                                      __vkcc_warp_shuffle(Offset, 8 * Matrix + Row, 0));
}

/// This lane's halves of a transposed matrix, from the words that hold them in two rows.
unsigned transposed(unsigned Upper, unsigned Lower) {
  const unsigned Shift = lane() / 4 % 2 * 16;
  return (Upper >> Shift & 0xffff) | Lower >> Shift << 16;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the implementation.
extern "C" {

#define PRODUCT(M, N, K, D, A, B, C)                                                               \
  void __vkcc_mma_m##M##n##N##k##K##_##D##_##A##_##B##_##C(                                        \
      void *To, const void *Left, const void *Right, const void *Sum, unsigned Clamp) {            \
    multiply<M, N, K, D, A, B, C>(To, Left, Right, Sum, Clamp);                                    \
  }
#include "../PTX/Products.def"

/// Lanes read what others have written. On matrix units they run in step.
void __vkcc_matrix_meet() {
  if (!__vkcc_has_matrices())
    __vkcc_warp_sync(0);
}

unsigned __vkcc_ldmatrix(unsigned Offset, unsigned Matrix, unsigned Transposes) {
  if (!Transposes)
    return rowOf(Offset, Matrix, lane() / 4)[lane() % 4];
  return transposed(rowOf(Offset, Matrix, lane() % 4 * 2)[lane() / 8],
                    rowOf(Offset, Matrix, lane() % 4 * 2 + 1)[lane() / 8]);
}

unsigned __vkcc_movmatrix(unsigned Word) {
  const unsigned From = lane() % 4 * 8 + lane() / 8;
  return transposed(__vkcc_warp_shuffle(Word, From, 0), __vkcc_warp_shuffle(Word, From + 4, 0));
}

void __vkcc_stmatrix(unsigned Offset, unsigned Matrix, unsigned Transposes, unsigned Word) {
  rowOf(Offset, Matrix, lane() / 4)[lane() % 4] = Transposes ? __vkcc_movmatrix(Word) : Word;
}
}
// NOLINTEND(bugprone-reserved-identifier)
