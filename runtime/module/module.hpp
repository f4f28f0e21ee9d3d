// A module: the variants of one source file, checked, and tied to no device.
#pragma once

#include "module/spirv.hpp"
#include "module/type.hpp"

#include <deque>
#include <map>

namespace vkcc::rt {

struct Variant;
class Module;

/// A pointer in the argument block.
struct Slot : abi::PointerSlot {
  std::string name;              ///< of the parameter, and the way into it
  std::uint32_t parameter = 0;   ///< its index
  const Type *element = nullptr; ///< null for a pointer inside a union
};

/// A kernel of one variant.
struct Entry {
  /// `reflected` is `main`, or one of its other versions.
  Entry(Variant &owner, const abi::Kernel &main, const abi::Kernel &reflected, bool is_wide);
  Entry(const Entry &) = delete;

  const Variant &variant;
  const abi::Kernel &kernel;
  const std::string &name;
  /// The variant's, stored as this kernel's `limits` demand.
  const std::vector<Type> &types;
  /// Among the entries of the variant.
  std::ptrdiff_t position;
  /// It indexes with 64 bits.
  bool wide;
  /// Those of the source, which `info` counts, and then one for each variable that it uses.
  std::vector<vkcc_field> parameters;
  std::vector<Slot> slots;
  /// Narrowed types that the kernel can reach only through pointers kept in buffers.
  std::vector<const Type *> linked_narrow_types;
  vkcc_kernel_info info{};
};

struct Variant {
  Variant(const vkcc_code &code, std::uint32_t position);
  Variant(const Variant &) = delete;

  std::uint32_t index;
  Words words;
  abi::Reflection reflection;
  std::vector<Type> types;
  std::map<std::vector<abi::Limits>, std::vector<Type>> types_with_limits;
  std::string mode;
  std::deque<Entry> entries;
};

} // namespace vkcc::rt

struct vkcc_kernel {
  const vkcc::rt::Module *module;
  std::string name;
  std::vector<const vkcc::rt::Entry *> entries; ///< best first
};

namespace vkcc::rt {

class Module : public std::enable_shared_from_this<Module> {
public:
  explicit Module(std::span<const vkcc_code> variants);

  const std::vector<vkcc_kernel> &kernels() const { return kernels_; }
  /// The only kernel if `name` is empty.
  const vkcc_kernel &find(std::string_view name) const;

  const std::vector<vkcc_variable_info> &variables() const { return variables_; }
  const vkcc_variable_info &find_variable(std::string_view name) const;
  const std::deque<Variant> &variants() const { return variants_; }

private:
  void add(const Entry &entry);
  void add_variables(const Variant &variant);

  std::deque<Variant> variants_;
  std::vector<vkcc_kernel> kernels_;
  std::vector<vkcc_variable_info> variables_;
  /// Indices, by the symbols that a CUDA program's module has.
  std::map<std::string, std::size_t, std::less<>> kernel_symbols_, variable_symbols_;
};

} // namespace vkcc::rt
