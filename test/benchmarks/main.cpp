// Checks and times the kernels in kernels/. docs/performance.md has the method and the results.
#include "../support/runner.hpp"
#include "benchmark.hpp"
#include "chart.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>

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
  std::vector<std::string> also;
  std::string chart;
  bool small = false, check_only = false;
};

/// One kernel's problem, for all its modules.
class Contest {
public:
  Contest(const Settings &settings, const std::string &kernel, bool small)
      : settings_(settings), kernel_(kernel), problem_(small) {
    benchmarks().at(kernel)(problem_);
  }

  double bytes() const { return problem_.moved_bytes; }

  /// Runs the module once, and checks its results.
  std::unique_ptr<Runner> check(const std::string &suffix) const {
    const std::string module = settings_.modules / (kernel_ + suffix);
    auto runner =
        (suffix.ends_with(".cubin") ? cuda_runner : vulkan_runner)(problem_, module, kernel_);
    runner->launch(1);
    for (const Expectation &expected : problem_.expectations) {
      const Bytes bytes = runner->read(expected.buffer);
      for (const auto &[index, wanted] : expected.values) {
        const double actual = expected.element(bytes, index);
        if (!(std::abs(actual - wanted) <= expected.tolerance * std::max(1.0, std::abs(wanted))))
          throw std::runtime_error(
              fmt::format("{}: element {} is {}, not {}", module, index, actual, wanted));
      }
    }
    return runner;
  }

  double milliseconds(const std::string &suffix) const {
    const auto runner = check(suffix);
    return 1000 * median_seconds([&](int count) { return runner->launch(count); });
  }

private:
  const Settings &settings_;
  std::string kernel_;
  Problem problem_;
};

/// Runs each of vkcc's modules once, at a size that a CPU driver finishes at once.
void check_all(const Settings &settings) {
  for (const std::string &name : settings.names) {
    const Contest contest(settings, name, /*small=*/true);
    contest.check(".spv");
    contest.check(".fast.spv");
    if (mode_comparisons.contains(name))
      contest.check(".mode.spv");
    fmt::print("{}: right\n", name);
  }
}

void time_modes(const Settings &settings) {
  for (const auto &[name, option] : mode_comparisons)
    if (std::ranges::count(settings.names, name) != 0) {
      const Contest contest(settings, name, settings.small);
      const double native = contest.milliseconds(".spv"), other = contest.milliseconds(".mode.spv");
      fmt::print("{} with {}: {:.3f} ms, native {:.3f} ms, speed {:.2f}\n", name, option, other,
                 native, native / other);
    }
}

void time_all(const Settings &settings) {
  const std::string cuda = cuda_device_name();
  fmt::print("Vulkan: {}\nCUDA: {}\n", vulkan_device_name(), cuda.empty() ? "none" : cuda);
  const auto theirs = [&](const Contest &contest, const char *suffix) {
    return cuda.empty() ? NAN : contest.milliseconds(suffix);
  };
  const Contest copy(settings, "copy", settings.small);
  const double bandwidth =
      copy.bytes() / std::fmin(copy.milliseconds(".spv"), theirs(copy, ".cubin"));
  fmt::print("A copy moves {:.0f} GB/s.\n\n", bandwidth / 1e6);
  fmt::print(
      "| Kernel | vkcc, ms | nvcc, ms | Speed | Fast math: vkcc | nvcc | Speed | Bandwidth |\n"
      "|---|---|---|---|---|---|---|---|\n");

  std::vector<Bars> rows;
  for (const std::string &name : settings.names) {
    if (name == "copy" || mode_comparisons.contains(name))
      continue;
    const Contest contest(settings, name, settings.small);
    const double exact[] = {contest.milliseconds(".spv"), theirs(contest, ".cubin")};
    const double fast[] = {contest.milliseconds(".fast.spv"), theirs(contest, ".fast.cubin")};
    rows.push_back({name, exact[1] / exact[0], fast[1] / fast[0]});
    const double share = 100 * contest.bytes() / exact[0] / bandwidth;
    fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} | {:.3f} | {:.3f} | {:.2f} | {} |", name, exact[0],
               exact[1], rows.back().exact, fast[0], fast[1], rows.back().fast,
               share == 0 ? "" : fmt::format("{:.0f}%", share));
    for (const std::string &suffix : settings.also)
      if (fs::exists(settings.modules / (name + suffix)))
        fmt::print(" {} {:.2f}", suffix, exact[1] / contest.milliseconds(suffix));
    fmt::print("\n");
  }
  Bars mean{"geometric mean", 1, 1};
  for (const Bars &row : rows) {
    mean.exact *= std::pow(row.exact, 1.0 / rows.size());
    mean.fast *= std::pow(row.fast, 1.0 / rows.size());
  }
  fmt::print("| {} | | | **{:.2f}** | | | **{:.2f}** | |\n\n", mean.label, mean.exact, mean.fast);
  rows.push_back(mean);
  if (!settings.chart.empty() && !(std::ofstream(settings.chart)
                                   << chart("Speed against nvcc on " + cuda, rows) << std::flush))
    throw std::runtime_error("cannot write " + settings.chart);
  time_modes(settings);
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
  app.add_option("--also", settings.also, "Also time the modules <kernel><SUFFIX> that exist")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--chart", settings.chart, "Draw the speeds in this SVG file");
  app.add_flag("--small", settings.small, "Use sizes that a CPU driver finishes at once");
  app.add_flag("--check", settings.check_only, "Only check vkcc's results, at the small sizes");
  CLI11_PARSE(app, argc, argv);
  if (settings.names.empty())
    for (const auto &entry : bench::benchmarks())
      settings.names.push_back(entry.first);
  (settings.check_only ? bench::check_all : bench::time_all)(settings);
  return 0;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-benchmark: {}\n", error.what());
  return 1;
}
