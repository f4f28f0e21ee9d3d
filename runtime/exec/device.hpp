// A device, with all that its queues, buffers and kernels share.
#pragma once

#include "exec/program.hpp"

namespace vkcc::rt {

class Buffer;

class Device {
public:
  Device(std::shared_ptr<Context> context, const Settings &settings);
  ~Device();

  Context &context() const { return *abilities_.context; }
  const vkcc_device_info &info() const { return abilities_.info; }
  const Abilities &abilities() const { return abilities_; }
  bool has(std::string_view feature) const;
  Allocator &allocator() const { return *allocator_; }
  Log &log() const { return *log_; }
  /// A CPU driver takes too long over a kernel to compile it again for other arguments.
  bool fixes_arguments() const {
    return settings_.fix_arguments.value_or(info().kind != VKCC_DEVICE_CPU);
  }

  const std::shared_ptr<Queue> &default_queue() const { return default_queue_; }
  std::shared_ptr<Queue> add_queue();
  std::vector<std::shared_ptr<Queue>> queues();
  /// For every queue. Kernels' failures are left for Queue::raise.
  void wait();

  /// How many workgroups are sure to run at once.
  std::uint32_t resident_groups(std::uint32_t invocations, std::uint64_t shared_bytes) const;
  /// For a dispatch that needs all of them: it starts after the last such one, on any queue.
  void dispatch_alone(Queue &queue, const Dispatch &dispatch);

  /// Waits for the memory of destroyed buffers, if that helps.
  Range allocate(Place place, std::uint64_t size);

  /// It lives as long as the kernel's module.
  Program &program(const vkcc_kernel &kernel);
  /// The variant's large constants, for a command on `queue`. They live as long as its module.
  Range tables(Queue &queue, const Module &module, const Variant &variant);

  /// Records a buffer whose address the program has, and returns that address. On a device without
  /// addresses it is the host's address for unified memory, and otherwise a made-up one.
  std::uint64_t add_address(const std::shared_ptr<Buffer> &buffer, const Range &memory,
                            const LayoutRef &layout, Place place);
  void remove_address(std::uint64_t address);
  /// The buffer that holds or ends at `address`, if any, and the stored offset in it.
  std::pair<std::shared_ptr<Buffer>, std::uint64_t> find_address(std::uint64_t address);
  /// Whether the program has taken addresses, but none of a buffer with this layout.
  bool addresses_lack(const LayoutRef &layout);
  /// Whether it has the address of a buffer of 4 GiB or more.
  bool has_large_addresses() const { return large_addresses_ != 0; }

private:
  struct Tables {
    Range memory;
    std::weak_ptr<Queue> writer;
    Ticket written = 0;
  };
  struct Loaded {
    std::map<const Variant *, Tables> tables;
    std::map<const vkcc_kernel *, Program> programs;
    bool warned = false;
  };
  struct Addressed {
    std::weak_ptr<Buffer> buffer;
    std::uint64_t size;
    LayoutRef layout;
  };

  void describe();

  Settings settings_;
  Abilities abilities_;
  std::string feature_list_;
  std::string quirks_;
  std::shared_ptr<Allocator> allocator_;
  std::shared_ptr<Log> log_;
  DiskCache pipeline_cache_;
  std::shared_ptr<CopyKernels> copy_kernels_;

  std::mutex mutex_;
  std::map<std::weak_ptr<const Module>, Loaded, std::owner_less<>> modules_;
  std::map<std::uint64_t, Addressed> addresses_;
  std::atomic<std::size_t> large_addresses_ = 0;
  std::uint64_t next_made_up_address_ = std::uint64_t{1} << 40;
  std::vector<std::weak_ptr<Queue>> queues_;
  std::size_t queues_made_ = 0;
  std::shared_ptr<Queue> default_queue_;

  std::mutex alone_mutex_;
  std::pair<std::weak_ptr<Queue>, Ticket> last_alone_;
};

} // namespace vkcc::rt
