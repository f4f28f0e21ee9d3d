#include "cudart/device.hpp"

#include "cudart/stream.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <ranges>
#include <utility>

#include <sys/syscall.h>
#include <unistd.h>

namespace vkcc::cudart {

[[gnu::weak]] extern const bool makes_streams; // NOLINT(readability-redundant-declaration)

namespace {

using DeviceHandle = Owned<vkcc_device, vkcc_device_destroy>;

/// `index` is librt-vk's, or empty for its choice.
DeviceHandle open(const std::string &index) {
  const vkcc_device_options options{.struct_size = sizeof options,
                                    .device = index.c_str(),
                                    .parallel_queues = &makes_streams ? 0U : 1U};
  vkcc_device *made = nullptr;
  if (const vkcc_status status = vkcc_device_create(&options, &made); status != VKCC_SUCCESS)
    fail(status == VKCC_ERROR_NO_DEVICE ? cudaErrorNoDevice : cudaErrorInitializationError,
         vkcc_last_error());
  return DeviceHandle(made);
}

/// As in CUDA, the list ends at the first item that is no device.
std::vector<std::uint32_t> visible_among(const std::vector<std::uint32_t> &all) {
  const char *list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (!list)
    return all;
  std::vector<std::uint32_t> visible;
  for (const auto item : std::views::split(std::string_view(list), ',')) {
    std::size_t position = all.size();
    std::from_chars(item.begin(), item.end(), position);
    if (position >= all.size() || std::ranges::count(visible, all[position]) != 0)
      break;
    visible.push_back(all[position]);
  }
  // Schedulers also name devices by NVIDIA's identifiers, and hide the others themselves.
  return std::string_view(list).starts_with("GPU-") ? all : visible;
}

class Devices {
public:
  int count() {
    const std::scoped_lock lock(mutex_);
    start();
    return static_cast<int>(indices_.size());
  }

  std::shared_ptr<Device> at(int ordinal, bool opens) {
    const std::scoped_lock lock(mutex_);
    if (opens)
      start();
    const auto position = static_cast<std::size_t>(ordinal);
    if (position >= indices_.size()) {
      require(!opens, cudaErrorInvalidDevice);
      return nullptr;
    }
    if (!devices_[position] && opens)
      devices_[position] =
          std::make_shared<Device>(ordinal, open(std::to_string(indices_[position])));
    return devices_[position];
  }

  void forget(int ordinal) {
    const std::scoped_lock lock(mutex_);
    devices_.at(ordinal) = nullptr;
  }

  /// Work may not outlive the driver. Memory stays, since the program's destructors may use it.
  void finish_work() {
    for (int ordinal = 0; getpid() == process_ && is_known(ordinal); ++ordinal)
      if (const std::shared_ptr<Device> device = at(ordinal, false))
        attempt([&] { device->synchronize(); });
  }

private:
  bool is_known(int ordinal) {
    const std::scoped_lock lock(mutex_);
    return static_cast<std::size_t>(ordinal) < indices_.size();
  }

  /// The devices are those of the best kind, or the one that VKCC_DEVICE names.
  void start() {
    if (!std::exchange(started_, true))
      failure_ = attempt([&] {
        DeviceHandle best = open("");
        const vkcc_device_info &info = *vkcc_device_get_info(best.get());
        const char *chosen = std::getenv("VKCC_DEVICE");
        indices_ = chosen && *chosen ? std::vector{info.index}
                                     : visible_among({info.peers, info.peers + info.peer_count});
        if (indices_.empty())
          fail(cudaErrorNoDevice, "CUDA_VISIBLE_DEVICES names no device");
        devices_.resize(indices_.size());
        if (indices_.front() == info.index)
          devices_.front() = std::make_shared<Device>(0, std::move(best));
        // Being later, this runs before the driver's own handlers.
        std::atexit([] { the<Devices>().stop(); });
      });
    require(failure_ == cudaSuccess, failure_);
  }

  void stop() {
    if (getpid() != process_)
      return;
    finish_work();
    stop_flushing();
    const std::scoped_lock lock(mutex_);
    failure_ = cudaErrorCudartUnloading;
  }

