#include "exec/batch.hpp"

#include <algorithm>
#include <cstring>

namespace vkcc::rt {
namespace {

constexpr std::uint32_t most_commands = 128;
constexpr std::uint32_t most_queries = 2 * (most_commands + 1);
/// So that the device copies one piece of a transfer while the host stages the next.
constexpr std::uint64_t most_transferred = 2 << 20;
/// Of one region, so that no driver has to count it in more than 32 bits.
constexpr std::uint64_t largest_transfer = 1 << 30;

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags indirect = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkPipelineStageFlags host = VK_PIPELINE_STAGE_HOST_BIT;
constexpr VkPipelineStageFlags everything = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

VkAccessFlags writes(VkPipelineStageFlags stages) {
  return (stages & compute ? VK_ACCESS_SHADER_WRITE_BIT : 0) |
         (stages & transfer ? VK_ACCESS_TRANSFER_WRITE_BIT : 0) |
         (stages & everything ? VK_ACCESS_MEMORY_WRITE_BIT : 0);
}

VkAccessFlags reads(VkPipelineStageFlags stages) {
  return (stages & compute ? VK_ACCESS_SHADER_READ_BIT : 0) |
         (stages & transfer ? VK_ACCESS_TRANSFER_READ_BIT : 0) |
         (stages & indirect ? VK_ACCESS_INDIRECT_COMMAND_READ_BIT : 0) |
         (stages & host ? VK_ACCESS_HOST_READ_BIT : 0) |
         (stages & everything ? VK_ACCESS_MEMORY_READ_BIT : 0);
}

std::span<std::uint32_t> words_of(const Range &range) {
  return {reinterpret_cast<std::uint32_t *>(range.mapped()), range.size / 4};
}

} // namespace

double seconds_between(const Context &context, std::uint64_t start, std::uint64_t end) {
  const int unused = 64 - context.timestamp_bits;
  const std::int64_t ticks = static_cast<std::int64_t>((end - start) << unused) >> unused;
  return static_cast<double>(ticks) * context.limits().timestampPeriod * 1e-9;
}

Batch::Batch(std::shared_ptr<Allocator> allocator, const Log &log, const Settings &settings)
    : allocator_(std::move(allocator)), context_(*allocator_->context()),
      device_(context_.vulkan.device), log_(log),
      traces_(!settings.trace_file.empty() && context_.timestamp_bits != 0),
      time_kernels_(traces_ || (settings.time_kernels && context_.timestamp_bits != 0)) {
  constexpr std::string_view doing = "creating a command buffer";
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = context_.vulkan.queue_family};
  pool_.create(doing, vkCreateCommandPool, device_, &pool);
  const VkCommandBufferAllocateInfo commands{.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool_,
                                             .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &commands, &commands_), doing);
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  fence_.create(doing, vkCreateFence, device_, &fence);
}

void Batch::reset() {
  if (is_reset_)
    return;
  constexpr std::string_view doing = "starting a command buffer";
  check(vkResetFences(device_, 1, fence_.address()), doing);
  check(vkResetCommandPool(device_, pool_, 0), doing);
  if (descriptor_count_ != 0)
    check(vkResetDescriptorPool(device_, descriptors_, 0), doing);
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &info), doing);
  is_reset_ = true;
}

void Batch::begin(std::uint64_t number, bool follows_work) {
  reset();
  is_reset_ = false;
  number_ = number;
  command_count_ = descriptor_count_ = query_count_ = last_stage_ = transferred_ = 0;
  if (follows_work || context_.shared)
    barrier(context_.shared ? everything : compute | transfer | indirect,
            compute | transfer | indirect);
}

