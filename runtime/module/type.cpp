#include "module/type.hpp"

#include "module/small_float.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace vkcc::rt {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(void *) == 8,
              "kernels share the layout of a little-endian 64-bit host");

constexpr int deepest_nesting = 128;

vkcc_type_kind public_kind(abi::TypeKind kind) {
  constexpr std::array kinds{VKCC_TYPE_BOOL,  VKCC_TYPE_SIGNED, VKCC_TYPE_UNSIGNED,
                             VKCC_TYPE_FLOAT, VKCC_TYPE_BFLOAT, VKCC_TYPE_POINTER,
                             VKCC_TYPE_ARRAY, VKCC_TYPE_RECORD, VKCC_TYPE_BYTES};
  return kinds.at(static_cast<std::size_t>(kind));
}

bool is_scalar_size(vkcc_type_kind kind, std::uint32_t size) {
  switch (kind) {
  case VKCC_TYPE_BOOL:
    return size == 1;
  case VKCC_TYPE_BFLOAT:
    return size == 2;
  case VKCC_TYPE_FLOAT:
    return size == 2 || size == 4 || size == 8;
  case VKCC_TYPE_POINTER:
    return size == 8;
  case VKCC_TYPE_BYTES:
    return true;
  default:
    return std::has_single_bit(size) && size <= 16;
  }
}

class Resolver {
public:
  Resolver(const std::vector<abi::Type> &types, const std::vector<abi::Limits> &limits)
      : given_(types), limits_(limits), types_(types.size()), heights_(types.size()) {}

  std::vector<Type> run() {
    for (std::uint32_t i = 0; i < given_.size(); ++i)
      resolve(i, 0);
    for (std::uint32_t i = 0; i < given_.size(); ++i)
      if (given_[i].role != abi::Role::none)
        resolve_role(i);
    return std::move(types_);
  }

private:
  static void require(bool condition, std::uint32_t index) {
    if (!condition)
      fail(VKCC_ERROR_INVALID_MODULE, "its reflection is damaged: type ", index, " is impossible");
  }

  static Layout::Run run_of(const Type &type, std::uint32_t offset, std::uint32_t stored_offset,
                            std::uint32_t count) {
    return {type.layout, offset, stored_offset,
            type.info.size / (type.layout ? type.layout->size() : 1) * count};
  }

  const Type &resolve(std::uint32_t index, int depth) {
    require(index < given_.size() && depth < deepest_nesting, index);
    Type &type = types_[index];
    if (heights_[index] != 0)
      return type;
    const abi::Type &given = given_[index];
    type.info = {public_kind(given.kind), given.name.c_str(), given.size, given.stored_size};
    require(given.stored_size <= given.size && (given.size == 0 || given.stored_size != 0), index);
    int height = 1;
    const auto part = [&](std::uint32_t inner) -> const Type & {
      const Type &resolved = resolve(inner, depth + 1);
      height = std::max(height, heights_[inner] + 1);
      return resolved;
    };

    if (given.kind == abi::TypeKind::array) {
      const Type &element = part(given.element);
      require(std::uint64_t{element.info.size} * given.count == given.size &&
                  std::uint64_t{element.info.stored_size} * given.count == given.stored_size,
              index);
      type.info.element = &element;
      type.info.count = given.count;
      type.layout = given.count != 0 ? element.layout : nullptr;
    } else if (given.kind == abi::TypeKind::record) {
      std::vector<Layout::Run> runs;
      for (const abi::Field &field : given.fields) {
        const Type &member = part(field.type);
        require(std::uint64_t{field.offset} + member.info.size <= given.size &&
                    std::uint64_t{field.stored_offset} + member.info.stored_size <=
                        given.stored_size,
                index);
        type.fields.push_back({field.name.c_str(), &member, field.offset, field.stored_offset});
        // An empty base class overlaps the first field.
        if (member.info.kind != VKCC_TYPE_RECORD || !member.fields.empty())
          runs.push_back(run_of(member, field.offset, field.stored_offset, 1));
      }
      type.info.fields = type.fields.data();
      type.info.count = type.fields.size();
      type.layout = Layout::record(runs, given.size, given.stored_size);
    } else {
      resolve_scalar(index);
    }
    require(height < deepest_nesting, index);
    heights_[index] = height;
    return type;
  }

