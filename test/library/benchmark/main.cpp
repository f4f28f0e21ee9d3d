// docs/performance.md has the method and the results.
#include "../../support/runner.hpp"
#include "cub.hpp"

#include <vkcc/algorithms.hpp>

#include <fmt/format.h>

#include <filesystem>
#include <numeric>
#include <random>

namespace {

/// `prepare` is not timed.
double milliseconds(
    const vkcc::Device &device, const std::function<void()> &work,
    const std::function<void()> &prepare = [] {}) {
  return 1000 * bench::median_seconds([&](int count) {
           std::vector<std::pair<vkcc::Event, vkcc::Event>> events;
           for (int i = 0; i < count; ++i) {
             prepare();
             const vkcc::Event start = device.event();
             work();
             events.emplace_back(start, device.event());
           }
           std::vector<double> seconds(count);
           for (int i = 0; i < count; ++i)
             seconds[i] = events[i].second.seconds_since(events[i].first);
           return seconds;
         });
}

void report(const char *name, double ours, [[maybe_unused]] Task task,
            [[maybe_unused]] const std::vector<unsigned> &input, bool right) {
  if (!right)
    throw std::runtime_error(fmt::format("the result of {} is wrong", name));
  double theirs = NAN;
#ifdef VKCC_BENCHMARK_CUDA
  if (!bench::cuda_device_name().empty()) {
    std::vector<double> seconds = time_cub(task, input, 301);
    std::ranges::sort(seconds);
    theirs = 1000 * seconds[150];
  }
#endif
  fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} |\n", name, ours, theirs, theirs / ours);
}

void time_algorithms(const vkcc::Device &device, const vkcc::Module &module, unsigned n) {
  std::vector<unsigned> input(n), sums(n);
  std::ranges::generate(input, std::mt19937(n));
  std::inclusive_scan(input.begin(), input.end(), sums.begin());
  const vkcc::Buffer<unsigned> in(device, input), out(device, n), values(device, n);
  fmt::print("| Algorithm | vkcc, ms | CUB, ms | Speed |\n|---|---|---|---|\n");

  vkcc::Reduce<unsigned> reduce(device, module, "reduce");
  double time = milliseconds(device, [&] { reduce(in, out, 0); });
  report("reduce", time, Task::reduce, input, out.view(0, 1).read()[0] == sums.back());

  vkcc::Scan<unsigned> scan(device, module, "scan");
  time = milliseconds(device, [&] { scan.inclusive(in, out); });
  report("scan", time, Task::scan, input, out.read() == sums);

  const auto shuffle = [&] {
    out.copy_from(in);
    values.copy_from(in);
  };
  vkcc::Sort<unsigned> sort(device, module, "sort");
  time = milliseconds(device, [&] { sort(out); }, shuffle);
  const std::vector<unsigned> sorted = out.read();
  report("sort", time, Task::sort, input,
         std::ranges::is_sorted(sorted) &&
             std::reduce(sorted.begin(), sorted.end()) == sums.back());

  vkcc::Sort<unsigned, unsigned> sort_pairs(device, module, "sort_pairs");
  time = milliseconds(device, [&] { sort_pairs(out, values); }, shuffle);
  report("sort pairs", time, Task::sort_pairs, input, values.read() == sorted);
}

void time_triads(const vkcc::Device &device, const vkcc::Module &module, unsigned n) {
  const vkcc::Buffer<float> a(device, n), b(device, n), c(device, n);
  b.fill(1);
  c.fill(2);
  fmt::print("\n| Triad | ms |\n|---|---|\n");
  for (const char *name : {"plain", "mapped", "Functor"}) {
    const vkcc::Kernel kernel = module.kernel(name);
    a.fill(0);
    const double time =
        milliseconds(device, [&] { kernel(device, vkcc::threads(n), a, b, c, 3, n); });
    if (std::ranges::count(a.read(), 7.0F) != n)
      throw std::runtime_error(fmt::format("the result of {} is wrong", name));
    fmt::print("| {} | {:.4f} |\n", name, time);
  }
}

} // namespace

int main() try {
  const vkcc::Device device;
  const vkcc::Module module = vkcc::Module::load(
      {std::filesystem::read_symlink("/proc/self/exe").parent_path() / "library.spv"});
  const unsigned n = device.info().kind == VKCC_DEVICE_CPU ? 1 << 16 : 1 << 26;
  fmt::print("{}, {} elements\n\n", device.info().name, n);
  time_algorithms(device, module, n);
  time_triads(device, module, n);
  return 0;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-library-benchmark: {}\n", error.what());
  return 1;
}
