// The kernels whose time goes into arithmetic and caches.
#include "benchmark.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

using bench::divide_up;

namespace {

/// Launches a kernel that takes `(a, b, c, n)` and sets `c = a · b`, all n × n and row-major.
template <class Size = int>
void matrix_product(bench::Problem &problem, int n, int tile, bench::Extent block) {
  const auto a = problem.random<float>(n * n, -1, 1), b = problem.random<float>(n * n, -1, 1);
  const auto c = problem.output<float>(n * n);
  problem.launch({divide_up(n, tile), divide_up(n, tile)}, block, a, b, c, Size(n));
  const auto reference = [=](int i) {
    double sum = 0;
    for (int k = 0; k < n; ++k)
      sum += static_cast<double>(a[i / n * n + k]) * b[k * n + i % n];
    return sum;
  };
  problem.expect(c, reference, 1e-3, problem.size(2048, n * n));
}

} // namespace

BENCHMARK(matmul_naive) { matrix_product(problem, problem.size(2048, 70), 16, {16, 16}); }
BENCHMARK(matmul_tiled) { matrix_product(problem, problem.size(2048, 70), 16, {16, 16}); }
BENCHMARK(sgemm) { matrix_product(problem, problem.size(4096, 256), 128, {256}); }
BENCHMARK(matmul_size_t) {
  matrix_product<std::size_t>(problem, problem.size(2048, 70), 16, {16, 16});
}

BENCHMARK(convolution) {
  const int width = problem.size(4096, 100), height = problem.size(4096, 75);
  const auto in = problem.random<float>(width * height, -1, 1);
  const auto out = problem.output<float>(width * height);
  const auto filter = problem.random<float>(49, -1, 1);
  problem.variables[filter.buffer] = "filter";
  problem.launch({divide_up(width, 32), divide_up(height, 8)}, {32, 8}, in, out, width, height);
  const auto reference = [=](int i) {
    double sum = 0;
    for (int k = 0; k < 49; ++k)
      sum += static_cast<double>(filter[k]) *
             in[std::clamp(i / width + k / 7 - 3, 0, height - 1) * width +
                std::clamp(i % width + k % 7 - 3, 0, width - 1)];
    return sum;
  };
  problem.expect(out, reference, 1e-5);
}

BENCHMARK(nbody) {
  const int n = problem.size(1 << 17, 512);
  const auto bodies = problem.random<float>(4 * n, 0, 1);
  for (int i = 0; i < n; ++i)
    bodies[4 * i + 3] *= 10.0F / n;
  const auto acceleration = problem.output<float>(3 * n);
  problem.launch({n / 256}, {256}, bodies, acceleration, n);
  const auto reference = [=](int element) {
    const float *self = &bodies[element / 3 * 4];
    double sum = 0;
    for (int j = 0; j < n; ++j) {
      const float *other = &bodies[4 * j];
      const double d[] = {other[0] - self[0], other[1] - self[1], other[2] - self[2]};
      const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.01;
      sum += other[3] * d[element % 3] / (square * std::sqrt(square));
    }
    return sum;
  };
  problem.expect(acceleration, reference, 1e-3, problem.size(128, 3 * n));
}

BENCHMARK(mandelbrot) {
  const int side = problem.size(4096, 70), limit = problem.size(1000, 200);
  const auto out = problem.output<int>(side * side);
  problem.launch({divide_up(side, 16), divide_up(side, 16)}, {16, 16}, out, side, side, limit);
  const auto escape = [=](double cx, double cy) {
    int count = 0;
    for (double x = 0, y = 0; count < limit && x * x + y * y <= 4; ++count)
      y = 2 * std::exchange(x, x * x - y * y + cx) * y + cy;
    return count;
  };
  // Near the set's border, rounding decides; those pixels have no right answer.
  const auto reference = [=](int i) {
    const int row = i / side;
    const double cx = -2 + 3.0 * (i % side) / side, cy = -1.5 + 3.0 * row / side;
    const int count = escape(cx, cy);
    for (const double dx : {-1e-4, 1e-4})
      for (const double dy : {-1e-4, 1e-4})
        if (escape(cx + dx, cy + dy) != count)
          return bench::any_value;
    return static_cast<double>(count);
  };
  problem.expect(out, reference, 0, 8192);
}

