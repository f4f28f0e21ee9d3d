// Where the BLAS runs: on a queue of librt-vk, or on a stream of CUDA's runtime.
#pragma once

#include "blas/parameters.hpp"

#include <vkcc/runtime.h>

#include <array>
#include <span>
#include <string>

namespace vkcc::blas {

/// Each file of kernels/ is a module, which is read only if it is used.
enum class Library : std::uint8_t { general, floats, halves, vectors };
std::span<const vkcc_code> code_of(Library library);

struct Call {
  Library library;
  std::string kernel;
  std::array<unsigned, 3> groups;
  unsigned threads;
};

/// Its functions throw if they fail.
class Launcher {
public:
  virtual ~Launcher() = default;

  virtual vkcc_device *device() = 0;
  /// Device memory for the launches that follow, until this object ends. Only once.
  virtual void *scratch(std::size_t bytes) = 0;

  template <class... Args> void launch(const Call &call, const Args &...args) {
    start(call, std::array{vkcc_arg_bytes(static_cast<const void *>(&args), sizeof(Args))...});
  }

private:
  virtual void start(const Call &call, std::span<const vkcc_arg> args) = 0;
};

constexpr std::uint64_t groups_for(std::uint64_t count, std::uint64_t each) {
  return (count + each - 1) / each;
}

} // namespace vkcc::blas
