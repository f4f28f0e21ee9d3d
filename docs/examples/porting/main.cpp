// Launches the kernels of docs/porting.md, and checks their results.
#include "alpaka.vkcc.hpp"
#include "gain.hpp"
#include "numba.vkcc.hpp"
#include "sycl.vkcc.hpp"
#include "xpu.vkcc.hpp"

#include <cstdio>

namespace {

bool check(const char *name, const vkcc::Buffer<int> &found, const std::vector<int> &expected) {
  const bool right = found.read() == expected;
  std::printf("%s: %s\n", name, right ? "right" : "wrong");
  return right;
}

} // namespace

int main() try {
  const vkcc::Device device;
  const vkcc::Buffer<int> values(device, {3, 1, 4, 1, 5, 9, 2, 6}), out(device, 8);
  const vkcc::Buffer<int> bins(device, 4), largest(device, 1), sums(device, 2);

  numba_kernels::histogram(device, vkcc::threads(8).workgroup(4), values, 8, bins);
  bool right = check("numba-vulkan", bins, {1, 4, 2, 1});

  sycl_kernels::suffix_sums(device, vkcc::threads(8).workgroup(4), values, out, vkcc::local(4),
                            vkcc::from_identity(largest));
  right &= check("SYCL scan", out, {9, 6, 5, 1, 22, 17, 8, 6});
  right &= check("SYCL reduction", largest, {22});

  xpu_kernels::embedded_module().set<Gain>(device, 10);
  xpu_kernels::BlockSums(device, vkcc::groups(2), values, sums);
  right &= check("xpu", sums, {90, 220});

  alpaka_kernels::transpose(device, vkcc::threads(3), values, out, 2, 4);
  right &= check("alpaka", out, {3, 5, 1, 9, 4, 2, 1, 6});
  return right ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