BENCHMARK(hash64) {
  const int n = problem.size(1 << 24, 1000), rounds = 64;
  const auto keys = problem.random<std::uint64_t>(n, 0, 0x1p63);
  // In halves, which a double holds exactly.
  const auto hashes = problem.output<std::uint32_t>(2 * n);
  problem.launch({divide_up(n, 256)}, {256}, keys, hashes, rounds, std::size_t(n));
  problem.expect(hashes, [=](int i) {
    std::uint64_t x = keys[i / 2];
    for (int round = 0; round < rounds; ++round) {
      x += 0x9e3779b97f4a7c15;
      x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
      x = (x ^ x >> 27) * 0x94d049bb133111eb;
      x ^= x >> 31;
    }
    return static_cast<std::uint32_t>(x >> i % 2 * 32);
  });
}

BENCHMARK(coulomb) {
  const int n = problem.size(1 << 20, 300), count = problem.size(256, 20);
  const auto atoms = problem.random<double>(4 * count, 0.1, 10);
  const auto potential = problem.output<double>(n);
  problem.launch({divide_up(n, 256)}, {256}, atoms, potential, 10.0 / n, 0.3, count, n);
  const auto reference = [=](int i) {
    double sum = 0;
    for (const double *atom = atoms.data(); atom != atoms.data() + atoms.size(); atom += 4) {
      const double r = std::hypot(i * (10.0 / n) - atom[0], atom[1], atom[2]);
      sum += atom[3] * std::exp(-0.3 * r) / r;
    }
    return sum;
  };
  problem.expect(potential, reference, 1e-13, 4096);
}

BENCHMARK(orbits) {
  const int n = problem.size(8192, 64), steps = 1000;
  const auto radii = problem.random<double>(n, 1, 2);
  const auto out = problem.output<double>(n);
  problem.launch({n / 64}, {64}, radii, out, steps);
  const auto reference = [=](int i) {
    double x = radii[i], y = 0.1, vx = 0.01, vy = 1 / std::sqrt(x);
    for (int step = 0; step < steps; ++step) {
      const double pull = 0.001 / std::pow(x * x + y * y, 1.5);
      vx -= pull * x;
      vy -= pull * y;
      x += 0.001 * vx;
      y += 0.001 * vy;
    }
    return x + y;
  };
  problem.expect(out, reference, 1e-10, 512);
}

BENCHMARK(fractions) {
  const int n = problem.size(1 << 22, 1000), terms = 200;
  const auto in = problem.random<float>(n, 60, 100);
  const auto out = problem.output<int>(n);
  problem.launch({divide_up(n, 256)}, {256}, in, out, terms, n);
  const auto reference = [=](int i) {
    float value = in[i];
    int wholes = 0;
    for (int term = 0; term < terms; ++term)
      wholes += int(value = in[i] + in[i] / value);
    return wholes;
  };
  problem.expect(out, reference, 0.02, 8192);
}

/// The keys are the whole numbers from 1 on.
BENCHMARK(tree_walk) {
  const int n = problem.size(1 << 21, 512), nodes = 1 << 14;
  const auto keys = problem.zeros<float>(nodes), lows = problem.random<float>(n, 1, nodes - 100);
  for (unsigned node = 1; node < nodes; ++node) {
    const unsigned row = std::bit_floor(node), gap = nodes / 2 / row;
    keys[node] = float((2 * (node - row) + 1) * gap);
  }
  const auto counts = problem.output<int>(n);
  problem.launch({n / 256}, {256}, keys, nodes, lows, 30.5F, counts);
  problem.expect(counts, [=](int i) { return std::ceil(lows[i] + 30.5F) - std::ceil(lows[i]); });
}

BENCHMARK(smooth) {
  const int n = problem.size(1 << 23, 512) - 100, rounds = problem.size(40, 5);
  const auto in = problem.random<float>(n, 0, 1), out = problem.output<float>(n);
  problem.launch({n / 256 + 1}, {256}, in, out, n, rounds);
  problem.expect(
      out,
      [=](int i) {
        const int last = std::min(i | 255, n - 1);
        double sum = 0, weight = std::ldexp(1, -rounds);
        for (int k = 0; k <= rounds; weight *= double(rounds - k) / (k + 1), ++k)
          sum += weight * in[std::min(i + k, last)];
        return sum;
      },
      1e-5);
}