void Batch::barrier(VkPipelineStageFlags from, VkPipelineStageFlags to) const {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, writes(from),
                               reads(to) | writes(to)};
  vkCmdPipelineBarrier(commands_, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

/// Barriers chain, so each need only name the command before it.
void Batch::order(VkPipelineStageFlags stage) {
  if (last_stage_ != 0)
    barrier(last_stage_, stage);
  last_stage_ = stage;
}

bool Batch::full() const {
  return command_count_ >= most_commands || descriptor_count_ >= most_bindings ||
         transferred_ >= most_transferred;
}

bool Batch::accepts(const Dispatch &dispatch) const {
  if (!dispatch.reporter)
    return true;
  const auto other = reporters_.find(dispatch.reporter->kernel.report_id);
  return other == reporters_.end() || other->second == dispatch.reporter;
}

const Range &Batch::report_buffer() {
  const std::uint64_t capacity = log_.printf_bytes / 4, size = (VKCC_REPORT_RECORDS + capacity) * 4;
  // Kernels that are already here write to the old one.
  if (report_.size != size && reporters_.empty()) {
    report_ = allocator_->allocate(Place::host, size);
    std::ranges::fill(words_of(report_), 0);
    words_of(report_)[VKCC_REPORT_CAPACITY] = capacity;
  }
  return report_;
}

void Batch::bind(const Pipeline &pipeline, const std::vector<Binding> &bindings) {
  constexpr std::string_view doing = "binding buffers";
  if (!*descriptors_.address()) {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2 * most_bindings};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = most_commands,
                                          .poolSizeCount = 1,
                                          .pPoolSizes = &size};
    descriptors_.create(doing, vkCreateDescriptorPool, device_, &pool);
  }
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = descriptors_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = pipeline.set_layout.address()};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device_, &info, &set), doing);
  descriptor_count_ += bindings.size();
  std::vector<VkWriteDescriptorSet> updates;
  updates.reserve(bindings.size());
  for (const Binding &binding : bindings)
    updates.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                       .dstSet = set,
                       .dstBinding = binding.number,
                       .descriptorCount = 1,
                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                       .pBufferInfo = &binding.range});
  vkUpdateDescriptorSets(device_, updates.size(), updates.data(), 0, nullptr);
  vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, 1, &set, 0,
                          nullptr);
}

void Batch::dispatch(const Dispatch &dispatch) {
  const Pipeline &pipeline = *dispatch.pipeline;
  auto push = dispatch.push;
  std::vector<Binding> bindings = dispatch.bindings;
  if (dispatch.reporter) {
    const abi::Kernel &kernel = dispatch.reporter->kernel;
    const Allocation &report = *report_buffer().memory;
    std::uint64_t pointer = report.address;
    if (kernel.report_binding != abi::no_binding) {
      bindings.push_back({static_cast<std::uint32_t>(kernel.report_binding),
                          {report.buffer, report.offset, report.size}});
      pointer = std::uint64_t{0xffff} << 32;
    }
    std::memcpy(&push[VKCC_PUSH_REPORT], &pointer, sizeof pointer);
    reporters_.try_emplace(kernel.report_id, dispatch.reporter);
  }
  if (time_kernels_)
    prepare_queries();
  if (pipelines_.empty() || pipelines_.back() != dispatch.pipeline) {
    pipelines_.push_back(dispatch.pipeline);
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
    if (pipeline.images)
      vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, 1,
                              &pipeline.images->set, 0, nullptr);
  }
  kept_.insert(kept_.end(), dispatch.used.begin(), dispatch.used.end());
  if (!bindings.empty())
    bind(pipeline, bindings);
  if (dispatch.indirect.memory) {
    // A grid past the device's limit must not go unnoticed.
    const Range counts = allocator_->allocate(Place::host, sizeof(Groups));
    copy(counts, dispatch.indirect);
    indirect_checks_.push_back({counts, &pipeline});
  }

  order(dispatch.indirect.memory ? compute | indirect : compute);
  if (time_kernels_)
    timers_.push_back({write_timestamp(), nullptr, &pipeline});
  dispatch_grid(dispatch, push);
  if (time_kernels_)
    write_timestamp();
  ++command_count_;
}

void Batch::dispatch_grid(const Dispatch &dispatch, std::array<std::byte, VKCC_PUSH_LIMIT> &push) {
  const auto set_constants = [&] {
    vkCmdPushConstants(commands_, dispatch.pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       push.size(), push.data());
  };
  if (dispatch.indirect.memory) {
    set_constants();
    vkCmdDispatchIndirect(commands_, dispatch.indirect.memory->buffer,
                          dispatch.indirect.buffer_offset());
    return;
  }
  const Groups &all = dispatch.groups;
  Groups most;
  for (std::uint64_t axis = 0, room = dispatch.most_groups; axis < 3; room /= most[axis++])
    most[axis] = std::clamp<std::uint64_t>(
        std::min(all[axis], context_.limits().maxComputeWorkGroupCount[axis]), 1, room);
  for (Groups first{};;) {
    Groups count;
    Groups others;
    for (int axis = 0; axis < 3; ++axis) {
      count[axis] = std::min(all[axis] - first[axis], most[axis]);
      others[axis] = all[axis] - count[axis];
    }
    std::memcpy(&push[VKCC_PUSH_GROUP_OFFSET], first.data(), sizeof first);
    std::memcpy(&push[VKCC_PUSH_EXTRA_GROUPS], others.data(), sizeof others);
    set_constants();
    vkCmdDispatch(commands_, count[0], count[1], count[2]);

    int axis = 0;
    while (axis < 3 && first[axis] + count[axis] == all[axis])
      first[axis++] = 0;
    if (axis == 3)
      return;
    first[axis] += count[axis];
    order(compute);
  }
}

