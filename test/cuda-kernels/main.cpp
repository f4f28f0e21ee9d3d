// Runs the CUDA files in kernels/ as vkcc compiles them, and compares the results with nvcc's: live
// where there is a CUDA device, and otherwise as nvcc/ records them.
#include "../support/runner.hpp"
#include "launches.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unistd.h>

#include <fstream>
#include <set>

namespace {

namespace fs = std::filesystem;
using launches::Launch;
/// By "<launch> <buffer>", or "<launch> printf". A buffer that stays as it was is left out.
using Results = std::map<std::string, std::string>;

/// What `body` prints, in the order of the text, on one line.
template <class Body> std::string printed_by(Body body) {
  const std::unique_ptr<FILE, int (*)(FILE *)> file(std::tmpfile(), std::fclose);
  std::fflush(stdout);
  const std::shared_ptr<void> restore(nullptr, [original = dup(STDOUT_FILENO)](void *) {
    dup2(original, STDOUT_FILENO);
    close(original);
  });
  dup2(fileno(file.get()), STDOUT_FILENO);
  body();
  std::fflush(stdout);
  std::multiset<std::string> lines;
  std::ifstream in(fmt::format("/proc/self/fd/{}", fileno(file.get())));
  for (std::string line; std::getline(in, line);)
    lines.insert(line);
  return lines.empty() ? "" : fmt::format(" {}", fmt::join(lines, "|"));
}

Results run(const std::vector<Launch> &all, const fs::path &module) {
  Results results;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Launch &launch = all[i];
    const auto runner = (module.extension() == ".cubin"
                             ? bench::cuda_runner
                             : bench::vulkan_runner)(launch.problem, module, launch.kernel);
    if (const std::string text = printed_by([&] { runner->launch(launch.times); }); !text.empty())
      results[fmt::format("{} printf", i)] = text;
    for (int buffer = 0; buffer < std::ssize(launch.types); ++buffer)
      if (const bench::Bytes bytes = runner->read(buffer); bytes != launch.problem.buffers[buffer])
        results[fmt::format("{} {}", i, buffer)] = launches::show(launch.types[buffer], bytes);
  }
  return results;
}

Results load(const fs::path &path) {
  Results results;
  std::ifstream file(path);
  for (std::string key; std::getline(file, key, ':');)
    std::getline(file, results[key]);
  return results;
}

bool near(const std::string &a, const std::string &b, double tolerance) {
  const double x = std::strtod(a.c_str(), nullptr), y = std::strtod(b.c_str(), nullptr);
  return (std::isnan(x) && std::isnan(y)) ||
         (std::isfinite(y) && std::abs(x - y) <= tolerance * std::max(1.0, std::abs(y)));
}

/// Prints the first differences of each buffer, and returns whether there are none.
bool agree(const std::vector<Launch> &all, Results ours, Results theirs) {
  bool same = true;
  for (const auto &entry : ours)
    theirs[entry.first];
  for (const auto &[key, expected] : theirs) {
    const Launch &launch = all.at(std::stoi(key));
    const bool real = !key.ends_with("printf") &&
                      launch.types.at(std::stoi(key.substr(key.find(' ')))).find('f') != key.npos;
    std::istringstream left(ours[key]), right(expected);
    for (int index = 0, shown = 0; shown < 4 && (left || right); ++index) {
      std::string a = "nothing", b = "nothing";
      left >> a;
      right >> b;
      if (a == b || (real && a != "nothing" && b != "nothing" && near(a, b, launch.tolerance)))
        continue;
      fmt::print("  {} ({}), element {}: vkcc {}, nvcc {}\n", launch.kernel, key, index, a, b);
      same = false;
      ++shown;
    }
  }
  return same;
}

} // namespace

int main(int argc, char **argv) try {
  std::vector<std::string> names;
  fs::path sources = VKCC_SOURCES,
           modules = fs::read_symlink("/proc/self/exe").parent_path() / "modules";
  std::string suffix = ".spv";
  bool record = false;
  CLI::App app("Compares CUDA kernels from vkcc with nvcc's results.");
  app.add_option("file", names, "Run only these files, named without .cu");
  app.add_option("--sources", sources, "The directory that holds kernels/ and nvcc/");
  app.add_option("--suffix", suffix, "Of vkcc's modules");
  app.add_flag("--record", record, "Write nvcc's results to nvcc/; needs a CUDA device");
  CLI11_PARSE(app, argc, argv);
  const bool live = !bench::cuda_device_name().empty();
  if (record && !live)
    throw std::runtime_error("--record needs a CUDA device");

  std::size_t passed = 0, skipped = 0, failed = 0;
  for (const fs::path &source :
       std::set<fs::path>(fs::directory_iterator(sources / "kernels"), {})) {
    const std::string name = source.stem();
    if (!names.empty() && std::ranges::count(names, name) == 0)
      continue;
    const std::vector<Launch> all = launches::read(source);
    if (suffix != ".spv" && name == "wide_atomics") {
      fmt::print("skipped {}: 64-bit atomics cannot be emulated\n", name);
      skipped += all.size();
      continue;
    }
    if (!VKCC_HAS_CCCL && name == "cub") {
      fmt::print("skipped {}: vkcc was built without CCCL\n", name);
      skipped += all.size();
      continue;
    }
    const fs::path recording = sources / "nvcc" / (name + ".txt");
    const Results theirs = live ? run(all, modules / (name + ".cubin")) : load(recording);
    if (record) {
      std::ofstream file(recording);
      for (const auto &[key, values] : theirs)
        file << key << ':' << values << '\n';
    }
    const bool right = agree(all, run(all, modules / (name + suffix)), theirs) && !theirs.empty();
    fmt::print("{} {}\n", right ? "ok     " : "FAILED ", name);
    (right ? passed : failed) += all.size();
  }
  fmt::print("{} launches agree, {} are skipped, and {} are in files that failed\n", passed,
             skipped, failed);
  return failed == 0 && passed != 0 ? 0 : 1;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-cuda-kernels: {}\n", error.what());
  return 1;
}