  void resolve_role(std::uint32_t index) {
    const abi::Type &given = given_[index];
    require(given.kind == abi::TypeKind::record && given.element < given_.size(), index);
    require(given.role == abi::Role::local
                ? given.count >= 1 && given.count <= 3 && given.stored_size == 4 * (given.count + 1)
                : given.stored_size >= 12,
            index);
    require(given.identity.empty() || given.identity.size() == given_[given.element].size, index);
    Type &type = types_[index];
    type.info.role = static_cast<vkcc_role>(given.role);
    type.info.element = &types_[given.element];
    type.info.const_element = given.const_element;
    type.identity = given.identity;
  }

  void resolve_scalar(std::uint32_t index) {
    const abi::Type &given = given_[index];
    Type &type = types_[index];
    const vkcc_type_kind kind = type.info.kind;
    require(is_scalar_size(kind, given.size), index);
    if (kind == VKCC_TYPE_POINTER) {
      require(given.element < given_.size(), index);
      type.info.element = &types_[given.element];
      type.info.const_element = given.const_element;
    }
    if (given.stored_size == given.size)
      return;
    require(is_number(kind) && given.size == 8 && given.stored_size == 4, index);
    using enum Layout::Kind;
    const auto keeps = [&](abi::Limits which) { return std::ranges::count(limits_, which) != 0; };
    if (kind == VKCC_TYPE_FLOAT)
      type.layout = Layout::scalar(float64);
    else if (kind == VKCC_TYPE_SIGNED)
      type.layout = Layout::scalar(keeps(abi::Limits::signed64) ? signed64_with_limits : signed64);
    else
      type.layout =
          Layout::scalar(keeps(abi::Limits::unsigned64) ? unsigned64_with_limits : unsigned64);
  }

  const std::vector<abi::Type> &given_;
  const std::vector<abi::Limits> &limits_;
  std::vector<Type> types_;
  std::vector<int> heights_; ///< 0 until the type is resolved
};

std::vector<abi::Type> scalar_descriptions() {
  std::vector<abi::Type> types;
  const auto add = [&](abi::TypeKind kind, const std::string &name, std::uint32_t size) {
    types.push_back({kind, name, size, size});
    if (size == 8)
      types.push_back({kind, name, size, 4});
  };
  for (std::uint32_t size = 1; size <= 8; size *= 2) {
    add(abi::TypeKind::signed_integer, text("int", size * 8, "_t"), size);
    add(abi::TypeKind::unsigned_integer, text("uint", size * 8, "_t"), size);
  }
  add(abi::TypeKind::boolean, "bool", 1);
  add(abi::TypeKind::bfloat, "bfloat16", 2);
  add(abi::TypeKind::floating, "half", 2);
  add(abi::TypeKind::floating, "float", 4);
  add(abi::TypeKind::floating, "double", 8);
  return types;
}

using Scalar = std::array<std::byte, 16>;

template <class T> Scalar bytes_of(T value) {
  Scalar bytes{};
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

template <class Number> Scalar float_bytes(const vkcc_type_info &type, Number value) {
  if (type.size == 2)
    return bytes_of((type.kind == VKCC_TYPE_FLOAT ? half_format : bfloat_format).encode(value));
  return type.size == 4 ? bytes_of(static_cast<float>(value))
                        : bytes_of(static_cast<double>(value));
}

Scalar number_bytes(const vkcc_type_info &type, const vkcc_arg &value) {
  const bool floating = type.kind == VKCC_TYPE_FLOAT || type.kind == VKCC_TYPE_BFLOAT;
  if (!is_number(type.kind) || (value.kind == VKCC_ARG_FLOAT && !floating))
    refuse("its type is '", type.name, "', but it was given ",
           value.kind == VKCC_ARG_FLOAT ? "a floating-point number" : "an integer");
  if (value.kind == VKCC_ARG_FLOAT)
    return float_bytes(type, value.float_value);
  const bool negative = value.kind == VKCC_ARG_SIGNED && value.signed_value < 0;
  if (floating)
    return negative ? float_bytes(type, value.signed_value)
                    : float_bytes(type, value.unsigned_value);

  const bool is_signed = type.kind == VKCC_TYPE_SIGNED;
  const unsigned digits = type.kind == VKCC_TYPE_BOOL ? 1 : type.size * 8 - is_signed;
  const unsigned needed = std::bit_width(negative ? ~value.unsigned_value : value.unsigned_value);
  if ((negative && !is_signed) || needed > digits)
    refuse(negative ? text(value.signed_value) : text(value.unsigned_value),
           " does not fit its type, '", type.name, "'");
  return bytes_of(std::array{value.unsigned_value, negative ? ~std::uint64_t{0} : 0});
}

void convert(const Type &type, const std::byte *host, std::byte *stored, std::size_t count,
             bool is_array) {
  if (!type.layout)
    std::copy_n(host, count * type.info.size, stored);
  else if (const auto misfit =
               type.layout->to_stored(host, stored, type.info.size / type.layout->size() * count))
    refuse_misfit(type, host, *misfit, is_array);
}

} // namespace

