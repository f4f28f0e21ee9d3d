// Checks and times the kernels in kernels/. docs/performance.md has the method and the results.
#include "runner.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>

namespace bench {
namespace {

namespace fs = std::filesystem;

std::map<std::string, void (*)(Problem &)> &benchmarks() {
  static std::map<std::string, void (*)(Problem &)> all;
  return all;
}

/// The kernels that are compared with themselves under an option. The others are compared with CUDA.
const std::map<std::string, std::string> mode_comparisons = {{"triad_double", "--float64=narrow"},
                                                             {"matmul_size_t", "--int64=emulate"}};

struct Settings {
  std::vector<std::string> names;
  fs::path modules = fs::read_symlink("/proc/self/exe").parent_path() / "modules";
  bool small = false, check_only = false;
};

void check_results(const Problem &problem, Runner &runner, const std::string &module) {
  for (const Expectation &expected : problem.expectations) {
    const Bytes bytes = runner.read(expected.buffer);
    // An odd step visits every column of a matrix.
    const std::size_t step = expected.count / std::min(expected.samples, expected.count) | 1;
    for (std::size_t i = 0; i < expected.count; i += step) {
      const double actual = expected.element(bytes, i),
                   wanted = expected.reference(static_cast<int>(i));
      if (!(std::abs(actual - wanted) <= expected.tolerance * std::max(1.0, std::abs(wanted))))
        throw std::runtime_error(
            fmt::format("{}: element {} is {}, not {}", module, i, actual, wanted));
    }
  }
}

std::unique_ptr<Runner> checked_runner(const Settings &settings, const Problem &problem,
                                       const std::string &kernel, const std::string &suffix) {
  const std::string module = settings.modules / (kernel + suffix);
  auto runner = (suffix == ".fatbin" ? cuda_runner : vulkan_runner)(problem, module, kernel);
  runner->launch(1);
  check_results(problem, *runner, module);
  return runner;
}

/// The median of 15 launches, once the device has had time to raise its clocks.
double milliseconds(const Settings &settings, const Problem &problem, const std::string &kernel,
                    const std::string &suffix) {
  const auto runner = checked_runner(settings, problem, kernel, suffix);
  std::vector<double> seconds = runner->launch(15);
  for (double busy = 0; busy < 0.3; seconds = runner->launch(15))
    busy += std::accumulate(seconds.begin(), seconds.end(), 0.0);
  std::ranges::sort(seconds);
  return 1000 * seconds[seconds.size() / 2];
}

/// Runs each of vkcc's modules once, at a size that a CPU driver finishes at once.
void check_all(const Settings &settings) {
  for (const auto &[name, describe] : benchmarks()) {
    Problem problem(/*small=*/true);
    describe(problem);
    checked_runner(settings, problem, name, ".spv");
    if (mode_comparisons.contains(name))
      checked_runner(settings, problem, name, ".mode.spv");
    fmt::print("{}: right\n", name);
  }
}

void time_all(const Settings &settings) {
  const std::string cuda = cuda_device_name();
  fmt::print("Vulkan: {}\nCUDA: {}\n\n", vulkan_device_name(), cuda.empty() ? "none" : cuda);
  fmt::print("{:<14}{:>10}{:>10}{:>8}\n", "kernel", "vkcc ms", "nvcc ms", "speed");
  std::string modes;
  double logarithms = 0;
  int compared = 0;
  for (const auto &[name, describe] : benchmarks()) {
    Problem problem(settings.small);
    describe(problem);
    const double ours = milliseconds(settings, problem, name, ".spv");
    if (mode_comparisons.contains(name)) {
      const double other = milliseconds(settings, problem, name, ".mode.spv");
      modes += fmt::format("{:<14}{:>10.4f}{:>10.4f}{:>8.2f}  {}\n", name, other, ours,
                           ours / other, mode_comparisons.at(name));
    } else if (cuda.empty()) {
      fmt::print("{:<14}{:>10.4f}\n", name, ours);
    } else {
      const double theirs = milliseconds(settings, problem, name, ".fatbin");
      fmt::print("{:<14}{:>10.4f}{:>10.4f}{:>8.2f}\n", name, ours, theirs, theirs / ours);
      logarithms += std::log(theirs / ours);
      ++compared;
    }
  }
  if (compared != 0)
    fmt::print("{:<34}{:>8.2f}\n", "geometric mean", std::exp(logarithms / compared));
  if (!modes.empty())
    fmt::print("\n{:<14}{:>10}{:>10}{:>8}\n{}", "kernel", "mode ms", "native ms", "speed", modes);
}

} // namespace

bool add_benchmark(const char *name, void (*describe)(Problem &)) {
  return benchmarks().emplace(name, describe).second;
}

} // namespace bench

int main(int argc, char **argv) try {
  bench::Settings settings;
  CLI::App app("Checks and times kernels from vkcc, and from nvcc where there is a CUDA device.");
  app.add_option("kernel", settings.names, "Run only these")
      ->check(CLI::IsMember(bench::benchmarks()));
  app.add_option("--modules", settings.modules, "The directory of compiled kernels");
  app.add_flag("--small", settings.small, "Use sizes that a CPU driver finishes at once");
  app.add_flag("--check", settings.check_only, "Only check vkcc's results, at the small sizes");
  CLI11_PARSE(app, argc, argv);
  std::erase_if(bench::benchmarks(), [&](const auto &entry) {
    return !settings.names.empty() && std::ranges::count(settings.names, entry.first) == 0;
  });
  (settings.check_only ? bench::check_all : bench::time_all)(settings);
  return 0;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-benchmark: {}\n", error.what());
  return 1;
}
