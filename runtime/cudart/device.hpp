// The devices that a program sees. Each opens at its first use, and again after a reset.
#pragma once

#include "cudart/error.hpp"

#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace vkcc::cudart {

class Stream;

class Device : public std::enable_shared_from_this<Device> {
public:
  Device(int number, Owned<vkcc_device, vkcc_device_destroy> opened);

  vkcc_device *handle() const { return handle_.get(); }
  const vkcc_device_info &info() const { return *vkcc_device_get_info(handle()); }

  /// Throws the CUDA error for a status of librt-vk. A kernel's failure lasts until a reset.
  void check(vkcc_status status);
  void break_with(cudaError_t code);
  cudaError_t failure() const { return failure_; }
  void require_working() const { require(failure_ == cudaSuccess, failure_); }

  std::shared_ptr<Stream> add_stream(unsigned flags, int priority);
  std::shared_ptr<Stream> legacy_stream();
  std::shared_ptr<Stream> thread_stream();
  /// Makes the next work of `stream` wait for what the legacy stream's rules put before it.
  void order(Stream &stream);
  void synchronize();
  /// Waits, and lets go of the streams, which hold the device.
  void close();

  const int ordinal;
  std::atomic<std::size_t> allocated_bytes = 0;
  std::atomic<bool> has_managed_memory = false;
  /// No work has been given to it since the host last waited, except for small uploads.
  std::atomic<bool> only_uploads = false;
  /// What the program has set and can read back. Only the heap's size changes how kernels run.
  std::array<std::atomic<std::size_t>, cudaLimitPersistingL2CacheSize + 1> limits{
      1024, 0, 8 << 20, 2, 2048, 64, 0};
  std::atomic<unsigned> flags = cudaDeviceMapHost;
  std::atomic<cudaFuncCache> cache_preference = cudaFuncCachePreferNone;

private:
  std::vector<std::shared_ptr<Stream>> streams();

  Owned<vkcc_device, vkcc_device_destroy> handle_;
  std::atomic<cudaError_t> failure_ = cudaSuccess;
  std::mutex mutex_;
  std::shared_ptr<Stream> legacy_;
  /// All the others. One that the program has destroyed stays until it is idle.
  std::vector<std::shared_ptr<Stream>> streams_;
  std::map<std::thread::id, std::shared_ptr<Stream>> thread_streams_;
};

int device_count();
/// Whether all that the program can do follows the legacy stream of its one device.
bool all_work_is_ordered();
/// This thread's choice.
int &current_ordinal();
std::shared_ptr<Device> device_at(int ordinal);
/// It has not failed.
std::shared_ptr<Device> current_device();
/// Null unless it is open.
std::shared_ptr<Device> open_device(int ordinal);
/// The next use opens it anew.
void forget_device(int ordinal);

} // namespace vkcc::cudart
