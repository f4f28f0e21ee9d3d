#include "exec/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace vkcc::rt {
namespace {

constexpr std::uint32_t usual_workgroup = 256;

template <class T> std::string shape(const T *size) {
  return text(size[0], ",", size[1], ",", size[2]);
}

auto in_kernel(const Entry &entry) {
  return [&entry] { return text("kernel '", entry.name, "'"); };
}

/// Rows as wide as a warp, within a workgroup no larger than the grid needs. Only powers of two
/// appear, since each shape is another pipeline.
Groups fit_workgroup(const std::uint64_t *threads, std::uint32_t invocations) {
  Groups size{1, 1, 1};
  const auto grow = [&](int axis, std::uint32_t limit) {
    while (size[axis] < limit && size[axis] < threads[axis] &&
           size[0] * size[1] * size[2] * 2 <= invocations)
      size[axis] *= 2;
  };
  grow(0, 32);
  grow(1, 4);
  grow(2, 2);
  for (const int axis : {1, 0, 2})
    grow(axis, invocations);
  return size;
}

} // namespace

Launch::Launch(Device &device, Variables &variables, const vkcc_kernel &kernel,
               const vkcc_grid &grid, std::span<const vkcc_arg> args)
    : device_(&device), module_(kernel.module), program_(&device.program(kernel)) {
  Program &program = *program_;
  entry_ = {kernel.module->shared_from_this(), &program.entry()};
  descriptors_ = entry_->variant.reflection.mode.pointers == abi::Pointers::descriptor;
  block_.resize(entry_->kernel.arguments_size);
  within(in_kernel(*entry_), [&] {
    if (grid.struct_size < sizeof grid)
      refuse("struct_size must be sizeof(vkcc_grid)");
    dynamic_shared_ = entry_->kernel.dynamic_shared ? grid.shared_bytes : 0;
    set_arguments(variables, args);
    const Groups workgroup = choose_workgroup(grid);
    entry_ = {entry_, &choose_version(program, workgroup)};
    set_groups(grid, workgroup);
    constants_ = constants(grid, workgroup);
    const std::uint64_t free_shared = device.info().max_shared_bytes - round_up(dynamic_shared_, 4);
    entry_ = {entry_, &program.leanest(*entry_, constants_, free_shared)};
    limit_groups(workgroup);
    if (copied_.empty())
      choose_pipeline();
  });
}

void Launch::choose_pipeline() {
  if (!indirect_.buffer && std::ranges::count(groups_, 0U) != 0)
    return;
  if (!entry_->kernel.fixable.empty() && device_->fixes_arguments())
    program_->fix_arguments(*entry_, block_, constants_);
  pipeline_ = program_->pipeline(*entry_, constants_);
}

const Entry &Launch::choose_version(const Program &program, const Groups &workgroup) const {
  const bool large = may_reach_large_buffer();
  const std::uint32_t invocations = workgroup[0] * workgroup[1] * workgroup[2];
  if (large || !device_->has("small-buffers"))
    if (const Entry *wide = program.wide_version(invocations))
      return *wide;
  if (large)
    fail(VKCC_ERROR_LIMIT, "it may reach a buffer of 4 GiB or more, and has no version for that; "
                           "compile it with this release, for addresses, and without narrowing or "
                           "--check=bounds");
  return program.version(invocations, [&] { return lie_apart(); });
}

Groups Launch::choose_workgroup(const vkcc_grid &grid) const {
  const Groups asked = std::to_array(grid.workgroup);
  const Groups &fixed = entry_->kernel.workgroup;
  const std::uint32_t limit = device_->info().max_workgroup_size;
  if (asked != Groups{} && fixed != Groups{} && asked != fixed)
    refuse("its workgroup size is fixed at ", shape(fixed.data()), ", but the launch asks for ",
           shape(asked.data()));
  const Groups size = fixed != Groups{} ? fixed : asked;
  if (size == Groups{}) {
    const std::uint32_t usual = std::min(usual_workgroup, std::bit_floor(limit));
    return grid.kind == VKCC_GRID_THREADS ? fit_workgroup(grid.size, usual) : Groups{usual, 1, 1};
  }
  if (std::ranges::count(size, 0U) != 0)
    refuse("the workgroup size ", shape(size.data()), " has a zero");
  if (std::ranges::max(size) > limit || std::uint64_t{size[0]} * size[1] * size[2] > limit)
    fail(VKCC_ERROR_LIMIT, "a workgroup of ", shape(size.data()), " passes the device's limit of ",
         limit, " invocations");
  return size;
}

