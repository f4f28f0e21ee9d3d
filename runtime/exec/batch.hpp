// One command buffer, and all that its commands need until they have run. Each command starts
// after the one before it has ended. A batch is reused; its queue does the locking.
#pragma once

#include "exec/log.hpp"
#include "module/report.hpp"
#include "vulkan/image.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/pipeline.hpp"

#include <vkcc/abi.h>

namespace vkcc::rt {

using Groups = std::array<std::uint32_t, 3>;

struct Binding {
  std::uint32_t number;
  VkDescriptorBufferInfo range;
};

/// A launch with its memory settled.
struct Dispatch {
  std::shared_ptr<const Pipeline> pipeline;
  std::shared_ptr<const Entry> reporter; ///< null unless the kernel reports
  std::array<std::byte, VKCC_PUSH_LIMIT> push{};
  std::vector<Binding> bindings;
  std::vector<std::shared_ptr<const Allocation>> used;
  Groups groups{};
  std::uint64_t most_groups = UINT64_MAX; ///< that may run at once
  Range indirect;                         ///< replaces `groups`
};

/// How a copy repeats: the bytes from the start of each row to the start of the next.
struct Rows {
  std::uint64_t count = 1;
  std::uint64_t to_pitch = 0;
  std::uint64_t from_pitch = 0;
};

using Semaphore = Owned<VkSemaphore, vkDestroySemaphore>;

class Batch {
public:
  Batch(std::shared_ptr<Allocator> allocator, const Log &log, const Settings &settings);

  /// Does the slow part of `begin` ahead of time.
  void reset();
  /// `follows_work` says that the device may still be running earlier commands.
  void begin(std::uint64_t number, bool follows_work);

  /// Whether its reports could be told from those of the kernels here.
  bool accepts(const Dispatch &dispatch) const;
  void dispatch(const Dispatch &dispatch);
  /// The ranges are the first rows.
  void copy(const Range &to, const Range &from, const Rows &rows = {});
  /// Repeats `pattern` over `to`.
  void tile(const Range &to, const Range &pattern);
  void fill(const Range &to, std::uint32_t word);
  /// Gives a new image the one layout that it has from then on.
  void prepare(const std::shared_ptr<const SampledImage> &image);
  /// The region's offset counts from the start of `from`.
  void copy(const std::shared_ptr<const SampledImage> &to, const Range &from,
            VkBufferImageCopy region);
  /// `ticks` is set by `finish`.
  void stamp(std::shared_ptr<std::uint64_t> ticks);
  void keep(std::shared_ptr<const void> object) { kept_.push_back(std::move(object)); }
  /// Only for an empty batch.
  void wait_for(const std::shared_ptr<Semaphore> &semaphore);
  bool full() const;

  void submit(HardwareQueue &queue, VkSemaphore signal);
  /// Once the fence is signalled: delivers the results, lets go of everything, and returns the
  /// first failure. `queue` only tells a trace's tracks apart.
  std::optional<Failure> finish(Log &log, const void *queue);

  std::uint64_t number() const { return number_; }
  VkFence fence() const { return fence_; }
  /// Names the kernels, to follow "while".
  std::string activity() const;

private:
  struct Timer {
    std::uint32_t query;
    std::shared_ptr<std::uint64_t> ticks; ///< of an event
    const Pipeline *kernel;               ///< or of a launch, which has the next query too
    const char *way = nullptr;            ///< or of a copy, likewise
    std::uint64_t bytes = 0;
  };
  struct IndirectCheck {
    Range counts;
    const Pipeline *kernel;
  };

  void copy_regions(const Range &to, const Range &from, std::span<const VkBufferCopy> regions);
  template <class Command>
  void move_data(const char *way, std::uint64_t bytes, const Command &command);
  void order(VkPipelineStageFlags stage);
  void barrier(VkPipelineStageFlags from, VkPipelineStageFlags to) const;
  void bind(const Pipeline &pipeline, const std::vector<Binding> &bindings);
  void dispatch_grid(const Dispatch &dispatch, std::array<std::byte, VKCC_PUSH_LIMIT> &push);
  const Range &report_buffer();
  void prepare_queries();
  std::uint32_t write_timestamp();
  void deliver_times(Log &log, const void *queue);
  std::optional<Failure> deliver_report(Log &log);
  std::optional<Failure> check_indirect() const;

  std::shared_ptr<Allocator> allocator_;
  const Context &context_;
  VkDevice device_;
  const Log &log_;
  bool traces_;
  bool time_kernels_;
  double submitted_ = 0;

  Owned<VkCommandPool, vkDestroyCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  Owned<VkFence, vkDestroyFence> fence_;
  Owned<VkDescriptorPool, vkDestroyDescriptorPool> descriptors_;
  Owned<VkQueryPool, vkDestroyQueryPool> queries_;
  Range report_;

  bool is_reset_ = false;
  std::uint64_t number_ = 0;
  std::uint32_t command_count_ = 0;
  std::uint32_t descriptor_count_ = 0;
  std::uint32_t query_count_ = 0;
  std::uint64_t transferred_ = 0;
  VkPipelineStageFlags last_stage_ = 0;
  std::vector<std::shared_ptr<const Pipeline>> pipelines_; ///< as they were bound
  std::vector<std::shared_ptr<const void>> kept_;
  std::vector<VkSemaphore> waits_;
  std::vector<Timer> timers_;
  std::vector<IndirectCheck> indirect_checks_;
  Reporters reporters_;
};

/// Of one kernel. The runtime sizes its descriptor pools by it.
constexpr std::uint32_t most_bindings = 1024;

/// The time between two timestamps.
double seconds_between(const Context &context, std::uint64_t start, std::uint64_t end);

} // namespace vkcc::rt
