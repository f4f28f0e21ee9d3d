// The kernels whose time goes into moving data. Each says how many bytes it must move.
#include "benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

using bench::divide_up;

namespace {

template <class T> void triad(bench::Problem &problem) {
  const int n = problem.size(1 << 26, 10'000);
  const auto a = problem.output<T>(n);
  const auto b = problem.random<T>(n, -1, 1), c = problem.random<T>(n, -1, 1);
  problem.launch({divide_up(n, 256)}, {256}, a, b, c, T(3), n);
  problem.expect(a, [=](int i) { return b[i] + 3.0 * c[i]; }, 1e-6);
  problem.moves_everything();
}

/// The starts of `rows` runs, of `shortest` to `longest` elements.
bench::Array<int> row_starts(bench::Problem &problem, int rows, int shortest, int longest) {
  const auto starts = problem.random<int>(rows + 1, shortest, longest + 1);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  return starts;
}

} // namespace

BENCHMARK(copy) {
  const int n = problem.size(1 << 26, 10'000);
  const auto in = problem.random<float>(n, -1, 1), out = problem.output<float>(n);
  problem.launch({divide_up(n / 4, 256)}, {256}, in, out, n / 4);
  problem.expect(out, [=](int i) { return in[i]; });
  problem.moves_everything();
}

BENCHMARK(triad) { triad<float>(problem); }
BENCHMARK(triad_double) { triad<double>(problem); }

BENCHMARK(reduction) {
  const int n = problem.size(1 << 26, 10'000);
  const auto in = problem.random<float>(n, 0, 1), total = problem.zeros<float>(1);
  problem.launch({problem.size(2048, 7)}, {256}, in, total, n);
  problem.expect(total, [=](int) { return std::accumulate(in.begin(), in.end(), 0.0); }, 1e-5);
  problem.moves_everything();
}

BENCHMARK(scan) {
  const int n = problem.size(1 << 26, 10'000), blocks = divide_up(n, 512);
  const auto in = problem.random<int>(n, -100, 100), out = problem.output<int>(n);
  const auto totals = problem.output<int>(blocks);
  problem.launch({blocks}, {256}, in, out, totals, n);
  const auto sum = [=](int first, int end) {
    return std::accumulate(in.begin() + first, in.begin() + std::min(end, n), 0);
  };
  problem.expect(out, [=](int i) { return sum(i / 512 * 512, i); });
  problem.expect(totals, [=](int i) { return sum(512 * i, 512 * i + 512); });
  problem.moves_everything();
}

BENCHMARK(histogram) {
  const int n = problem.size(1 << 28, 10'000);
  const auto data = problem.random<unsigned char>(n, 0, 256);
  const auto bins = problem.zeros<unsigned>(256);
  problem.launch({problem.size(2048, 7)}, {256}, data, bins, std::size_t(n));
  std::array<int, 256> counts{};
  for (const unsigned char byte : data)
    ++counts[byte];
  problem.expect(bins, [=](int i) { return counts[i]; });
  problem.moves_everything();
}

BENCHMARK(transpose) {
  const int width = problem.size(8192, 100), height = problem.size(8192, 75);
  const auto in = problem.random<float>(width * height, -1, 1);
  const auto out = problem.output<float>(width * height);
  problem.launch({divide_up(width, 32), divide_up(height, 32)}, {32, 8}, in, out, width, height);
  problem.expect(out, [=](int i) { return in[i % height * width + i / height]; });
  problem.moves_everything();
}

BENCHMARK(stencil2d) {
  const int width = problem.size(8192, 100), height = problem.size(8192, 75);
  const auto in = problem.random<float>(width * height, -1, 1);
  const auto out = problem.output<float>(width * height);
  problem.launch({divide_up(width, 32), divide_up(height, 8)}, {32, 8}, in, out, width, height);
  const auto reference = [=](int i) -> double {
    const int x = i % width, y = i / width;
    if (x == 0 || x == width - 1 || y == 0 || y == height - 1)
      return in[i];
    return 0.2 * (0.0 + in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  };
  problem.expect(out, reference, 1e-6);
  problem.moves_everything();
}

BENCHMARK(stencil3d) {
  const int side = problem.size(512, 40), depth = problem.size(256, 11), plane = side * side;
  const auto in = problem.random<float>(plane * depth, -1, 1);
  const auto out = problem.zeros<float>(plane * depth);
  problem.launch({divide_up(side, 32), divide_up(side, 8)}, {32, 8}, in, out, 0.4F, 0.1F, side,
                 side, depth);
  const auto reference = [=](int i) -> double {
    const int x = i % side, y = i / side % side, z = i / plane;
    if (std::min({x, y, z}) == 0 || std::max(x, y) == side - 1 || z == depth - 1)
      return 0;
    return 0.4 * in[i] + 0.1 * (0.0 + in[i - 1] + in[i + 1] + in[i - side] + in[i + side] +
                                in[i - plane] + in[i + plane]);
  };
  problem.expect(out, reference, 1e-6);
  problem.moves_everything();
}

BENCHMARK(spmv) {
  const int rows = problem.size(1 << 19, 100);
  const auto starts = row_starts(problem, rows, 16, 112);
  const auto columns = problem.random<int>(starts[rows], 0, rows);
  const auto values = problem.random<float>(starts[rows], -1, 1);
  const auto x = problem.random<float>(rows, -1, 1), y = problem.output<float>(rows);
  problem.launch({divide_up(rows, 8)}, {256}, starts, columns, values, x, y, rows);
  const auto reference = [=](int row) {
    double sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; ++j)
      sum += static_cast<double>(values[j]) * x[columns[j]];
    return sum;
  };
  problem.expect(y, reference, 1e-5);
  problem.moves_everything();
}

BENCHMARK(black_scholes) {
  const int n = problem.size(1 << 25, 10'000);
  const auto call = problem.output<float>(n), put = problem.output<float>(n);
  const auto price = problem.random<float>(n, 5, 30), strike = problem.random<float>(n, 1, 100);
  const auto years = problem.random<float>(n, 0.25, 10);
  problem.launch({divide_up(n, 256)}, {256}, call, put, price, strike, years, 0.02F, 0.3F, n);
  const auto discounted = [=](int i) { return strike[i] * std::exp(-0.02 * years[i]); };
  const auto call_price = [=](int i) {
    const double spread = 0.3 * std::sqrt(static_cast<double>(years[i]));
    const double d = std::log(price[i] / discounted(i)) / spread + spread / 2;
    return (price[i] * std::erfc(-d / M_SQRT2) -
            discounted(i) * std::erfc((spread - d) / M_SQRT2)) /
           2;
  };
  problem.expect(call, call_price, 1e-4);
  problem.expect(put, [=](int i) { return call_price(i) - price[i] + discounted(i); }, 1e-4);
  problem.moves_everything();
}

BENCHMARK(softmax) {
  const int rows = problem.size(16384, 9), columns = problem.size(4096, 300);
  const auto in = problem.random<float>(rows * columns, -8, 8);
  const auto out = problem.output<float>(rows * columns);
  problem.launch({rows}, {256}, in, out, columns);
  const auto reference = [=](int i) {
    double sum = 0;
    for (const double x : in.subspan(i - i % columns, columns))
      sum += std::exp(x - in[i]);
    return 1 / sum;
  };
  problem.expect(out, reference, 1e-7, 3000);
  problem.moves_everything();
}

BENCHMARK(layer_norm) {
  const int rows = problem.size(65536, 9), columns = problem.size(768, 100);
  const auto out = problem.output<float>(rows * columns);
  const auto in = problem.random<float>(rows * columns, -1, 3);
  const auto weight = problem.random<float>(columns, 0, 2);
  const auto bias = problem.random<float>(columns, -1, 1);
  problem.launch({divide_up(rows, 8)}, {256}, out, in, weight, bias, rows, columns);
  const auto reference = [=](int i) {
    double mean = 0, square = 0;
    for (const double x : in.subspan(i - i % columns, columns)) {
      mean += x / columns;
      square += x * x / columns;
    }
    return (in[i] - mean) / std::sqrt(square - mean * mean + 1e-5) * weight[i % columns] +
           bias[i % columns];
  };
  problem.expect(out, reference, 1e-5, 8192);
  problem.moves_everything();
}

/// A quarter of the vertices are in the frontier, and half have not been reached.
BENCHMARK(bfs) {
  const int vertices = problem.size(1 << 22, 1000);
  const auto starts = row_starts(problem, vertices, 4, 28);
  const auto edges = problem.random<int>(starts[vertices], 0, vertices);
  const auto levels = problem.random<int>(vertices, 0, 4);
  for (int &level : levels)
    level = level < 2 ? level : -1;
  const auto next = problem.zeros<unsigned char>(vertices);
  problem.launch({divide_up(vertices, 256)}, {256}, starts, edges, levels, next, 1, vertices);
  std::vector<bool> reached(vertices);
  for (int v = 0; v < vertices; ++v)
    for (int e = starts[v]; levels[v] == 1 && e < starts[v + 1]; ++e)
      reached[edges[e]] = levels[edges[e]] < 0;
  problem.expect(next, [=](int i) { return reached[i]; });
}

BENCHMARK(permute) {
  const long rows = problem.size(100, 7), columns = problem.size(120, 5), depth = 48;
  const long n = problem.size(128, 3) * rows * columns * depth;
  const auto in = problem.random<short>(n, -9999, 9999), out = problem.output<short>(n);
  problem.launch({divide_up(int(n), 256)}, {256}, in, out, rows, columns, depth, n);
  problem.expect(out, [=](int i) {
    const long plane = rows * columns, cell = i / depth % plane;
    return in[(i / depth - cell + cell % rows * columns + cell / rows) * depth + i % depth];
  });
  problem.moves_everything();
}

BENCHMARK(running_sum) {
  const int rows = problem.size(4096, 21), columns = 4096;
  const auto matrix = problem.random<int>(rows * columns, 0, 100);
  problem.launch({columns / 64}, {64}, matrix, rows);
  std::vector<int> sums(matrix.size());
  for (std::size_t i = columns; i < sums.size(); ++i)
    sums[i] = sums[i - columns] + matrix[i - columns];
  problem.expect(matrix, [=](int i) { return sums[i]; });
}

BENCHMARK(particles) {
  const int n = problem.size(1 << 23, 1000);
  const auto state = problem.random<float>(8 * n, 1, 2);
  problem.launch({divide_up(n, 256)}, {256}, state, 0.25F, n);
  std::vector<float> moved(state.size());
  for (std::size_t i = 0; i < moved.size(); ++i)
    moved[i] = i % 8 < 4 ? state[i] + 0.25F * state[i + 4] : 0.5F * state[i];
  problem.expect(state, [=](int i) { return moved[i]; });
}

BENCHMARK(bucket_sums) {
  const int n = problem.size(1 << 24, 1000), buckets = 6;
  const auto keys = problem.random<int>(n, -1, buckets), values = problem.random<int>(n, 0, 100);
  const auto sums = problem.zeros<int>(buckets);
  problem.launch({problem.size(2048, 3)}, {256}, keys, values, sums, n);
  std::array<int, buckets> totals{};
  for (int i = 0; i < n; ++i)
    if (keys[i] >= 0)
      totals[keys[i]] += values[i];
  problem.expect(sums, [=](int i) { return totals[i]; });
}

BENCHMARK(tickets) {
  const int n = problem.size(1 << 16, 1024), places = 1000;
  const auto next = problem.zeros<unsigned>(1), ring = problem.zeros<unsigned>(places);
  problem.launch({n / 256}, {256}, next, ring, places);
  problem.expect(ring, [=](int i) { return divide_up(n - i, places); });
}

BENCHMARK(arg_max) {
  const int rows = problem.size(8192, 5), columns = problem.size(8000, 700);
  const auto matrix = problem.random<float>(rows * columns, -1, 1);
  const auto found = problem.output<int>(rows);
  problem.launch({rows}, {256}, matrix, found, columns);
  problem.expect(found, [=](int i) {
    const auto row = matrix.subspan(i * columns, columns);
    return std::ranges::max_element(row) - row.begin();
  });
  problem.moves_everything();
}