void Batch::copy(const Range &to, const Range &from, const Rows &rows) {
  std::vector<VkBufferCopy> regions;
  for (std::uint64_t row = 0; row < rows.count; ++row)
    for (std::uint64_t done = 0; done < from.size; done += largest_transfer)
      regions.push_back({from.buffer_offset() + row * rows.from_pitch + done,
                         to.buffer_offset() + row * rows.to_pitch + done,
                         std::min(largest_transfer, from.size - done)});
  copy_regions(to, from, regions);
}

void Batch::tile(const Range &to, const Range &pattern) {
  std::vector<VkBufferCopy> regions;
  for (std::uint64_t done = 0; done < to.size; done += pattern.size)
    regions.push_back({pattern.buffer_offset(), to.buffer_offset() + done,
                       std::min(pattern.size, to.size - done)});
  copy_regions(to, pattern, regions);
}

template <class Command>
void Batch::move_data(const char *way, std::uint64_t bytes, const Command &command) {
  if (traces_)
    prepare_queries();
  order(transfer);
  if (traces_)
    timers_.push_back({write_timestamp(), nullptr, nullptr, way, bytes});
  command();
  if (traces_)
    write_timestamp();
  ++command_count_;
}

void Batch::copy_regions(const Range &to, const Range &from,
                         std::span<const VkBufferCopy> regions) {
  keep(to.memory);
  keep(from.memory);
  std::uint64_t bytes = 0;
  for (const VkBufferCopy &region : regions)
    bytes += region.size;
  const char *way = !to.mapped() == !from.mapped() ? "on the device"
                    : to.mapped()                  ? "to the host"
                                                   : "to the device";
  move_data(way, bytes, [&] {
    vkCmdCopyBuffer(commands_, from.memory->buffer, to.memory->buffer, regions.size(),
                    regions.data());
  });
  transferred_ += from.size;
}

void Batch::fill(const Range &to, std::uint32_t word) {
  keep(to.memory);
  move_data("of one value", to.size, [&] {
    for (std::uint64_t done = 0; done < to.size; done += largest_transfer)
      vkCmdFillBuffer(commands_, to.memory->buffer, to.buffer_offset() + done,
                      std::min(largest_transfer, to.size - done), word);
  });
}

void Batch::prepare(const std::shared_ptr<const SampledImage> &image) {
  keep(image);
  order(transfer);
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = writes(transfer),
                                    .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image->handle,
                                    .subresourceRange = image->whole()};
  vkCmdPipelineBarrier(commands_, transfer, transfer, 0, 0, nullptr, 0, nullptr, 1, &change);
  ++command_count_;
}

void Batch::copy(const std::shared_ptr<const SampledImage> &to, const Range &from,
                 VkBufferImageCopy region) {
  keep(to);
  keep(from.memory);
  order(transfer);
  region.bufferOffset += from.buffer_offset();
  vkCmdCopyBufferToImage(commands_, from.memory->buffer, to->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                         &region);
  transferred_ += from.size;
  ++command_count_;
}

void Batch::prepare_queries() {
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = most_queries};
  if (!*queries_.address())
    queries_.create("creating timestamps", vkCreateQueryPool, device_, &info);
  if (query_count_ == 0)
    vkCmdResetQueryPool(commands_, queries_, 0, most_queries);
}

std::uint32_t Batch::write_timestamp() {
  vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_, query_count_);
  return query_count_++;
}

void Batch::stamp(std::shared_ptr<std::uint64_t> ticks) {
  if (context_.timestamp_bits != 0) {
    prepare_queries();
    timers_.push_back({write_timestamp(), std::move(ticks), nullptr});
  }
  ++command_count_;
}

