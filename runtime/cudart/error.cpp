#include "cudart/error.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

namespace vkcc::cudart {
namespace {

thread_local cudaError_t last = cudaSuccess;

struct Described {
  cudaError_t code;
  const char *name, *text;
};

Described describe(cudaError_t code) {
  static constexpr Described all[] = {
#define VKCC_CUDA_ERROR(name, code, text) {name, #name, text},
#include <vkcc/cuda/detail/errors.def>
  };
  const auto *found = std::ranges::find(all, code, &Described::code);
  return found != std::end(all)
             ? *found
             : Described{code, "unrecognized error code", "unrecognized error code"};
}

struct Complaints {
  std::mutex mutex;
  std::set<std::string> lines;
};

} // namespace

void complain(const std::string &line) {
  constexpr std::size_t most_lines = 100;
  auto &written = the<Complaints>();
  const std::scoped_lock lock(written.mutex);
  if (written.lines.size() < most_lines && written.lines.insert(line).second)
    std::fprintf(stderr, "vkcc: error: %s\n", line.c_str());
}

cudaError_t remember(cudaError_t code) { return last = code; }

cudaError_t last_error(bool keep) { return keep ? last : std::exchange(last, cudaSuccess); }

} // namespace vkcc::cudart

const char *cudaGetErrorName(cudaError_t error) { return vkcc::cudart::describe(error).name; }
const char *cudaGetErrorString(cudaError_t error) { return vkcc::cudart::describe(error).text; }
