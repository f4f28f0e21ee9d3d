// vkcc-accuracy: sweeps the kernels of kernels.cpp on a device. See docs/precision.md.
#include "sweep.hpp"

#include <vkcc/runtime.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace accuracy {
namespace {

struct Options {
  std::string module;
  unsigned long samples = 100'000, exact_samples = 10'000'000;
  std::vector<std::string> only;
  std::string type;
  bool verbose = false;

  bool selects(const Function<float> &function) const {
    return only.empty() || std::ranges::count(only, function.name) != 0 ||
           (function.bound == 0 && std::ranges::count(only, "exact") != 0);
  }
};

template <class T> constexpr std::string_view type_name = sizeof(T) == 4 ? "float" : "double";

class Survey {
public:
  explicit Survey(const Options &options)
      : options_(options), module_(vkcc::Module::load({options.module})) {}

  /// Prints a table, and returns whether everything is within its bound.
  bool run() {
    fmt::print("{}, {}\n{}\n", device_.info().name, device_.info().driver,
               kernel<float>("add").info(device_).mode);
    describe<float>(device_.info().fused_fma32 != 0);
    describe<double>(device_.info().fused_fma64 != 0);
    fmt::print("\n| Function | Bound | float | double |\n|---|---|---|---|\n");
    for (const Function<float> &function : functions<float>()) {
      if (!options_.selects(function))
        continue;
      const std::string single = measure(function);
      fmt::print("| {} | {} | {} | {} |\n", function.name, function.bound, single,
                 measure(function_named<double>(function.name)));
      std::fflush(stdout);
    }
    return passed_;
  }

private:
  template <class T> bool wanted() const {
    return options_.type.empty() || options_.type == type_name<T>;
  }

  template <class T> vkcc::Kernel kernel(std::string_view name) const {
    return module_.kernel(fmt::format("{}_{}", name, type_name<T>));
  }

  template <class T>
  std::vector<Results<T>> launch(std::string_view name,
                                 const std::vector<Arguments<T>> &arguments) const {
    const vkcc::Buffer<Arguments<T>> in(device_, arguments);
    const vkcc::Buffer<Results<T>> out(device_, in.size());
    kernel<T>(name)(device_, vkcc::threads(in.size()), in, out, unsigned(in.size()));
    return out.read();
  }

  /// Emulation must keep denormals, so it is not asked.
  template <class T> bool flushes(Metric metric = Metric::real) const {
    if (sizeof(T) == 8 && kernel<T>("multiply").info(device_).float64 == VKCC_POLICY_EMULATE)
      return false;
    if (metric == Metric::via_float)
      return flushes<float>();
    return launch<T>("multiply", {{std::numeric_limits<T>::min(), 0.5, 0, 0}})[0].first == 0;
  }

  template <class T> void describe(bool fused) const {
    if (wanted<T>())
      fmt::print("{}: the device's fma is {}, and denormals are {}\n", type_name<T>,
                 fused ? "fused" : "unfused or missing", flushes<T>() ? "flushed" : "kept");
  }

  template <class T> std::string measure(const Function<T> &function) {
    if (!wanted<T>())
      return "-";
    const Implementation<T> on_device{[&](const std::vector<Arguments<T>> &arguments) {
                                        return launch(function.name, arguments);
                                      },
                                      flushes<T>(function.metric)};
    const Outcome outcome =
        sweep(function, on_device, function.bound == 0 ? options_.exact_samples : options_.samples);
    passed_ &= outcome.failures == 0;
    if (outcome.failures != 0 || (options_.verbose && outcome.error != 0))
      fmt::print(stderr, "{}: {} past the bound; at worst, {}\n", type_name<T>, outcome.failures,
                 outcome.worst_case);
    return outcome.error == 0 ? "0" : fmt::format("{:.2f}", outcome.error);
  }

  const Options &options_;
  vkcc::Device device_;
  vkcc::Module module_;
  bool passed_ = true;
};

} // namespace
} // namespace accuracy

int main(int argc, char **argv) try {
  accuracy::Options options;
  CLI::App app("Prints the largest error, in ULP, of each math function on a device.");
  app.option_defaults()->always_capture_default();
  app.add_option("module", options.module, "kernels.cpp, compiled by vkcc")->required();
  app.add_option("--samples", options.samples, "Random arguments per approximate function");
  app.add_option("--exact-samples", options.exact_samples, "Random arguments per exact operation");
  app.add_option("--only", options.only, "Functions to measure; 'exact' is all with a bound of 0")
      ->delimiter(',');
  app.add_option("--type", options.type, "Measure one type")
      ->check(CLI::IsMember({"float", "double"}));
  app.add_flag("--verbose", options.verbose, "Show each function's worst case");
  CLI11_PARSE(app, argc, argv);
  for (const std::string &name : options.only)
    if (name != "exact")
      accuracy::function_named<float>(name);
  return accuracy::Survey(options).run() ? 0 : 1;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-accuracy: {}\n", error.what());
  return 1;
}