void Batch::wait_for(const std::shared_ptr<Semaphore> &semaphore) {
  keep(semaphore);
  waits_.push_back(*semaphore);
}

void Batch::submit(HardwareQueue &queue, VkSemaphore signal) {
  if (last_stage_ != 0)
    barrier(last_stage_, host);
  if (const VkResult result = vkEndCommandBuffer(commands_); result != VK_SUCCESS)
    check(result, activity());
  const std::vector<VkPipelineStageFlags> stages(waits_.size(), everything);
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = static_cast<std::uint32_t>(waits_.size()),
                          .pWaitSemaphores = waits_.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_,
                          .signalSemaphoreCount = signal ? 1U : 0U,
                          .pSignalSemaphores = &signal};
  if (traces_)
    submitted_ = log_.trace->now();
  const std::scoped_lock lock(queue.mutex);
  if (const VkResult result = vkQueueSubmit(queue.handle, 1, &info, fence_); result != VK_SUCCESS)
    check(result, activity());
}

void Batch::deliver_times(Log &log, const void *queue) {
  if (query_count_ == 0)
    return;
  std::array<std::uint64_t, most_queries> ticks{};
  check(vkGetQueryPoolResults(device_, queries_, 0, query_count_, sizeof ticks, ticks.data(),
                              sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "reading timestamps");
  for (const Timer &timer : timers_) {
    const std::uint64_t start = ticks[timer.query];
    if (timer.ticks) {
      *timer.ticks = start;
      continue;
    }
    const double seconds = seconds_between(context_, start, ticks[timer.query + 1]);
    if (timer.kernel)
      log.add_time(timer.kernel->name, seconds);
    if (traces_)
      log.trace->add_for_queue(
          &context_, queue, submitted_,
          {timer.kernel ? "launch" : "copy", timer.kernel ? timer.kernel->name : timer.way,
           seconds_between(context_, log.first_ticks(start), start), seconds, timer.bytes});
  }
}

std::optional<Failure> Batch::deliver_report(Log &log) {
  if (reporters_.empty())
    return std::nullopt;
  const std::span words = words_of(report_);
  if (words[VKCC_REPORT_CURSOR] == 0 && words[VKCC_REPORT_FAILED] == 0)
    return std::nullopt;
  const Report report = read_report(words, reporters_);
  const std::size_t used = std::size_t{VKCC_REPORT_RECORDS} + words[VKCC_REPORT_CURSOR];
  std::ranges::fill(words.first(std::min(used, words.size())), 0);
  const std::uint32_t capacity = words.size() - VKCC_REPORT_RECORDS;
  words[VKCC_REPORT_CAPACITY] = capacity;
  if (!report.printed.empty())
    log.send(VKCC_MESSAGE_PRINT, report.printed);
  if (report.dropped != 0)
    log.send(VKCC_MESSAGE_WARNING, text(report.dropped, " printf calls did not fit in ",
                                        capacity * 4, " bytes; raise VKCC_PRINTF_BYTES"));
  return report.failure;
}

std::optional<Failure> Batch::check_indirect() const {
  for (const IndirectCheck &launch : indirect_checks_)
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint32_t count = words_of(launch.counts)[axis];
      const std::uint32_t limit = context_.limits().maxComputeWorkGroupCount[axis];
      if (count > limit)
        return Failure(VKCC_ERROR_LIMIT,
                       text("kernel '", launch.kernel->name, "': an indirect launch asked for ",
                            count, " groups on axis ", axis, ", past the device's ", limit));
    }
  return std::nullopt;
}

std::optional<Failure> Batch::finish(Log &log, const void *queue) {
  deliver_times(log, queue);
  std::optional<Failure> failure = deliver_report(log);
  if (!failure)
    failure = check_indirect();
  timers_.clear();
  indirect_checks_.clear();
  reporters_.clear();
  waits_.clear();
  pipelines_.clear();
  kept_.clear();
  return failure;
}

std::string Batch::activity() const {
  std::set<std::string_view> seen;
  std::string names;
  for (const auto &pipeline : pipelines_)
    if (seen.insert(pipeline->name).second)
      join(names, text("'", pipeline->name, "'"));
  if (seen.empty())
    return "moving data";
  return text(seen.size() == 1 ? "running kernel " : "running kernels ", names);
}

} // namespace vkcc::rt
