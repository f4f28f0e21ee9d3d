#include <vkcc/workers.hpp>

VKCC_KERNEL void transpose(const int *in, int *out, unsigned rows, unsigned columns) {
  using namespace vkcc;
  for (const auto [row, column] : makeIdxMap(worker::threadsInGrid, IdxRange{Vec{rows, columns}}))
    out[column * rows + row] = in[row * columns + column];
}
