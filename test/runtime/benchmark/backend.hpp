// What the benchmark asks of librt-vk and of CUDA.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

constexpr std::size_t transfer_bytes = 256 << 20;

class Backend {
public:
  virtual ~Backend() = default;

  virtual std::string name() = 0;
  /// Adds one to the count.
  virtual void launch() = 0;
  virtual void wait() = 0;
  virtual unsigned count() = 0;

  virtual std::span<char> pinned() = 0;
  /// Between the device and pinned memory, or ordinary memory if `pageable` is not null.
  virtual void upload(const char *pageable) = 0;
  virtual void download(char *pageable) = 0;
};

/// Null without a CUDA device.
std::unique_ptr<Backend> open_cuda(const std::string &module);
