// The part of a launch that checks the arguments, and packs them into the block.
#include "exec/launch.hpp"

#include <algorithm>
#include <cstring>

namespace vkcc::rt {
namespace {

/// Where a view keeps its count, after its pointer.
constexpr std::size_t count_offset = 8;

LayoutRef layout_of(const Slot &slot) { return slot.element ? slot.element->layout : nullptr; }

bool is_buffer(const vkcc_arg &arg) {
  return arg.kind == VKCC_ARG_BUFFER || arg.kind == VKCC_ARG_FROM_IDENTITY;
}

std::uint64_t bytes_of(const vkcc_arg &arg) {
  const std::uint64_t whole = arg.buffer ? arg.buffer->buffer->size() : 0;
  return !arg.buffer || arg.size == VKCC_WHOLE_SIZE ? whole - std::min(whole, arg.offset)
                                                    : arg.size;
}

} // namespace

void Launch::set_arguments(Variables &variables, std::span<const vkcc_arg> args) {
  const std::vector<vkcc_field> &parameters = entry_->parameters;
  if (args.size() != entry_->info.parameter_count)
    refuse("it takes ", entry_->info.parameter_count, " arguments, but was given ", args.size());
  for (std::size_t i = 0; i < args.size(); ++i)
    within(
        [&] {
          const char *name = parameters[i].name;
          return text("argument '", *name ? name : text("#", i + 1), "'");
        },
        [&] { set_argument(parameters[i], args[i]); });

  std::vector<vkcc_buffer> storage;
  for (std::size_t i = args.size(); i < parameters.size(); ++i) {
    if (const abi::Supply supply = entry_->kernel.parameters[i].supply;
        supply != abi::Supply::none) {
      storage.push_back({supply == abi::Supply::heap ? variables.heap() : nullptr, nullptr});
      continue;
    }
    const abi::Variable &info =
        entry_->variant.reflection.variables[entry_->kernel.parameters[i].variable];
    const std::shared_ptr<Variable> variable = variables.get(*module_, info.name);
    storage.push_back({variable->buffer(), nullptr});
    if (info.by_value != !variable->buffer())
      fail(VKCC_ERROR_INVALID_MODULE, "its variants disagree on variable '", info.name, "'");
    if (info.by_value)
      copied_.emplace_back(i, variable);
  }

  targets_.reserve(entry_->slots.size());
  for (const Slot &slot : entry_->slots) {
    vkcc_buffer *own =
        slot.parameter < args.size() ? nullptr : &storage[slot.parameter - args.size()];
    if (own && !own->buffer && supply_of(slot) != abi::Supply::none)
      targets_.push_back({.aligned = true}); // until `dispatch`
    else if (own && !own->buffer)
      targets_.push_back({.interior = true}); // until `copy_constants`
    else
      targets_.push_back(within(in_argument(slot), [&] {
        return find_target(slot, own ? vkcc_arg_buffer(own) : args[slot.parameter]);
      }));
  }
  check_conflicts();
}

void Launch::set_argument(const vkcc_field &parameter, const vkcc_arg &arg) {
  const Type &type = *parameter.type;
  std::byte *stored = block_.data() + parameter.stored_offset;
  if (arg.kind == VKCC_ARG_FROM_IDENTITY && type.identity.empty())
    refuse("its type, '", type.info.name, "', is no reduction with a known identity");
  if (type.info.role == VKCC_ROLE_LOCAL)
    return set_local(type, arg, stored);
  if (arg.kind == VKCC_ARG_UNCHECKED)
    return store_value(type, vkcc_arg_bytes(arg.data, arg.size), stored);
  if (!is_buffer(arg) || (type.info.kind != VKCC_TYPE_POINTER && type.info.role == VKCC_ROLE_NONE))
    return store_value(type, arg, stored);
  if (type.info.role == VKCC_ROLE_NONE)
    return;
  const vkcc_type_info &element = type.info.element->info;
  const std::uint32_t size = std::max(element.size, 1U), count = bytes_of(arg) / size;
  if (count != bytes_of(arg) / size)
    fail(VKCC_ERROR_LIMIT, "a view has fewer than 2^32 elements; pass a pointer and a count");
  if (bytes_of(arg) % size != 0)
    refuse("its ", bytes_of(arg), " bytes are not a whole number of '", element.name, "'");
  if (count == 0 && type.info.role == VKCC_ROLE_REDUCTION)
    refuse("a reduction needs a buffer with at least one element");
  std::memcpy(stored + count_offset, &count, sizeof count);
}

/// The words are an offset in the shared memory that is sized at launch, and then the extents.
void Launch::set_local(const Type &type, const vkcc_arg &arg, std::byte *stored) {
  const std::size_t dimensions = type.info.stored_size / 4 - 1;
  std::array<std::uint32_t, 4> words{0, 1, 1, 1};
  if (arg.kind == VKCC_ARG_BYTES)
    store_value(type, arg, reinterpret_cast<std::byte *>(words.data()));
  else if (arg.kind == VKCC_ARG_EXTENTS && arg.data && arg.size == dimensions)
    std::memcpy(&words[1], arg.data, 4 * dimensions);
  else
    refuse("its type, '", type.info.name, "', takes ", dimensions, " extents, as in vkcc::local");

  std::uint64_t size = type.info.element->info.stored_size;
  for (const std::uint32_t extent : std::span(words).subspan(1)) {
    size *= extent;
    if (size > UINT32_MAX)
      fail(VKCC_ERROR_LIMIT, "4 GiB of shared memory pass the device's limit of ",
           device_->info().max_shared_bytes);
  }
  dynamic_shared_ = round_up(dynamic_shared_, 16);
  words[0] = dynamic_shared_;
  dynamic_shared_ += size;
  std::memcpy(stored, words.data(), type.info.stored_size);
}

bool Launch::lie_apart() const {
  for (std::size_t a = 0; a < targets_.size(); ++a) {
    if (!targets_[a].aligned)
      return false;
    for (std::size_t b = 0; entry_->slots[a].writes && b < targets_.size(); ++b)
      if (a != b && targets_[a].buffer && targets_[a].buffer == targets_[b].buffer)
        return false;
  }
  return true;
}

bool Launch::may_reach_large_buffer() const {
  const auto is_large = [](const Target &target) {
    return target.buffer && target.buffer->size() > largest_small_buffer;
  };
  // An address outside all buffers may lead into one. So may those in constants, which come later.
  const auto is_unknown = [](const Target &target) { return !target.buffer && target.interior; };
  return std::ranges::any_of(targets_, is_large) ||
         (device_->has_large_addresses() && !descriptors_ &&
          (!entry_->kernel.direct || std::ranges::any_of(targets_, is_unknown)));
}

void Launch::copy_constants() {
  for (const auto &[index, variable] : copied_) {
    const vkcc_field &parameter = entry_->parameters[index];
    const std::vector<std::byte> value = variable->copy();
    const vkcc_arg arg = vkcc_arg_bytes(value.data(), value.size());
    within([&] { return text("variable '", parameter.name, "'"); },
           [&] { store_value(*parameter.type, arg, block_.data() + parameter.stored_offset); });
    for (std::size_t i = 0; i < targets_.size(); ++i)
      if (const Slot &slot = entry_->slots[i]; slot.parameter == index)
        targets_[i] = within(in_argument(slot), [&] { return find_target(slot, arg); });
  }
  check_conflicts();
}

Launch::Target Launch::view(vkcc_buffer *handle, std::uint64_t offset, std::uint64_t size) const {
  const Buffer &buffer = *handle->buffer;
  if (&buffer.device() != device_)
    refuse("the buffer belongs to another device");
  buffer.require_inside(offset, size);
  return {handle->buffer, offset, size};
}

Launch::Target Launch::find_target(const Slot &slot, const vkcc_arg &arg) const {
  Target target;
  if (!is_buffer(arg)) {
    std::uint64_t address = 0;
    std::memcpy(&address, &block_[slot.offset], sizeof address);
    std::tie(target.buffer, target.offset) = device_->find_address(address);
    target.stored = true;
    target.interior = address != 0 && !target.buffer;
    // The program's own Vulkan buffers have addresses that we do not know.
    if (address != 0 && !target.buffer && (slot.reads || slot.writes) &&
        (descriptors_ || (!device_->context().shared && arg.kind != VKCC_ARG_UNCHECKED)))
      refuse("it is not the address of a buffer on this device; use Buffer::address or "
             "vkcc_buffer_get_address");
  } else if (arg.buffer) {
    target = view(arg.buffer, arg.offset, bytes_of(arg));
    const vkcc_type_info *element = slot.element ? &slot.element->info : nullptr;
    if (element && is_number(element->kind) && arg.offset % element->size != 0)
      refuse("offset ", arg.offset, " is not aligned for '", element->name, "'");
  }
  target.interior |= target.offset != 0;
  // Narrowing moves an offset.
  target.aligned = target.buffer ? target.buffer->aligned() &&
                                       (layout_of(slot) ? target.offset : target.offset % 16) == 0
                                 : !target.interior;
  if (arg.kind == VKCC_ARG_FROM_IDENTITY)
    target.reduction = entry_->parameters[slot.parameter].type;
  if (target.buffer && slot.element) {
    target.buffer->require_elements(*slot.element);
    const std::uint64_t count = target.buffer->size() / std::max(slot.element->info.size, 1U);
    if (entry_->kernel.narrowed_int64 && count > INT32_MAX)
      fail(VKCC_ERROR_OVERFLOW, "the buffer has ", count,
           " elements, more than --int64=narrow can index; compile with --int64=emulate");
  }
  return target;
}

void Launch::check_conflicts() const {
  const std::vector<Slot> &slots = entry_->slots;
  for (std::size_t a = 0; a < slots.size(); ++a) {
    if (!targets_[a].buffer || !layout_of(slots[a]))
      continue;
    for (std::size_t b = 0; b < slots.size(); ++b)
      if (targets_[a].buffer == targets_[b].buffer &&
          !same(layout_of(slots[a]), layout_of(slots[b])))
        refuse("arguments '", slots[a].name, "' and '", slots[b].name,
               "' share a buffer, but narrowing stores their elements differently; compile with "
               "emulate for narrow");
  }
  for (const Type *type : entry_->linked_narrow_types)
    if (device_->addresses_lack(type->layout))
      refuse("it follows pointers in buffers to narrowed '", type->info.name,
             "', but no buffer whose address was taken is stored so; use emulate for narrow, or "
             "call vkcc_buffer_store_as first");
}

} // namespace vkcc::rt