void Launch::set_groups(const vkcc_grid &grid, const Groups &workgroup) {
  if (grid.kind == VKCC_GRID_INDIRECT) {
    if (!grid.indirect || grid.indirect_offset % 4 != 0)
      refuse("an indirect launch needs a buffer, and an offset that is a multiple of 4");
    indirect_ = view(grid.indirect, grid.indirect_offset, sizeof(Groups));
    return;
  }
  cooperative_ = grid.kind == VKCC_GRID_COOPERATIVE;
  if (grid.kind != VKCC_GRID_THREADS && grid.kind != VKCC_GRID_GROUPS &&
      grid.kind != VKCC_GRID_BLOCKS && !cooperative_)
    refuse("its vkcc_grid has no valid kind");
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = grid.size[axis];
    const std::uint64_t count = grid.kind != VKCC_GRID_THREADS
                                    ? size
                                    : size / workgroup[axis] + (size % workgroup[axis] != 0);
    if (count > UINT32_MAX / (grid.kind == VKCC_GRID_BLOCKS ? 1 : workgroup[axis]))
      fail(VKCC_ERROR_LIMIT, "the grid has 2^32 invocations or more on axis ", axis,
           ", and ids have 32 bits");
    groups_[axis] = count;
  }
}

Constants Launch::constants(const vkcc_grid &grid, const Groups &workgroup) const {
  const abi::Kernel &kernel = entry_->kernel;
  const std::uint64_t dynamic = kernel.dynamic_shared ? dynamic_shared_ : 0;
  const std::uint64_t shared =
      shared_bytes(kernel, workgroup[0] * workgroup[1] * workgroup[2]) + round_up(dynamic, 4);
  if (shared > device_->info().max_shared_bytes)
    fail(VKCC_ERROR_LIMIT, shared, " bytes of shared memory pass the device's limit of ",
         device_->info().max_shared_bytes);
  Constants values{
      {VKCC_SPEC_WORKGROUP_X, workgroup[0]},
      {VKCC_SPEC_WORKGROUP_Y, workgroup[1]},
      {VKCC_SPEC_WORKGROUP_Z, workgroup[2]},
      {VKCC_SPEC_DYNAMIC_SHARED, static_cast<std::uint32_t>(dynamic)},
      {VKCC_SPEC_INTERIOR, !descriptors_ && std::ranges::any_of(targets_, &Target::interior)}};

  const std::vector<abi::SpecConstant> &known = entry_->variant.reflection.constants;
  for (const vkcc_constant &given :
       std::span(grid.constants, grid.constants ? grid.constant_count : 0)) {
    const std::string_view name = given.name ? given.name : "";
    const auto constant = std::ranges::find(known, name, &abi::SpecConstant::name);
    if (constant == known.end())
      refuse("the module has no constant '", name, "'");
    const Type &type = entry_->variant.types[constant->type];
    std::array<std::uint32_t, 2> words{};
    within([&] { return text("constant '", name, "'"); },
           [&] { store_value(type, given.value, reinterpret_cast<std::byte *>(words.data())); });
    for (std::uint32_t i = 0; i * 4 < type.info.stored_size; ++i) {
      std::erase_if(values, [&](const auto &earlier) { return earlier[0] == constant->id + i; });
      values.push_back({constant->id + i, words[i]});
    }
  }
  return values;
}

/// Returns the pointer that the kernel sees for the start of `range`.
std::uint64_t Launch::place(const Range &range, std::int32_t binding, Dispatch &dispatch) const {
  const Allocation &memory = *range.memory;
  const std::uint64_t index =
      std::ranges::find(dispatch.used, range.memory) - dispatch.used.begin();
  if (index == dispatch.used.size())
    dispatch.used.push_back(range.memory);
  if (!descriptors_)
    return memory.address + range.offset;

  const std::uint64_t lead = memory.offset % device_->allocator().alignment();
  if (binding != abi::no_binding) {
    if (lead + memory.size > device_->info().max_binding_bytes)
      fail(VKCC_ERROR_LIMIT, "its buffer has ", memory.size,
           " bytes, and with --pointers=descriptor the device can bind ",
           device_->info().max_binding_bytes);
    dispatch.bindings.push_back({static_cast<std::uint32_t>(binding),
                                 {memory.buffer, memory.offset - lead, lead + memory.size}});
  }
  return (index + 1) << 32 | (lead + range.offset);
}

Use Launch::use_of(const Slot &slot, const Target &target) const {
  Use use{.type = slot.element,
          .writes = slot.writes,
          .writes_max = std::ranges::count(entry_->kernel.limits, abi::Limits::float64) != 0};
  // An address says nothing of how far the kernel goes.
  if (slot.reads) {
    use.read_offset = target.stored ? 0 : target.offset;
    use.read_size = target.stored ? target.buffer->size() : target.size;
  }
  return use;
}