  std::mutex mutex_;
  bool started_ = false;
  cudaError_t failure_ = cudaSuccess;
  pid_t process_ = getpid();
  std::vector<std::uint32_t> indices_;
  std::vector<std::shared_ptr<Device>> devices_;
};

/// Drivers make some of their static objects while they work, and exit() destroys those before it
/// calls our handler. Only the exiting thread's own objects go earlier.
struct ExitWatch {
  ExitWatch() {
    struct Waiter {
      ~Waiter() { the<Devices>().finish_work(); }
    };
    if (syscall(SYS_gettid) == getpid()) {
      thread_local const Waiter waiter;
    }
  }
} const exit_watch;

cudaError_t code_of_kernel_failure(std::string_view message) {
  const auto says = [&](std::string_view words) { return message.find(words) != message.npos; };
  return says("assertion failed")                        ? cudaErrorAssert
         : says("out of bounds") || says("null pointer") ? cudaErrorIllegalAddress
                                                         : cudaErrorLaunchFailure;
}

} // namespace

Device::Device(int number, DeviceHandle opened) : ordinal(number), handle_(std::move(opened)) {}

void Device::break_with(cudaError_t code) {
  cudaError_t none = cudaSuccess;
  failure_.compare_exchange_strong(none, code);
}

void Device::check(vkcc_status status) {
  switch (status) {
  case VKCC_SUCCESS:
    return;
  case VKCC_ERROR_OUT_OF_MEMORY:
    fail(cudaErrorMemoryAllocation);
  case VKCC_ERROR_INVALID_MODULE:
    fail(cudaErrorInvalidKernelImage, vkcc_last_error());
  case VKCC_ERROR_UNSUPPORTED:
    fail(cudaErrorNotSupported, vkcc_last_error());
  case VKCC_ERROR_LIMIT:
    fail(cudaErrorLaunchOutOfResources, vkcc_last_error());
  case VKCC_ERROR_DRIVER:
    fail(cudaErrorUnknown, vkcc_last_error());
  case VKCC_ERROR_KERNEL:
  case VKCC_ERROR_TIMEOUT:
  case VKCC_ERROR_DEVICE_LOST:
    if (failure_ == cudaSuccess)
      complain(vkcc_last_error());
    break_with(status == VKCC_ERROR_KERNEL    ? code_of_kernel_failure(vkcc_last_error())
               : status == VKCC_ERROR_TIMEOUT ? cudaErrorLaunchTimeout
                                              : cudaErrorIllegalAddress);
    fail(failure_);
  default:
    fail(cudaErrorInvalidValue, vkcc_last_error());
  }
}

std::shared_ptr<Stream> Device::add_stream(unsigned stream_flags, int priority) {
  auto added = std::make_shared<Stream>(shared_from_this(), stream_flags, priority);
  const std::scoped_lock lock(mutex_);
  std::erase_if(streams_, [](const auto &old) {
    return old.use_count() == 1 && attempt([&] { old->query(); }) == cudaSuccess;
  });
  return streams_.emplace_back(std::move(added));
}

std::shared_ptr<Stream> Device::legacy_stream() {
  const std::scoped_lock lock(mutex_);
  if (!legacy_)
    legacy_ = std::make_shared<Stream>(shared_from_this(), cudaStreamDefault, 0, /*legacy=*/true);
  return legacy_;
}

std::shared_ptr<Stream> Device::thread_stream() {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Stream> &own = thread_streams_[std::this_thread::get_id()];
  lock.unlock();
  if (!own)
    own = add_stream(cudaStreamDefault, 0);
  return own;
}

void Device::order(Stream &stream) {
  only_uploads = false;
  const std::scoped_lock lock(mutex_);
  if (stream.is_legacy) {
    for (const auto &other : streams_)
      if (other->blocks())
        stream.follow(*other, other->followed_by_legacy);
  } else if (legacy_ && stream.blocks()) {
    stream.follow(*legacy_, stream.followed_of_legacy);
  } else if (legacy_) {
    // Programs rely on a cudaMemset having started before their next launch in any stream.
    legacy_->flush();
  }
}

std::vector<std::shared_ptr<Stream>> Device::streams() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Stream>> all = streams_;
  if (legacy_)
    all.push_back(legacy_);
  return all;
}

void Device::synchronize() {
  const std::vector<std::shared_ptr<Stream>> all = streams();
  if (all.size() > 1)
    for (const auto &stream : all)
      stream->flush();
  // After a failure the other streams must still come to rest.
  cudaError_t first = cudaSuccess;
  for (const auto &stream : all)
    if (const cudaError_t code = attempt([&] { stream->synchronize(); }); first == cudaSuccess)
      first = code;
  require(first == cudaSuccess, first);
  require_working();
}

void Device::close() {
  attempt([&] { synchronize(); });
  break_with(cudaErrorContextIsDestroyed);
  const std::scoped_lock lock(mutex_);
  legacy_ = nullptr;
  streams_.clear();
  thread_streams_.clear();
}

int device_count() { return the<Devices>().count(); }

bool all_work_is_ordered() { return &makes_streams == nullptr && device_count() == 1; }

int &current_ordinal() {
  thread_local int ordinal = 0;
  return ordinal;
}

std::shared_ptr<Device> device_at(int ordinal) { return the<Devices>().at(ordinal, true); }

std::shared_ptr<Device> current_device() {
  std::shared_ptr<Device> device = device_at(current_ordinal());
  device->require_working();
  return device;
}

std::shared_ptr<Device> open_device(int ordinal) { return the<Devices>().at(ordinal, false); }

void forget_device(int ordinal) { the<Devices>().forget(ordinal); }

} // namespace vkcc::cudart
