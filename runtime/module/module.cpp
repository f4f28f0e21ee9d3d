#include "module/module.hpp"

#include "support/error.hpp"

#include <vkcc/abi.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <tuple>

namespace vkcc::rt {
namespace {

constexpr std::uint32_t largest_arguments = 1 << 24;

void require(bool condition, std::string_view what) {
  if (!condition)
    fail(VKCC_ERROR_INVALID_MODULE, "its reflection is damaged: ", what);
}

std::string options_of(const abi::Mode &mode) {
  const auto name = [](auto value, std::initializer_list<const char *> names) {
    return names.begin()[static_cast<std::size_t>(value)];
  };
  return text("--float64=", name(mode.float64, {"native", "narrow", "emulate"}),
              " --int64=", name(mode.int64, {"native", "narrow", "emulate"}),
              " --float-atomics=", name(mode.float_atomics, {"native", "loop"}),
              " --pointers=", name(mode.pointers, {"address", "descriptor"}),
              " --small-storage=", name(mode.small_storage, {"native", "words"}));
}

/// Exact results come before speed. Of a kernel's versions, the later is the faster.
auto cost(const Entry *entry) {
  const abi::Mode &mode = entry->variant.reflection.mode;
  return std::tuple(entry->kernel.narrowed_float64, entry->kernel.narrowed_int64,
                    entry->kernel.shared_scratch_size != 0, entry->kernel.shared_per_invocation,
                    mode.float64, mode.int64, mode.pointers, mode.float_atomics, mode.small_storage,
                    entry->variant.index, -entry->position);
}

void check_bindings(const abi::Kernel &kernel) {
  std::set<std::int32_t> seen;
  const auto add = [&](std::int32_t binding) {
    require(binding == abi::no_binding || (binding >= 0 && seen.insert(binding).second),
            "a binding is negative or used twice");
  };
  add(kernel.report_binding);
  add(kernel.arguments_binding);
  for (const abi::PointerSlot &slot : kernel.pointers)
    add(slot.binding);
  require(seen.empty() || std::ranges::count(kernel.features, "samplers") == 0,
          "a kernel has both bindings and samplers");
}

void check_variable(const Variant &variant, const abi::Parameter &parameter) {
  const std::vector<abi::Variable> &variables = variant.reflection.variables;
  require(static_cast<std::size_t>(parameter.variable) < variables.size(), "a variable is unknown");
  const abi::Variable &variable = variables[parameter.variable];
  const Type &type = variant.types[parameter.type];
  const Type *pointee = type.info.kind == VKCC_TYPE_POINTER ? type.info.element : nullptr;
  require(&variant.types[variable.type] == (variable.by_value ? &type : pointee),
          "a variable has two types");
}

std::vector<const Type *> find_linked_narrow_types(const std::vector<Slot> &slots) {
  std::vector<const Type *> found;
  std::vector<const Type *> pending;
  std::set<const Type *> seen{nullptr};
  const auto visit = [&](const Type *type) {
    if (seen.insert(type).second)
      pending.push_back(type);
  };
  for (const Slot &slot : slots)
    visit(slot.element);
  while (!pending.empty()) {
    const Type *type = pending.back();
    pending.pop_back();
    if (type->info.kind == VKCC_TYPE_POINTER && type->info.element->layout)
      found.push_back(type->info.element);
    visit(type->info.element);
    for (const vkcc_field &field : type->fields)
      visit(field.type);
  }
  return found;
}

const std::vector<Type> &types_for(Variant &variant, const abi::Kernel &kernel) {
  require(kernel.limits.size() <= 3, "a kernel has too many limits");
  if (kernel.limits.empty())
    return variant.types;
  const auto [found, added] = variant.types_with_limits.try_emplace(kernel.limits);
  if (added)
    found->second = resolve_types(variant.reflection.types, kernel.limits);
  return found->second;
}

bool same_arguments(const abi::Kernel &a, const abi::Kernel &b) {
  const auto place = [](const abi::Parameter &parameter) {
    return std::tuple(parameter.type, parameter.offset, parameter.variable, parameter.supply);
  };
  return a.arguments_size == b.arguments_size &&
         std::ranges::equal(a.parameters, b.parameters, {}, place, place) &&
         std::ranges::equal(a.pointers, b.pointers, {}, &abi::PointerSlot::offset,
                            &abi::PointerSlot::offset);
}

bool same_signature(const Entry &a, const Entry &b) {
  const auto shape = [](const vkcc_field &parameter) {
    const vkcc_type_info &type = parameter.type->info;
    return std::tuple(type.kind, type.size, type.element ? type.element->info.size : 0);
  };
  return std::ranges::equal(std::span(a.info.parameters, a.info.parameter_count),
                            std::span(b.info.parameters, b.info.parameter_count), {}, shape, shape);
}

/// The item called `name`, which may leave out namespaces. An empty name suits any.
template <class Item>
const Item &find_named(const std::vector<Item> &items, std::string_view name, const char *noun) {
  std::vector<const Item *> matches;
  for (const Item &item : items) {
    if (item.name == name)
      return item;
    if (name.empty() || std::string_view(item.name).ends_with(text("::", name)))
      matches.push_back(&item);
  }
  if (matches.size() == 1)
    return *matches.front();
  if (items.empty())
    refuse("the module has no ", noun, "s");
  std::string names;
  for (const Item &item : items)
    if (matches.empty() || std::ranges::count(matches, &item) != 0)
      join(names, item.name);
  if (matches.empty())
    refuse("the module has no ", noun, " '", name, "'; it has ", names);
  if (name.empty())
    refuse("the module has several ", noun, "s; name one of ", names);
  refuse("'", name, "' could be any of the ", noun, "s ", names);
}

} // namespace

Entry::Entry(Variant &owner, const abi::Kernel &main, const abi::Kernel &reflected, bool is_wide)
    : variant(owner), kernel(reflected), name(main.name), types(types_for(owner, main)),
      position(static_cast<std::ptrdiff_t>(owner.entries.size())), wide(is_wide) {
  const auto inside = [&](std::uint64_t offset, std::uint64_t size) {
    return offset + size <= kernel.arguments_size;
  };
  require(kernel.arguments_size <=
              (kernel.spilled ? largest_arguments : VKCC_PUSH_LIMIT - VKCC_PUSH_ARGUMENTS),
          "an argument block is too large");
  require(std::ranges::count(kernel.workgroup, 0U) % 3 == 0, "a workgroup size is zero");
  require(std::ranges::is_sorted(kernel.ids, {}, [](const auto &ids) { return ids[1]; }),
          "ids are out of order");
  require(kernel.fixable.size() <= VKCC_MOST_FIXED &&
              std::ranges::all_of(kernel.fixable, [&](std::uint32_t at) { return inside(at, 4); }),
          "a fixable word lies outside its argument block");
  check_bindings(kernel);
  std::uint32_t written = 0;
  for (const abi::Parameter &parameter : kernel.parameters) {
    require(parameter.type < variant.types.size() &&
                inside(parameter.offset, variant.types[parameter.type].info.stored_size),
            "a parameter lies outside its argument block");
    if (parameter.in_source())
      require(written++ == parameters.size(), "a parameter follows a variable");
    else if (parameter.supply != abi::Supply::none)
      require(parameter.variable == abi::no_variable, "a variable is supplied too");
    else
      check_variable(variant, parameter);
    parameters.push_back({parameter.name.c_str(), &types[parameter.type], 0, parameter.offset});
  }
  for (const abi::PointerSlot &pointer : kernel.pointers) {
    const auto holder = std::ranges::find_if(parameters, [&](const vkcc_field &parameter) {
      return pointer.offset >= parameter.stored_offset &&
             pointer.offset - parameter.stored_offset < parameter.type->info.stored_size;
    });
    require(holder != parameters.end() && inside(pointer.offset, 8) &&
                (pointer.bounds < 0 || inside(pointer.bounds, 8)) &&
                (pointer.marks < 0 || inside(pointer.marks, 8)),
            "a pointer lies outside its argument block");
    const std::uint32_t position = holder - parameters.begin();
    const Member member = member_at(*holder->type, pointer.offset - holder->stored_offset, true);
    slots.push_back(
        {pointer, (*holder->name ? holder->name : text("#", position + 1)) + member.path, position,
         member.type->info.kind == VKCC_TYPE_POINTER ? member.type->info.element : nullptr});
  }
  linked_narrow_types = find_linked_narrow_types(slots);

  const abi::Mode &mode = variant.reflection.mode;
  info = {.name = name.c_str(),
          .variant = variant.index,
          .mode = variant.mode.c_str(),
          .float64 = static_cast<vkcc_policy>(mode.float64),
          .int64 = static_cast<vkcc_policy>(mode.int64),
          .workgroup = {kernel.workgroup[0], kernel.workgroup[1], kernel.workgroup[2]},
          .shared_bytes = kernel.shared_size,
          .parameter_count = written,
          .parameters = parameters.data(),
          .system_atomics = kernel.system_atomics,
          .waits = kernel.waits != abi::Waits::never};
}

Variant::Variant(const vkcc_code &code, std::uint32_t position)
    : index(position), words(code.data ? code.size / 4 : 0) {
  if (!words.empty())
    std::memcpy(words.data(), code.data, words.size() * 4);
  reflection = read_reflection(words);
  if (code.size % 4 != 0)
    fail(VKCC_ERROR_INVALID_MODULE, "it is damaged: its size is not a multiple of 4");
  types = resolve_types(reflection.types);
  mode = options_of(reflection.mode);
  for (const abi::SpecConstant &constant : reflection.constants)
    require(constant.id >= VKCC_SPEC_FIRST_USER && constant.type < types.size() &&
                is_number(types[constant.type].info.kind) && types[constant.type].info.size <= 8,
            "a constant has a bad id or type");
  for (const abi::Variable &variable : reflection.variables)
    require(variable.type < types.size() &&
                variable.initial.size() <= types[variable.type].info.size &&
                (!variable.by_value || variable.constant),
            "a variable has a bad type or value");
  for (const abi::Kernel &kernel : reflection.kernels) {
    require(!kernel.apart, "a kernel has no version for all launches");
    entries.emplace_back(*this, kernel, kernel, false);
    for (const auto *versions : {&kernel.alternatives, &kernel.wide})
      for (const abi::Kernel &version : *versions) {
        // The runtime never mixes those that keep shared variables in scratch space with others.
        const auto like = std::ranges::find_if(*versions, &abi::Kernel::shared_scratch_size);
        require(same_arguments(version, version.shared_scratch_size != 0 ? *like : kernel),
                "a kernel's versions have different arguments");
        entries.emplace_back(*this, kernel, version, versions == &kernel.wide);
      }
  }
}

Module::Module(std::span<const vkcc_code> variants) {
  if (variants.empty())
    refuse("a module needs at least one variant");
  for (const vkcc_code &code : variants) {
    const std::uint32_t index = variants_.size();
    within([&] { return text("cannot load ", code.name ? code.name : text("variant ", index)); },
           [&] {
             for (const Entry &entry : variants_.emplace_back(code, index).entries)
               add(entry);
             add_variables(variants_.back());
           });
  }
  for (vkcc_kernel &kernel : kernels_)
    std::ranges::sort(kernel.entries, {}, cost);
}

void Module::add(const Entry &entry) {
  const auto kernel = std::ranges::find(kernels_, entry.name, &vkcc_kernel::name);
  if (!entry.kernel.symbol.empty())
    kernel_symbols_.try_emplace(entry.kernel.symbol, kernel - kernels_.begin());
  if (kernel == kernels_.end())
    kernels_.push_back({this, entry.name, {&entry}});
  else if (same_signature(*kernel->entries.front(), entry))
    kernel->entries.push_back(&entry);
  else
    fail(VKCC_ERROR_INVALID_MODULE, "it is no variant of the others: kernel '", kernel->name,
         "' has different parameters");
}

void Module::add_variables(const Variant &variant) {
  for (const abi::Variable &variable : variant.reflection.variables) {
    const Type &type = variant.types[variable.type];
    const auto known = std::ranges::find(variables_, variable.name, &vkcc_variable_info::name);
    if (!variable.symbol.empty())
      variable_symbols_.try_emplace(variable.symbol, known - variables_.begin());
    if (known == variables_.end())
      variables_.push_back({variable.name.c_str(), &type, variable.constant, variable.read_only});
    else if (known->type->info.size != type.info.size || known->constant != variable.constant)
      fail(VKCC_ERROR_INVALID_MODULE, "it is no variant of the others: variable '", variable.name,
           "' has a different type");
  }
}

const vkcc_kernel &Module::find(std::string_view name) const {
  const auto known = kernel_symbols_.find(name);
  return known != kernel_symbols_.end() ? kernels_[known->second]
                                        : find_named(kernels_, name, "kernel");
}

const vkcc_variable_info &Module::find_variable(std::string_view name) const {
  const auto known = variable_symbols_.find(name);
  return known != variable_symbols_.end() ? variables_[known->second]
                                          : find_named(variables_, name, "variable");
}

} // namespace vkcc::rt
