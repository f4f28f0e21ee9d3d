// What a module says about itself. The compiler writes it and the runtime reads it; docs/abi.md
// gives the meaning of every field.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vkcc::abi {

enum class Policy : std::uint8_t { native, narrow, emulate };
enum class FloatAtomics : std::uint8_t { native, loop };
enum class Choice : std::uint8_t { probe, native, soft };
enum class Pointers : std::uint8_t { address, descriptor };
enum class SmallStorage : std::uint8_t { native, words };

/// What becomes of denormal floats.
enum class Denormals : std::uint8_t { keep, flush };
/// A type whose limits a narrowed kernel keeps in memory, as those of the 32-bit type.
enum class Limits : std::uint8_t { float64, signed64, unsigned64 };

struct Mode {
  Policy float64 = Policy::native;
  Policy int64 = Policy::native;
  FloatAtomics float_atomics = FloatAtomics::native;
  Choice fma = Choice::probe;
  Choice rounding = Choice::probe;
  Pointers pointers = Pointers::address;
  SmallStorage small_storage = SmallStorage::native;

  bool operator==(const Mode &) const = default;
};

enum class TypeKind : std::uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  bfloat,
  pointer,
  array,
  record,
  bytes
};

/// How the host passes a record that is a parameter.
enum class Role : std::uint8_t { none, view, reduction, local };

/// A value in the host's layout.
using Bytes = std::vector<std::byte>;

struct Field {
  std::string name;
  std::uint32_t type = 0;
  std::uint32_t offset = 0;
  std::uint32_t stored_offset = 0;
};

/// Types refer to each other by their index in `Reflection::types`.
struct Type {
  TypeKind kind = TypeKind::bytes;
  std::string name;
  std::uint32_t size = 0;
  std::uint32_t stored_size = 0;
  std::uint32_t element = 0;  ///< of a pointer, an array, or a record with a role
  std::uint32_t count = 0;    ///< of an array, or the extents of a local
  bool const_element = false; ///< of a pointer or a view
  std::vector<Field> fields;  ///< of a record
  Role role = Role::none;
  Bytes identity{}; ///< of a reduction, if it has one
};

constexpr std::int32_t no_variable = -1;

/// Memory that the runtime gives a kernel, through a parameter that the source does not have.
enum class Supply : std::uint8_t { none, heap, grid, scratch, shared, tables, buffers, shadow };

/// Whether a workgroup may spin until an earlier one has written something, and how much it reads.
enum class Waits : std::uint8_t { never, for_words, for_records };

struct Parameter {
  std::string name;
  std::uint32_t type = 0;
  std::uint32_t offset = 0; ///< in the argument block
  /// Its index in `Reflection::variables`, for a parameter that the source does not have.
  std::int32_t variable = no_variable;
  Supply supply = Supply::none;

  bool in_source() const { return variable == no_variable && supply == Supply::none; }
};

constexpr std::int32_t no_binding = -1;

/// A pointer in the argument block: a parameter, or a member of one.
struct PointerSlot {
  std::uint32_t offset = 0;
  std::int32_t binding = no_binding;
  bool reads = true;
  bool writes = true;
  std::int32_t bounds = -1; ///< where the argument block holds its extent, under --check=bounds
  std::int32_t marks = -1;  ///< where it says how to mark the narrowed numbers that are written
};

enum class SiteKind : std::uint8_t {
  print,
  assertion,
  exception,
  trap,
  divide,
  overflow,
  bounds,
  stack,
  loop_cap,
  race,
  uninitialized
};

enum class ValueKind : std::uint8_t { i32, u32, i64, f32, f64, string };

/// A place in a kernel that prints or fails.
struct Site {
  SiteKind kind = SiteKind::trap;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string message;              ///< of a failure
  std::vector<ValueKind> values;    ///< of a printf record
  std::string format;               ///< of a printf record, unless `dynamic_format`
  bool dynamic_format = false;      ///< the first value is the format
  std::vector<std::string> calls{}; ///< that lead to it, the innermost first
};

struct SpecConstant {
  std::string name;
  std::uint32_t id = 0;
  std::uint32_t type = 0;
};

struct Variable {
  std::string name;
  std::uint32_t type = 0;
  bool constant = false;
  bool by_value = false;  ///< kernels get a copy, and not a pointer
  Bytes initial;          ///< zeros follow
  std::string symbol{};   ///< what a linker and a CUDA program know it by
  bool read_only = false; ///< kernels have its value built in, so the host may not write it
};

struct Kernel {
  std::string name;
  std::array<std::uint32_t, 3> workgroup{}; ///< all zero if the launch chooses
  std::vector<Parameter> parameters;
  std::vector<PointerSlot> pointers;
  std::uint32_t arguments_size = 0;
  bool spilled = false;
  std::int32_t arguments_binding = no_binding;
  bool reports = false;
  std::int32_t report_binding = no_binding;
  std::uint32_t report_id = 0;
  std::vector<Site> sites;
  std::uint32_t shared_size = 0;
  std::uint32_t shared_per_invocation = 0; ///< further bytes, for whole warps
  bool dynamic_shared = false;
  std::uint32_t private_size = 0;
  std::vector<std::string> features;
  bool narrowed_float64 = false;
  bool narrowed_int64 = false;
  std::vector<Limits> limits{};
  std::vector<std::uint32_t> capabilities;
  std::vector<std::string> extensions;
  std::vector<std::array<std::uint32_t, 2>> ids; ///< sorted closed ranges
  /// It needs each pointer aligned to 16 bytes, and each written buffer passed only once.
  bool apart = false;
  /// Other entry points that do the same faster, where their needs are met.
  std::vector<Kernel> alternatives{};
  /// The entry points that index with 64 bits, for buffers of 4 GiB and more.
  std::vector<Kernel> wide{};
  /// It reaches buffers only through the pointers in its argument block.
  bool direct = false;
  /// It has atomics that are meant to be atomic with the host's too.
  bool system_atomics = false;
  /// Unless it needs `warps`, its results do not depend on the size of a subgroup.
  bool any_subgroup_size = false;
  Waits waits = Waits::never;
  std::uint32_t scratch_size = 0; ///< for each invocation
  /// For each workgroup, in a version that keeps its shared variables in scratch space.
  std::uint32_t shared_scratch_size = 0;
  /// For each workgroup, under the checks of shared memory; and more for each byte of dynamic
  /// shared memory.
  std::uint32_t shadow_size = 0;
  std::uint32_t shadow_factor = 0;
  /// Where the argument block has words that the kernel runs faster with as constants.
  std::vector<std::uint32_t> fixable{};
  std::string symbol{}; ///< what a linker and a CUDA program know it by
};

struct Reflection {
  Mode mode;
  bool fast_math = false;
  Denormals denormals = Denormals::keep;
  /// It narrows float64 for devices that lack it, and others must take another variant.
  bool only_without_float64 = false;
  std::vector<Type> types;
  std::vector<SpecConstant> constants;
  std::vector<Variable> variables;
  std::vector<Kernel> kernels;
  Bytes tables{}; ///< the large constants of all kernels
};

/// The JSON text, on one line or indented.
std::string to_json_text(const Reflection &reflection, bool indented = false);

/// The reflection, or why `text` is not one that this release can read.
std::variant<Reflection, std::string> from_json_text(std::string_view text);

/// The text that follows VKCC_CHECKSUM_PREFIX, given the module's words before and after the
/// instruction that holds it.
std::string checksum(std::span<const std::uint32_t> before, std::span<const std::uint32_t> after);

} // namespace vkcc::abi
