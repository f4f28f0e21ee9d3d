// Measures vkcc's time and memory: against nvcc's, and as the branches in a kernel grow.
#include "../support/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

namespace {

struct Shape {
  const char *name;
  const char *before, *branch, *after; ///< `{0}` in `branch` is its number
};

constexpr Shape shapes[] = {
    {"ifs in a row", "", "if (in[{0}] > x) {{ x = x * 3 + {0}; out[{0}] = x; }}", ""},
    {"early returns", "", "x = x * 3 + in[{0}]; if (x < {0}) {{ out[{0}] = x; return; }}", ""},
    {"exits from a loop", "for (unsigned i = 0; i < in[0]; ++i) {",
     "x = x * 3 + in[i + {0}]; if (x < {0}) {{ out[{0}] = x; {1}; }}", "}"},
    {"switch cases", "switch (x) {", "case {0}: x = x * in[{0}] + {0}; out[x % {0}] = 1; break;",
     "}"},
};

process::Result run(const std::vector<std::string> &command) {
  const process::Result result = process::run(command);
  if (!result.succeeded())
    throw std::runtime_error(result.output);
  return result;
}

process::Result compile(const char *compiler, const Shape &shape, int branches) {
  const std::string source = "branches.cpp", module = "branches.spv";
  {
    std::ofstream file(source);
    file << "#include <vkcc/kernel.hpp>\n"
            "VKCC_KERNEL void branches(const unsigned *in, unsigned *out) {\n"
            "unsigned x = in[vkcc::global_id(0)];\n"
         << shape.before << '\n';
    for (int i = 1; i <= branches; ++i)
      file << fmt::format(fmt::runtime(shape.branch), i, i % 2 != 0 ? "break" : "continue") << '\n';
    file << shape.after << "\nout[0] = x;\n}\n";
  }
  const process::Result result = run({compiler, source, "-o", module});
  std::filesystem::remove(source);
  std::filesystem::remove(module);
  return result;
}

process::Result median(std::vector<process::Result> results) {
  std::ranges::sort(results, {}, &process::Result::cpu_seconds);
  return results[results.size() / 2];
}

/// The two take turns, so that they meet the same noise.
std::pair<process::Result, process::Result> race(const std::vector<std::string> &first,
                                                 const std::vector<std::string> &second, int runs) {
  std::vector<process::Result> firsts, seconds;
  for (int i = 0; i < runs; ++i) {
    firsts.push_back(run(first));
    seconds.push_back(run(second));
  }
  return {median(firsts), median(seconds)};
}

void time_header(const char *compiler) {
  const std::string source = "empty.cpp";
  std::ofstream(source) << "__attribute__((annotate(\"vkcc.kernel\"))) void empty() {}\n";
  const auto [without, with] =
      race({compiler, source, "-o/dev/null"},
           {compiler, source, "-o/dev/null", "-includevkcc/kernel.hpp"}, 31);
  std::filesystem::remove(source);
  fmt::print("<vkcc/kernel.hpp> adds {:.1f} ms to {:.1f} ms\n\n",
             1000 * (with.cpu_seconds - without.cpu_seconds), 1000 * without.cpu_seconds);
}

/// `goal` is nvcc's option for what to make.
void time_against_nvcc(const std::string &compiler, const char *goal) {
  fmt::print("{:<20}{:>8}{:>9}{:>7}{:>10}\n", goal, "vkcc, s", "nvcc, s", "ratio", "peak MiB");
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(VKCC_KERNELS),
                                              {});
  double ours = 0, theirs = 0, our_wait = 0, their_wait = 0;
  for (const std::filesystem::path &file : files) {
    const auto [vkcc, nvcc] = race({compiler, "-c", file, "-o", "compiled"},
                                   {VKCC_NVCC, goal, file, "-o", "compiled"}, 5);
    fmt::print("{:<20}{:>8.3f}{:>9.3f}{:>7.2f}{:>10}\n", file.stem().string(), vkcc.cpu_seconds,
               nvcc.cpu_seconds, vkcc.cpu_seconds / nvcc.cpu_seconds, vkcc.peak_kib / 1024);
    ours += vkcc.cpu_seconds;
    theirs += nvcc.cpu_seconds;
    our_wait += vkcc.seconds;
    their_wait += nvcc.seconds;
  }
  std::filesystem::remove("compiled");
  fmt::print("{:<20}{:>8.3f}{:>9.3f}{:>7.2f}\n", "all", ours, theirs, ours / theirs);
  fmt::print("{:<20}{:>8.3f}{:>9.3f}{:>7.2f}\n\n", "all, by the clock", our_wait, their_wait,
             our_wait / their_wait);
}

} // namespace

int main(int argc, char **argv) try {
  const char *compiler = argc > 1 ? argv[1] : VKCC_COMPILER;
  time_header(compiler);
  if (std::filesystem::exists(VKCC_NVCC)) {
    time_against_nvcc(compiler, "-ptx");
    time_against_nvcc(std::string(compiler) + "-nvcc", "-c");
  }
  fmt::print("{:<20}{:>8}{:>9}{:>7}{:>10}\n", "branches", "200, s", "2000, s", "ratio", "peak MiB");
  for (const Shape &shape : shapes) {
    // The sizes take turns, so that they meet the same noise.
    std::vector<process::Result> small(9), large(9);
    for (std::size_t i = 0; i < small.size(); ++i) {
      small[i] = compile(compiler, shape, 200);
      large[i] = compile(compiler, shape, 2000);
    }
    const process::Result few = median(small), many = median(large);
    fmt::print("{:<20}{:>8.2f}{:>9.2f}{:>7.1f}{:>10}\n", shape.name, few.cpu_seconds,
               many.cpu_seconds, many.cpu_seconds / few.cpu_seconds, many.peak_kib / 1024);
  }
  return 0;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-compile-time: {}\n", error.what());
  return 1;
}