std::vector<Type> resolve_types(const std::vector<abi::Type> &types,
                                const std::vector<abi::Limits> &limits) {
  return Resolver(types, limits).run();
}

const Type *scalar_type(vkcc_type_kind kind, std::size_t size, bool narrowed) {
  static const std::vector<abi::Type> descriptions = scalar_descriptions();
  static const std::vector<Type> types = resolve_types(descriptions);
  for (const Type &type : types)
    if (type.info.kind == kind && type.info.size == size &&
        type.info.stored_size == (narrowed && size == 8 ? 4 : size))
      return &type;
  return nullptr;
}

bool is_number(vkcc_type_kind kind) { return kind >= VKCC_TYPE_BOOL && kind <= VKCC_TYPE_BFLOAT; }

Member member_at(const Type &type, std::uint64_t offset, bool stored) {
  const auto size = [&](const Type *part) {
    return stored ? part->info.stored_size : part->info.size;
  };
  const auto start = [&](const vkcc_field &field) {
    return stored ? field.stored_offset : field.offset;
  };
  if (type.info.kind == VKCC_TYPE_ARRAY && offset < size(&type)) {
    const Type *element = type.info.element;
    const Member inner = member_at(*element, offset % size(element), stored);
    return {inner.type, text("[", offset / size(element), "]", inner.path)};
  }
  // Backwards, since a field may lie in the padding at the end of a base class.
  // NOLINTNEXTLINE(modernize-loop-convert): older clang cannot compile libstdc++ 12's views.
  for (auto field = type.fields.rbegin(); field != type.fields.rend(); ++field)
    if (offset >= start(*field) && offset - start(*field) < size(field->type) &&
        (field->type->info.kind != VKCC_TYPE_RECORD || !field->type->fields.empty())) {
      const Member inner = member_at(*field->type, offset - start(*field), stored);
      return {inner.type, text(".", field->name, inner.path)};
    }
  return {&type, ""};
}

void refuse_misfit(const Type &type, const std::byte *host, std::size_t offset, bool is_array) {
  const Member member = member_at(type, offset % type.info.size, false);
  std::uint64_t bits = 0;
  std::memcpy(&bits, host + offset, sizeof bits);
  std::string where = is_array ? text("element ", offset / type.info.size) : "";
  if (!member.path.empty())
    join(where, text("field ", member.path));
  fail(VKCC_ERROR_OVERFLOW, where.empty() ? "its value" : where, " is ",
       member.type->info.kind == VKCC_TYPE_SIGNED ? text(static_cast<std::int64_t>(bits))
                                                  : text(bits),
       ", which does not fit the 32 bits of --int64=narrow; compile with --int64=emulate");
}

void to_stored(const Type &type, const std::byte *host, std::byte *stored, std::size_t count) {
  convert(type, host, stored, count, true);
}

void to_host(const Type &type, const std::byte *stored, std::byte *host, std::size_t count) {
  if (type.layout)
    type.layout->to_host(stored, host, type.info.size / type.layout->size() * count);
  else
    std::copy_n(stored, count * type.info.size, host);
}

void store_value(const Type &type, const vkcc_arg &value, std::byte *stored) {
  switch (value.kind) {
  case VKCC_ARG_BYTES:
    if (!value.data || value.size != type.info.size)
      refuse("its type, '", type.info.name, "', has ", type.info.size, " bytes, but it was given ",
             value.data ? value.size : 0);
    return convert(type, static_cast<const std::byte *>(value.data), stored, 1, false);
  case VKCC_ARG_SIGNED:
  case VKCC_ARG_UNSIGNED:
  case VKCC_ARG_FLOAT:
    return convert(type, number_bytes(type.info, value).data(), stored, 1, false);
  case VKCC_ARG_BUFFER:
  case VKCC_ARG_FROM_IDENTITY:
    refuse("its type is '", type.info.name, "', but it was given a buffer");
  case VKCC_ARG_EXTENTS:
  case VKCC_ARG_UNCHECKED:
    refuse("its type is '", type.info.name, "', but it was given the extents of shared memory");
  }
  refuse("its vkcc_arg has no valid kind");
}

} // namespace vkcc::rt
