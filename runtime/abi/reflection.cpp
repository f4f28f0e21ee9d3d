#include "abi/reflection.hpp"

#include <vkcc/abi.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace vkcc::abi {
namespace {

using Names = std::vector<std::string_view>;

// Each list follows the order of its enumeration.
Names names(Policy) { return {"native", "narrow", "emulate"}; }
Names names(FloatAtomics) { return {"native", "loop"}; }
Names names(Choice) { return {"probe", "native", "soft"}; }
Names names(Pointers) { return {"address", "descriptor"}; }
Names names(SmallStorage) { return {"native", "words"}; }
Names names(Denormals) { return {"keep", "flush"}; }
Names names(Limits) { return {"double", "signed", "unsigned"}; }
Names names(ValueKind) { return {"i32", "u32", "i64", "f32", "f64", "string"}; }
Names names(TypeKind) {
  return {"bool", "signed", "unsigned", "float", "bfloat", "pointer", "array", "record", "bytes"};
}
Names names(Supply) {
  return {"none", "heap", "grid", "scratch", "shared", "tables", "buffers", "shadow"};
}
Names names(Waits) { return {"never", "words", "records"}; }
Names names(Role) { return {"none", "view", "reduction", "local"}; }
Names names(SiteKind) {
  return {"printf", "assert", "exception", "trap", "divide",       "overflow",
          "bounds", "stack",  "loop-cap",  "race", "uninitialized"};
}

/// Every known number is an integer, and the library would cast a float of any size to one.
void discard_floats(nlohmann::json &root) {
  for (std::vector pending{&root}; !pending.empty();) {
    nlohmann::json &value = *pending.back();
    pending.pop_back();
    if (value.is_number_float())
      value = nullptr;
    else if (value.is_structured())
      for (nlohmann::json &inner : value)
        pending.push_back(&inner);
  }
}

/// A runtime of version 1 would leave variables and locals out of the argument block, and one of
/// version 2 would take limits for numbers, and neither supply memory nor order workgroups.
int version_of(const Reflection &reflection) {
  if (std::ranges::any_of(reflection.kernels, [](const Kernel &k) {
        return !k.limits.empty() || k.waits != Waits::never ||
               std::ranges::any_of(k.alternatives, &Kernel::shared_scratch_size) ||
               std::ranges::any_of(k.parameters,
                                   [](const Parameter &p) { return p.supply != Supply::none; });
      }))
    return 3;
  const bool locals = std::ranges::count(reflection.types, Role::local, &Type::role) != 0;
  return locals || !reflection.variables.empty() ? 2 : 1;
}

} // namespace
} // namespace vkcc::abi

/// Unlike the library's own mapping, this one refuses a name that it does not know.
template <class Enum>
  requires requires(Enum value) { vkcc::abi::names(value); }
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json &out, Enum value) {
    out = vkcc::abi::names(value).at(static_cast<std::size_t>(value));
  }
  static void from_json(const json &in, Enum &value) {
    const auto known = vkcc::abi::names(Enum{});
    const auto found = std::ranges::find(known, in.get<std::string>());
    if (found == known.end())
      throw std::invalid_argument("unknown name " + in.dump());
    value = static_cast<Enum>(found - known.begin());
  }
};

/// Two hexadecimal digits for each byte.
template <> struct nlohmann::adl_serializer<vkcc::abi::Bytes> {
  static constexpr std::string_view digits = "0123456789abcdef";

  static void to_json(json &out, const vkcc::abi::Bytes &bytes) {
    std::string text;
    for (const std::byte byte : bytes)
      text += {digits[std::to_integer<int>(byte) / 16], digits[std::to_integer<int>(byte) % 16]};
    out = std::move(text);
  }
  static void from_json(const json &in, vkcc::abi::Bytes &bytes) {
    const auto &text = in.get_ref<const std::string &>();
    if (text.size() % 2 != 0 || text.find_first_not_of(digits) != text.npos)
      throw std::invalid_argument("a value is not hexadecimal");
    bytes.resize(text.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = std::byte(digits.find(text[2 * i]) * 16 + digits.find(text[2 * i + 1]));
  }
};

namespace vkcc::abi {

// A missing field takes its default, so that later releases can add fields.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Mode, float64, int64, float_atomics, fma, rounding,
                                                pointers, small_storage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Field, name, type, offset, stored_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, kind, name, size, stored_size, element, count,
                                                const_element, fields, role, identity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Parameter, name, type, offset, variable, supply)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PointerSlot, offset, binding, reads, writes, bounds,
                                                marks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Site, kind, file, line, column, message, values,
                                                format, dynamic_format, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SpecConstant, name, id, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Variable, name, type, constant, by_value, initial,
                                                symbol, read_only)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    Kernel, name, workgroup, parameters, pointers, arguments_size, spilled, arguments_binding,
    reports, report_binding, report_id, sites, shared_size, dynamic_shared, private_size, features,
    narrowed_float64, narrowed_int64, capabilities, extensions, ids, shared_per_invocation, apart,
    alternatives, limits, wide, direct, system_atomics, symbol, waits, scratch_size,
    shared_scratch_size, any_subgroup_size, shadow_size, shadow_factor, fixable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reflection, mode, fast_math, denormals,
                                                only_without_float64, types, constants, variables,
                                                kernels, tables)

std::string to_json_text(const Reflection &reflection, bool indented) {
  nlohmann::json json = reflection;
  json["abi"] = version_of(reflection);
  return json.dump(indented ? 2 : -1, ' ', /*ensure_ascii=*/true,
                   nlohmann::json::error_handler_t::replace);
}

std::variant<Reflection, std::string> from_json_text(std::string_view text) {
  try {
    auto json = nlohmann::json::parse(text);
    discard_floats(json);
    const auto version = json.at("abi").get<std::int64_t>();
    if (version > VKCC_ABI_VERSION)
      return "it has ABI version " + std::to_string(version) + ", and this runtime reads up to " +
             std::to_string(VKCC_ABI_VERSION) + "; use a newer librt-vk";
    if (json.value("fast_math", false))
      json.emplace("denormals", Denormals::flush); // unless it says otherwise
    return json.get<Reflection>();
  } catch (const std::exception &error) {
    return std::string("its reflection is damaged: ") + error.what();
  }
}

std::string checksum(std::span<const std::uint32_t> before, std::span<const std::uint32_t> after) {
  std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a, a word at a time
  for (const auto part : {before, after})
    for (const std::uint32_t word : part)
      hash = (hash ^ word) * 0x100000001b3;
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016llx", static_cast<unsigned long long>(hash));
  return text.data();
}

} // namespace vkcc::abi
