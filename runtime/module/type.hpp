// The types of a module's reflection, checked and ready to convert values.
#pragma once

#include "abi/reflection.hpp"
#include "module/layout.hpp"

#include <vkcc/runtime.h>

struct vkcc_type {
  vkcc_type_info info{};
  std::vector<vkcc_field> fields;
  vkcc::rt::LayoutRef layout;
  vkcc::abi::Bytes identity; ///< of a reduction, or empty
};

namespace vkcc::rt {

using Type = vkcc_type;

/// Refuses types that contradict themselves. The result points into `types`, and into itself.
/// `limits` are those of the kernel that the types are for.
std::vector<Type> resolve_types(const std::vector<abi::Type> &types,
                                const std::vector<abi::Limits> &limits = {});

/// Null if there is no such type.
const Type *scalar_type(vkcc_type_kind kind, std::size_t size, bool narrowed);

bool is_number(vkcc_type_kind kind);

/// The innermost part of a type at some byte.
struct Member {
  const Type *type;
  std::string path; ///< such as ".points[2].x"
};
Member member_at(const Type &type, std::uint64_t offset, bool stored);

/// Refuses the integer at `offset` in an array of `type`, which narrowing cannot hold.
[[noreturn]] void refuse_misfit(const Type &type, const std::byte *host, std::size_t offset,
                                bool is_array);

/// Converts an array, and refuses integers that do not fit.
void to_stored(const Type &type, const std::byte *host, std::byte *stored, std::size_t count);
void to_host(const Type &type, const std::byte *stored, std::byte *host, std::size_t count);

/// Writes an argument other than a buffer in stored layout.
void store_value(const Type &type, const vkcc_arg &value, std::byte *stored);

} // namespace vkcc::rt
