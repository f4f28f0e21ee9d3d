// The parameter types of the launchers that `vkcc --emit=header` writes. docs/cmake.md has the
// rules.
#pragma once

#include "runtime.hpp"

#include <cstddef>
#include <cstdint>

namespace vkcc {
namespace detail {

// A header describes a kernel's type with a number, pointer or array type, or with one of these.

/// A union, of which only the size is known.
template <std::size_t Size> struct Opaque {
  static constexpr std::size_t size = Size;
};
/// A number that standard C++ lacks: half, bfloat16, or an integer of 128 bits.
template <std::size_t Size> struct OtherNumber : Opaque<Size> {};
/// The base of a struct's description, whose `check<T, Depth>()` asserts that T has its layout.
struct Record {};

template <class T> constexpr bool is_whole_number = std::is_integral_v<T> || std::is_enum_v<T>;

/// Structs may point to each other in a circle.
constexpr int deepest_pointer = 4;

/// Whether the host's type T is what `Kernel` describes. A struct says itself what is wrong.
template <class Kernel, class T, int Depth = 0> constexpr bool agrees() {
  using Host = std::remove_cv_t<T>;
  if constexpr (!std::is_same_v<Kernel, std::remove_cv_t<Kernel>>)
    return agrees<std::remove_cv_t<Kernel>, Host, Depth>();
  else if constexpr (std::is_void_v<Kernel> || Depth > deepest_pointer || !requires { sizeof(T); })
    return true;
  else if constexpr (std::is_base_of_v<Record, Kernel> && std::is_class_v<Host>)
    return Kernel::template check<Host, Depth>();
  else if constexpr (std::is_pointer_v<Kernel> && std::is_pointer_v<Host>)
    return agrees<std::remove_pointer_t<Kernel>, std::remove_pointer_t<Host>, Depth + 1>();
  else if constexpr (std::is_array_v<Kernel> && std::is_array_v<Host>)
    return std::extent_v<Kernel> == std::extent_v<Host> &&
           agrees<std::remove_extent_t<Kernel>, std::remove_extent_t<Host>, Depth>();
  else if constexpr (std::is_array_v<Kernel>) // a vector or a complex number of the compiler's own
    return !std::is_scalar_v<Host> && sizeof(Host) == sizeof(Kernel);
  else if constexpr (std::is_integral_v<Kernel> && std::is_enum_v<Host>)
    return sizeof(Host) == sizeof(Kernel);
  else if constexpr (std::is_arithmetic_v<Kernel>)
    return sizeof(Host) == sizeof(Kernel) &&
           (kind_of<Host>() == kind_of<Kernel>() ||
            (std::is_same_v<Host, char> && !std::is_same_v<Kernel, bool>));
  else if constexpr (requires { Kernel::size; })
    return sizeof(Host) == Kernel::size;
  else
    return false;
}

/// Whether the name of T, less its scopes and template arguments, is `name`.
template <class T> constexpr bool is_named(std::string_view name) {
  const std::string_view own = name_of<T>().substr(0, name_of<T>().find('<'));
  return own.substr(own.rfind(':') + 1) == name;
}

template <template <class...> class Template, class First, class... Rest>
std::type_identity<First> first_argument(const Template<First, Rest...> *);
template <template <class, auto> class Template, class First, auto Second>
std::type_identity<First> first_argument(const Template<First, Second> *);
std::type_identity<void> first_argument(const void *);

/// For a class whose fields cannot be seen, such as std::span<float>.
template <class T, class First, int Depth> constexpr bool resembles(std::string_view name) {
  using Own = typename decltype(first_argument(static_cast<const T *>(nullptr)))::type;
  return is_named<T>(name) && agrees<First, Own, Depth + 1>();
}

template <class Kernel, class T> constexpr bool can_pass() {
  if constexpr (std::is_same_v<Kernel, bool>)
    return std::is_same_v<T, bool>;
  else if constexpr (std::is_integral_v<Kernel>)
    return is_whole_number<T>;
  else if constexpr (std::is_arithmetic_v<T>)
    return std::is_floating_point_v<Kernel> || std::is_same_v<Kernel, OtherNumber<2>> ||
           (std::is_same_v<Kernel, OtherNumber<16>> && std::is_integral_v<T>);
  else if constexpr (std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
    return agrees<Kernel, T>();
  else
    return false;
}

} // namespace detail

/// A parameter that is passed by value. An integer must also fit, which the launch checks.
template <class Kernel> class Value {
public:
  template <class T>
    requires(detail::can_pass<Kernel, T>())
  Value(const T &value) : arg_(value) {}

  const vkcc_arg &get() const { return arg_.get(); }

private:
  Arg arg_;
};

/// A pointer parameter: it takes a buffer, a view, or nullptr.
template <class Kernel> class Pointer {
public:
  Pointer(std::nullptr_t) : arg_(nullptr) {}
  template <class T>
    requires(detail::agrees<Kernel, T>())
  Pointer(const BufferView<T> &view) : arg_(view) {}

  const vkcc_arg &get() const { return arg_.get(); }

private:
  Arg arg_;
};

/// A `reduction` parameter: it takes a buffer or a view, or `from_identity` of one.
template <class Kernel, bool HasIdentity> class ReductionParameter {
public:
  template <class T>
    requires(detail::agrees<Kernel, T>())
  ReductionParameter(const BufferView<T> &view) : arg_(view) {}
  template <class T>
    requires(HasIdentity && detail::agrees<Kernel, T>())
  ReductionParameter(const FromIdentity<T> &target) : arg_(target) {}

  const vkcc_arg &get() const { return arg_.get(); }

private:
  Arg arg_;
};

/// A `local_accessor` parameter: it takes `local(extents...)`.
template <std::size_t N> class LocalParameter {
public:
  LocalParameter(const Extents<N> &extents) : arg_(extents) {}

  const vkcc_arg &get() const { return arg_.get(); }

private:
  Arg arg_;
};

} // namespace vkcc

/// In `check`: T's field must be as the kernel's. If it is private, `otherwise` must hold.
#define VKCC_DETAIL_FIELD(name, offset, otherwise, message, ...)                                   \
  if constexpr (requires { &T::name; })                                                            \
    static_assert(offsetof(T, name) == (offset) &&                                                 \
                      ::vkcc::detail::agrees<__VA_ARGS__, decltype(T::name), Depth>(),             \
                  message);                                                                        \
  else                                                                                             \
    static_assert(otherwise, message)