void Launch::place_target(Queue &queue, const Slot &slot, const Target &target, std::byte *block,
                          Dispatch &dispatch) const {
  std::uint64_t pointer = 0;
  std::memcpy(&pointer, block + slot.offset, sizeof pointer);
  std::array<std::uint32_t, 2> bounds{};
  std::array<std::uint32_t, 2> marks{};
  if (target.buffer) {
    if (!target.stored && slot.element &&
        !Storage{{}, slot.element->layout}.splits_at(target.offset))
      refuse("offset ", target.offset, " lies inside a narrowed element");
    const Storage storage = target.buffer->use_as(queue, use_of(slot, target));
    const Range range = target.stored
                            ? storage.range.part(target.offset, storage.range.size - target.offset)
                            : storage.part(target.offset, target.size);
    pointer = place(range, slot.binding, dispatch);
    bounds = {static_cast<std::uint32_t>(range.offset - storage.range.offset),
              static_cast<std::uint32_t>(range.size)};
    marks = {bounds[0], static_cast<std::uint32_t>(storage.marks.offset)};
  } else if (const Range supplied = supply(queue, slot); supplied.memory) {
    pointer = place(supplied, slot.binding, dispatch);
    bounds = {0, static_cast<std::uint32_t>(supplied.size)};
  } else if (descriptors_ && slot.binding != abi::no_binding) {
    place(device_->allocator().allocate(Place::device, 16), slot.binding, dispatch);
  } else if (pointer != 0 && device_->context().shared) {
    bounds = {UINT32_MAX, UINT32_MAX};
  }
  std::memcpy(block + slot.offset, &pointer, sizeof pointer);
  if (slot.bounds >= 0)
    std::memcpy(block + slot.bounds, bounds.data(), sizeof bounds);
  if (slot.marks >= 0)
    std::memcpy(block + slot.marks, marks.data(), sizeof marks);
}

void Launch::run(Queue &queue) const {
  for (const Target &target : targets_)
    if (target.reduction && target.size != 0)
      target.buffer->fill(queue, target.offset, target.size, target.reduction->identity);
  if (copied_.empty())
    return dispatch(queue);
  Launch complete = *this;
  within(in_kernel(*entry_), [&] {
    complete.copy_constants();
    complete.choose_pipeline();
  });
  complete.dispatch(queue);
}

void Launch::dispatch(Queue &queue) const {
  if (!pipeline_)
    return;
  const abi::Kernel &kernel = entry_->kernel;
  Dispatch dispatch{.pipeline = pipeline_,
                    .reporter = kernel.reports ? entry_ : nullptr,
                    .groups = groups_,
                    .most_groups = most_groups_};
  dispatch.used.reserve(targets_.size() + 1);
  std::vector<std::byte> spill(kernel.spilled ? block_.size() : 0);
  std::byte *block = kernel.spilled ? spill.data() : &dispatch.push[VKCC_PUSH_ARGUMENTS];
  std::ranges::copy(block_, block);

  within(in_kernel(*entry_), [&] {
    // Adding marks moves a buffer, which an earlier argument may lie in too.
    for (std::size_t i = 0; i < targets_.size(); ++i)
      if (const Slot &slot = entry_->slots[i]; slot.marks >= 0 && targets_[i].buffer)
        within(in_argument(slot), [&] {
          targets_[i].buffer->use_as(
              queue, {.type = slot.element, .writes = slot.writes, .marks_writes = true});
        });
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const Slot &slot = entry_->slots[i];
      within(in_argument(slot), [&] { place_target(queue, slot, targets_[i], block, dispatch); });
    }
    if (kernel.spilled) {
      const Range range = device_->allocator().allocate(Place::device, round_up(spill.size(), 16));
      queue.write(range.part(0, spill.size()), block);
      const std::uint64_t pointer = place(range, kernel.arguments_binding, dispatch);
      std::memcpy(&dispatch.push[VKCC_PUSH_ARGUMENTS], &pointer, sizeof pointer);
    }
    // Only the host can cut a grid into parts.
    if (indirect_.buffer && most_groups_ != UINT64_MAX)
      indirect_.buffer->read(queue, indirect_.offset,
                             std::as_writable_bytes(std::span(dispatch.groups)));
    else if (indirect_.buffer)
      dispatch.indirect =
          indirect_.buffer->use_as(queue, {}).part(indirect_.offset, indirect_.size);
    if (cooperative_)
      device_->dispatch_alone(queue, dispatch);
    else if (dispatch.indirect.memory || std::ranges::count(dispatch.groups, 0U) == 0)
      queue.dispatch(dispatch);
  });
}

} // namespace vkcc::rt
