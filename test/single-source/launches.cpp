// RUN: vkcc-c++ -O1 -Wall --vkcc-verify-each %s -o %t && %t
// RUN: %if swiftshader %{ %swiftshader %t %}
#include <vkcc/launch.hpp>

#include <cassert>
#include <cmath>
#include <numeric>

// An ordinary program may have the names that CUDA takes.
#if defined(__CUDACC__) || defined(__CUDA_ARCH__)
#error "this is no CUDA file"
#endif
struct float3 {
  double x;
};
int threadIdx, min;

struct Scale {
  float factor;
  void operator()(std::size_t i, float *x) const { x[i] *= factor; }
};

struct Best {
  int value = -1;
  std::size_t at = 0;
};

template <class F> bool throws(F f, const std::string &words) {
  try {
    f();
  } catch (const vkcc::Error &error) {
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

void indices(const vkcc::Device &device) {
  for (const std::size_t n : {0, 1, 255, 257, 1000}) {
    vkcc::Buffer<float> x(device, std::vector<float>(1001, 2)), y(device, 1001);
    const float a = 3;
    vkcc::parallel_for(
        device, n, [a](std::size_t i, const float *x, float *y) { y[i] += a * x[i]; }, x, y);
    vkcc::parallel_for(device, n, Scale{2}, y);
    const std::vector<float> got = y.read();
    for (std::size_t i = 0; i < got.size(); ++i)
      assert(got[i] == (i < n ? 12 : 0));
    assert(vkcc::parallel_reduce(
               device, n, 5.0F, vkcc::plus<>{}, [](std::size_t i, const float *y) { return y[i]; },
               y) == 5 + 12 * n);
  }
}

void views(const vkcc::Device &device) {
  vkcc::Buffer<int> all(device, 10);
  const vkcc::view captured = all.view(2, 3);
  vkcc::parallel_for(device, captured.size(), [=](auto i) { captured[i] = 1; });
  vkcc::parallel_for(
      device, 2,
      [](unsigned i, vkcc::view<int> to, auto same, int more) {
        to[i] = to.size() + same.size() + more;
      },
      all.view(6), all.view(0, 1), 10);
  vkcc::parallel_for(
      device, 1, [](std::size_t, vkcc::view<const int> from, int *to) { *to = from.back(); },
      all.view(0, 7), all.view(9));
  assert((all.read() == std::vector{0, 0, 1, 1, 1, 0, 15, 15, 0, 15}));
}

void dimensions(const vkcc::Device &device) {
  const vkcc::range extents(3, 5, 70);
  vkcc::Buffer<int> cube(device, extents.size());
  vkcc::parallel_for(
      device, extents,
      [](vkcc::item<3> at, int *out) {
        out[at.get_linear_id()] += at[0] * 10000 + at[1] * 100 + at[2];
      },
      cube);
  const std::vector<int> got = cube.read();
  for (int i = 0; i < 1050; ++i)
    assert(got[i] == i / 350 * 10000 + i / 70 % 5 * 100 + i % 70);
  const Best best = vkcc::parallel_reduce(
      device, vkcc::range(15, 70), Best{}, [](Best a, Best b) { return a.value > b.value ? a : b; },
      [](vkcc::id<2> at, const int *in) { return Best{in[at[0] * 70 + at[1]] % 20403, at[0]}; },
      cube);
  assert(best.value == 20402 && best.at == 14);
  assert(vkcc::parallel_reduce(device, 1'000'000, 0.0, std::plus<>{},
                               [](std::size_t i) { return double(i); }) == 499999500000);
}

void groups(const vkcc::Device &device) {
  vkcc::Buffer<int> out(device, 128), sums(device, 1);
  const auto mirror = [](vkcc::nd_item<2> at, vkcc::local_accessor<int, 2> tile, int *out,
                         int *sum) {
    VKCC_SHARED int first;
    const std::size_t row = at.get_local_id(0), column = at.get_local_id(1);
    tile[row][column] = at.get_global_linear_id();
    if (row + column == 0)
      first = 1;
    vkcc::group_barrier(at.get_group());
    out[at.get_global_linear_id()] = tile[1 - row][15 - column];
    vkcc::atomic::add(sum, first);
  };
  vkcc::parallel_for(device, vkcc::nd_range<2>({4, 32}, {2, 16}), mirror,
                     vkcc::local_of<int>(2, 16), out, sums);
  const std::vector<int> got = out.read();
  for (int i = 0; i < 128; ++i)
    assert(got[i] == (i ^ 47));
  assert(sums.read()[0] == 128);
  assert(
      throws([&] { vkcc::parallel_for(device, vkcc::nd_range<1>(10, 4), [](vkcc::nd_item<1>) {}); },
             "divide"));
}

void managed(const vkcc::Device &device) {
  std::vector<double, vkcc::managed_allocator<double>> x(100);
  vkcc::managed_vector<double> roots(100, device);
  std::iota(x.begin(), x.end(), 0);
  vkcc::parallel_for(device, x.size(), [p = x.data()](std::size_t i) { p[i] *= p[i]; });
  vkcc::parallel_for(
      device, x.size(),
      [](std::size_t i, const double *in, double *out) { out[i] = std::sqrt(in[i]); },
      std::as_const(x), roots);
  assert(x[9] == 81 && roots[99] == 99);
}

void host_pointers(const vkcc::Device &device) {
  std::vector<int> plain(4);
  int *numbers = plain.data();
  assert(throws([&] { vkcc::parallel_for(device, 4, [=](std::size_t i) { numbers[i] = 1; }); },
                "'body.numbers': it is not the address of a buffer"));
}

int main() {
  const vkcc::Device device;
  for (const auto test : {indices, views, dimensions, groups, managed, host_pointers})
    test(device);
}
