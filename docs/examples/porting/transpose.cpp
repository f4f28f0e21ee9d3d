#include <vkcc/launch.hpp>
#include <vkcc/workers.hpp>

struct Transpose {
  unsigned rows, columns;
  void operator()(vkcc::nd_item<1>, const int *in, int *out) const {
    using namespace vkcc;
    for (const auto [y, x] : makeIdxMap(worker::threadsInGrid, IdxRange{Vec{rows, columns}}))
      out[x * rows + y] = in[y * columns + x];
  }
};

int main() {
  vkcc::Device device;
  vkcc::Buffer<int> in(device, {3, 1, 4, 1, 5, 9, 2, 6}), out(device, 8);
  vkcc::parallel_for(device, vkcc::nd_range<1>(64, 32), Transpose{2, 4}, in, out);
  for (const int value : out.read())
    printf("%d ", value);
}