BENCHMARK(byte_scores) {
  const int n = problem.size(1 << 21, 512), rows = problem.size(512, 9), most = 1 << 30;
  const auto inputs = problem.random<int>(4 * n, -most, most), best = problem.output<int>(n);
  const auto weights = problem.random<int>(4 * rows, -most, most);
  problem.launch({n / 256}, {256}, inputs, weights, rows, best);
  problem.expect(best, [=](int i) {
    int highest = 0;
    for (int row = 0; row < rows; ++row) {
      int score = 0;
      for (int k = 0; k < 16; ++k)
        score += std::int8_t(inputs[4 * i + k / 4] >> k % 4 * 8) *
                 std::int8_t(weights[4 * row + k / 4] >> k % 4 * 8);
      highest = std::max(highest, score);
    }
    return highest;
  });
}

BENCHMARK(traceback) {
  const int n = problem.size(1 << 22, 512);
  const auto first = problem.random<int>(n, 0, 100), turns = problem.output<int>(n);
  problem.launch({n / 256}, {256}, first, turns);
  // The way leads to the nearest of the best starts.
  problem.expect(turns, [=](int i) {
    const auto score = [&](int back) {
      return first[i / 256 * 256 + (i - back + 256) % 256] - back;
    };
    int best = 0;
    for (int back = 1; back <= 32; ++back)
      best = score(back) > score(best) ? back : best;
    return best;
  });
}

BENCHMARK(harmonic) {
  const int n = problem.size(1 << 21, 512), terms = problem.size(200, 20);
  const auto starts = problem.random<double>(n, 1, 2), sums = problem.output<double>(n);
  problem.launch({n / 256}, {256}, starts, sums, terms);
  problem.expect(
      sums,
      [=](int i) {
        double sum = 0;
        for (int term = 0; term < terms; ++term)
          sum += starts[i] / (starts[i] + term);
        return sum;
      },
      1e-12);
}

BENCHMARK(weights) {
  const int n = problem.size(1 << 21, 512), samples = problem.size(200, 20);
  const auto places = problem.random<float>(n, 1, 2), sums = problem.output<float>(n);
  problem.launch({n / 256}, {256}, places, sums, samples, 1.5F);
  problem.expect(
      sums,
      [=](int i) {
        double sum = 0;
        for (int sample = 0; sample < samples; ++sample)
          sum += std::pow(double{places[i]} + sample, -1.5);
        return sum;
      },
      1e-4);
}

BENCHMARK(trails) {
  const int n = problem.size(1 << 21, 512), steps = problem.size(200, 20);
  const auto seeds = problem.random<unsigned>(n, 0, UINT32_MAX);
  const auto ends = problem.output<int>(n);
  problem.launch({n / 256}, {256}, seeds, ends, steps);
  problem.expect(ends, [=](int i) {
    constexpr std::array moves{0, 0, -4096, 1, 4095, -8192, 0, 0, 0};
    unsigned state = seeds[i];
    int end = 0;
    for (int step = 0; step < steps; ++step) {
      state = state * 1664525 + 1013904223;
      end += moves[std::popcount(state >> 24)];
    }
    return end;
  });
}

BENCHMARK(predictor) {
  const int n = problem.size(1 << 15, 64), length = problem.size(8000, 200);
  const auto stream = problem.random<unsigned>(length, 0, UINT32_MAX);
  const auto hits = problem.output<int>(n);
  problem.launch({n / 64}, {64}, stream, hits, length);
  problem.expect(hits, [=](int i) {
    std::vector<unsigned> counters(20000);
    int right = 0;
    for (int at = 0; at < length; ++at) {
      const unsigned bit = stream[at] >> (16 + i % 16) & 1;
      unsigned &counter = counters[stream[at] % counters.size()];
      right += counter % 2 == bit;
      counter += bit;
    }
    return right;
  });
}

BENCHMARK(half_series) {
  const int n = problem.size(1 << 22, 512);
  const auto ratios = problem.random<float>(2 * n, -0.5, 0.5), sums = problem.output<float>(2 * n);
  problem.launch({n / 256}, {256}, ratios, sums, problem.size(2000, 30));
  problem.expect(sums, [=](int i) { return 1 / (1 - ratios[i]); }, 2e-3);
}
