// Times a triad as a lambda and as a plain kernel, in turns. Build it with vkcc-c++.
#include <vkcc/launch.hpp>

#include <cstdio>

VKCC_KERNEL void triad(float *a, const float *b, const float *c, float scale, unsigned n) {
  if (const unsigned i = vkcc::global_id(0); i < n)
    a[i] = b[i] + scale * c[i];
}

int main() try {
  constexpr unsigned n = 1 << 26, launches = 200;
  const float scale = 3;
  const vkcc::Device device;
  vkcc::Buffer<float> a(device, n), b(device, n), c(device, n);
  const auto rate = [&](auto launch) {
    const vkcc::Event start = device.event();
    for (unsigned i = 0; i < launches; ++i)
      launch();
    return 12e-9 * n * launches / device.event().seconds_since(start);
  };
  double plain = 0, lambda = 0;
  for (int round = 0; round < 8; ++round) {
    plain = std::max(plain, rate([&] {
                       vkcc::detail::launch_kernel<triad>(device, vkcc::threads(n), vkcc::Arg(a),
                                                          vkcc::Arg(b), vkcc::Arg(c), scale, n);
                     }));
    lambda = std::max(lambda, rate([&] {
                        vkcc::parallel_for(
                            device, n,
                            [scale](std::size_t i, float *a, const float *b, const float *c) {
                              a[i] = b[i] + scale * c[i];
                            },
                            a, b, c);
                      }));
  }
  std::printf("kernel %.0f GB/s, lambda %.0f GB/s, ratio %.3f\n", plain, lambda, lambda / plain);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
