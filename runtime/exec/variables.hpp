// The variables of modules, on one device. They hold buffers, which keep the device alive, so they
// belong to its handles and not to the device itself.
#pragma once

#include "exec/buffer.hpp"

namespace vkcc::rt {

/// A buffer; or, for a constant that kernels get a copy of, bytes on the host.
class Variable {
public:
  Variable(const std::shared_ptr<Device> &device, const abi::Variable &info, std::size_t size,
           std::uint32_t flags);
  explicit Variable(std::shared_ptr<Buffer> buffer) : buffer_(std::move(buffer)) {}

  /// Null for a constant that is copied.
  const std::shared_ptr<Buffer> &buffer() const { return buffer_; }
  std::vector<std::byte> copy();

  void write(Queue &queue, std::size_t offset, std::span<const std::byte> data);
  void read(Queue &queue, std::size_t offset, std::span<std::byte> data);

private:
  std::shared_ptr<Buffer> buffer_;
  std::mutex mutex_;
  std::vector<std::byte> bytes_;
};

class Variables {
public:
  explicit Variables(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// Makes it at first use, with the `flags` of a buffer. `name` is the whole name of one of the
  /// module's variables.
  std::shared_ptr<Variable> get(const Module &module, const std::string &name,
                                std::uint32_t flags = 0);
  /// Keeps it in `buffer` from now on.
  void set(const Module &module, const std::string &name, std::shared_ptr<Buffer> buffer);

  /// The heap is the same for all modules. Its first use makes it, and fixes its size.
  std::shared_ptr<Buffer> heap();
  void set_heap_bytes(std::uint64_t bytes);

private:
  using ByName = std::map<std::string, std::shared_ptr<Variable>>;

  std::shared_ptr<Device> device_;
  std::mutex mutex_;
  std::map<std::weak_ptr<const Module>, ByName, std::owner_less<>> modules_;
  std::shared_ptr<Buffer> heap_;
  std::uint64_t heap_bytes_ = 8 << 20;
};

} // namespace vkcc::rt
