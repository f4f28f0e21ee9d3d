// One Jacobi step with a five-point stencil; the border is copied.
#include "../benchmark.hpp"

#ifdef KERNEL
KERNEL void stencil2d(const float *in, float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  int i = y * width + x;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  else
    out[i] = in[i];
}
#else
BENCHMARK(stencil2d) {
  const int width = problem.size(8192, 100);
  const int height = problem.size(8192, 75);
  const auto in = problem.random<float>(width * height, -1, 1);
  const auto out = problem.output<float>(width * height);
  problem.launch({bench::divide_up(width, 32), bench::divide_up(height, 8)}, {32, 8}, in, out,
                 width, height);
  const auto reference = [=](int i) -> double {
    const int x = i % width, y = i / width;
    if (x == 0 || x == width - 1 || y == 0 || y == height - 1)
      return in[i];
    return 0.2 * (0.0 + in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  };
  problem.expect(out, reference, 1e-6);
}
#endif
