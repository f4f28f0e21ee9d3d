// Compiles the execution tests' kernels, or takes them ready-made, and runs the tests.
#include "harness.hpp"

#include "../support/process.hpp"
#include "execute.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <map>

#include <unistd.h>

namespace execute {
namespace {

namespace fs = std::filesystem;

struct Case {
  std::string name;
  void (*body)();
};

struct File {
  fs::path source;
  std::string options;
  std::string baseline_obstacle;
  std::string needed_feature;
  std::vector<Case> cases;
};

/// By names like "memory/bytes".
std::map<std::string, File> &files() {
  static std::map<std::string, File> all;
  return all;
}

File &file_at(const fs::path &source) {
  File &file = files()[source.parent_path().filename() / source.stem()];
  file.source = source;
  return file;
}

const std::map<std::string, std::string> variant_options = {
    {"O0", "-O0"}, {"O2", "-O2"}, {"baseline", "--profile=baseline --float64=emulate"}};

struct Settings {
  std::vector<std::string> filters;
  std::vector<std::string> variants = {"O2", "O0", "baseline"};
  fs::path modules = fs::read_symlink("/proc/self/exe").parent_path() / "modules";
  std::string compiler;
  std::string validator;
  bool compile_only = false;
  bool self_test = false;
};

void keep_matching(const std::vector<std::string> &filters) {
  for (auto &[name, file] : files()) {
    std::erase_if(file.cases, [&, prefix = name + ":"](const Case &test) {
      return std::ranges::none_of(filters, [&](const std::string &filter) {
        return (prefix + test.name).find(filter) != std::string::npos;
      });
    });
  }
  std::erase_if(files(), [](const auto &entry) { return entry.second.cases.empty(); });
}

process::Result compile(const Settings &settings, const File &file, const std::string &variant,
                        const fs::path &module) {
  fs::create_directories(module.parent_path());
  fs::remove(module);
  std::vector<std::string> command = {settings.compiler, "--verify-each", file.source, "-o",
                                      module};
  process::append_words(command, variant_options.at(variant) + " " + file.options);
  process::Result result = process::run(command);
  result.output.insert(0, fmt::format("{}\n", fmt::join(command, " ")));
  return result;
}

constexpr int lacks_feature = 77;

int run_cases(const File &file, const std::vector<std::string> &variants) {
  Target target;
  if (!file.needed_feature.empty() && !target.device.has(file.needed_feature)) {
    fmt::print("the device lacks {}", file.needed_feature);
    return lacks_feature;
  }
  const auto module = vkcc::Module::load(variants);
  int failures = 0;
  for (const Case &test : file.cases) {
    fmt::print("  {}: ", test.name);
    try {
      run_test(target, module, test.body);
      fmt::print("ok\n");
    } catch (const std::runtime_error &error) {
      fmt::print("{}\n", error.what());
      ++failures;
    }
  }
  return failures == 0 ? 0 : 1;
}

process::Result process_file(const Settings &settings, const File &file, const std::string &variant,
                             const fs::path &module, bool skipped) {
  process::Result result;
  if (!settings.compiler.empty()) {
    result = compile(settings, file, variant, module);
    if (skipped)
      return {result.status == 1 ? 0 : 1, result.output + "vkcc should have refused this file\n"};
  }
  if (skipped)
    return result;
  if (result.succeeded() && !settings.validator.empty())
    result = process::run({settings.validator, "--target-env",
                           variant == "baseline" ? "vulkan1.1" : "vulkan1.2", module});
  if (result.succeeded() && !settings.compile_only)
    result = process::isolate([&] { return run_cases(file, {module}); });
  return result;
}

int run_all(const Settings &settings) {
  std::size_t passed = 0, skipped = 0;
  std::vector<std::string> failed;
  for (const std::string &variant : settings.variants) {
    for (const auto &[name, file] : files()) {
      const std::string title = variant + "/" + name;
      const bool skip = variant == "baseline" && !file.baseline_obstacle.empty();
      const process::Result result =
          process_file(settings, file, variant, settings.modules / (title + ".spv"), skip);
      if (result.status == lacks_feature || (skip && result.succeeded())) {
        fmt::print("skipped {}: {}\n", title, skip ? file.baseline_obstacle : result.output);
        skipped += file.cases.size();
      } else if (!result.succeeded()) {
        fmt::print("FAILED  {}\n{}", title, result.output);
        failed.push_back(title);
      } else {
        fmt::print("ok      {} ({:.1f} s)\n", title, result.cpu_seconds);
        passed += file.cases.size();
      }
    }
  }
  fmt::print("{} tests {}, {} skipped; {} files failed\n", passed,
             settings.compile_only ? "compiled" : "passed", skipped, failed.size());
  for (const std::string &title : failed)
    fmt::print("  {}\n", title);
  return failed.empty() && passed + skipped != 0 ? 0 : 1;
}

/// The files in turns of one from each directory, so that a run which is cut short has seen all
/// kinds. Each turn starts with what differs most between vendors.
std::vector<std::string> mixed_files() {
  std::multimap<std::pair<int, bool>, std::string> ordered;
  std::map<fs::path, int> seen;
  for (const auto &[name, file] : files()) {
    const bool parallel = name.starts_with("parallel/");
    ordered.emplace(std::pair(parallel ? 0 : seen[fs::path(name).parent_path()]++, !parallel),
                    name);
  }
  std::vector<std::string> names;
  for (const auto &[turn, name] : ordered)
    names.push_back(name);
  return names;
}

/// Says why not.
bool can_run(const std::vector<std::string> &variants) {
  const vkcc::Device device;
  const auto module = vkcc::Module::load(variants);
  try {
    for (std::size_t i = 0; i < vkcc_module_get_kernel_count(module.handle()); ++i)
      module.kernel(vkcc_module_get_kernel_name(module.handle(), i)).info(device);
  } catch (const vkcc::Error &error) {
    fmt::print("{}", error.what());
    return false;
  }
  return true;
}

/// Lets the runtime choose the variant, and stops starting files after a minute.
int self_test(const Settings &settings) {
  constexpr std::chrono::seconds limit(60);
  const auto start = std::chrono::steady_clock::now();
  std::size_t passed = 0, skipped = 0, failed = 0, left = 0;
  for (const std::string &name : mixed_files()) {
    const File &file = files().at(name);
    if (std::chrono::steady_clock::now() - start > limit) {
      left += file.cases.size();
      continue;
    }
    std::vector<std::string> variants = {settings.modules / "O2" / (name + ".spv")};
    if (file.baseline_obstacle.empty())
      variants.push_back(settings.modules / "baseline" / (name + ".spv"));
    const process::Result result = process::isolate([&] {
      alarm(limit.count());
      return file.baseline_obstacle.empty() || can_run(variants) ? run_cases(file, variants)
                                                                 : lacks_feature;
    });
    const bool lacking = result.status == lacks_feature;
    (result.succeeded() ? passed : lacking ? skipped : failed) += file.cases.size();
    if (!result.succeeded())
      fmt::print("{} {}{}{}\n", lacking ? "skipped" : "FAILED ", name, lacking ? ": " : "\n",
                 result.output);
  }
  fmt::print("{} tests passed, {} skipped, {} in files that failed, {} not reached in {} s\n",
             passed, skipped, failed, left, limit.count());
  return failed == 0 && passed != 0 ? 0 : 1;
}

} // namespace

bool add_test(const char *file, const char *name, void (*body)()) {
  file_at(file).cases.push_back({name, body});
  return true;
}

bool set_options(const char *file, const char *options) {
  file_at(file).options = options;
  return true;
}

bool set_baseline_obstacle(const char *file, const char *reason) {
  file_at(file).baseline_obstacle = reason;
  return true;
}

bool set_needed_feature(const char *file, const char *feature) {
  file_at(file).needed_feature = feature;
  return true;
}

} // namespace execute

int main(int argc, char **argv) {
  execute::Settings settings;
  CLI::App app("Runs kernels on a Vulkan device and on the host, and compares the results.");
  app.add_option("filter", settings.filters, "Run the tests whose DIRECTORY/FILE:NAME holds this");
  app.add_option("--variant", settings.variants, "The ways of compiling; all by default")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(execute::variant_options));
  app.add_option("--modules", settings.modules, "The directory of compiled kernels");
  auto *compiler = app.add_option("--compiler", settings.compiler, "Compile first, with this vkcc");
  app.add_option("--validator", settings.validator, "Check the modules with this spirv-val");
  app.add_flag("--compile-only", settings.compile_only, "Run nothing")->needs(compiler);
  app.add_flag("--self-test", settings.self_test, "Do what vkcc-run --self-test does")
      ->excludes(compiler);
  CLI11_PARSE(app, argc, argv);
  if (!settings.filters.empty())
    execute::keep_matching(settings.filters);
  return settings.self_test ? execute::self_test(settings) : execute::run_all(settings);
}
