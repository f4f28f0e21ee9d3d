// Functors as kernels, as in xpu. docs/functors.md is the reference.
#pragma once

#include "kernel.hpp"

/// Makes a kernel from a struct with an `operator()`. The kernel has the struct's name, as written.
#define VKCC_EXPORT(...) VKCC_DETAIL_EXPORT(#__VA_ARGS__, vkcc::detail::entry<__VA_ARGS__>::run)

namespace vkcc {

/// A pointer and a size. As a parameter, it takes a buffer or a view of one.
template <class T> class VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.view")) view {
public:
  using value_type = T;

  view() = default;
  constexpr view(T *data, unsigned size) : data_(data), size_(size) {}
  /// On the host: the elements of a buffer, for a lambda to capture.
  template <class Buffer>
    requires requires(const Buffer &buffer, T *data) { data = buffer.address(); }
  view(const Buffer &buffer) : data_(buffer.address()), size_(buffer.short_size()) {}
  constexpr operator view<const T>() const
    requires(!detail::same<T, const T>)
  {
    return {data_, size_};
  }

  constexpr T *data() const { return data_; }
  constexpr unsigned size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T *begin() const { return data_; }
  constexpr T *end() const { return data_ + size_; }
  constexpr T &front() const { return data_[0]; }
  constexpr T &back() const { return data_[size_ - 1]; }
  template <class Index> constexpr T &operator[](Index index) const { return data_[index]; }
  constexpr T &at(unsigned index) const {
    assert(index < size_ && "the index passes the end of the view");
    return data_[index];
  }

private:
  T *data_;
  unsigned size_;
};

template <class Buffer> view(const Buffer &) -> view<typename Buffer::value_type>;

template <int X, int Y = 1, int Z = 1> struct block_size {
  static_assert(X > 0 && Y > 0 && Z > 0, "a block_size must be positive");
  static constexpr struct {
    int x, y, z;
    constexpr int linear() const { return x * y * z; }
  } value{X, Y, Z};
};

struct no_smem {};

/// A base for the tag type of a constant.
template <class T> struct constant {
  using data_t = T;
};

namespace detail {
/// The compiler names it after its tag.
template <class Tag> VKCC_CONSTANT typename Tag::data_t constant_value;
} // namespace detail

/// The constants that a kernel reads, by their tags.
template <class... Tags> struct cmem {
  /// The host can set them all, also those that nothing reads.
  cmem() { (static_cast<void>(&detail::constant_value<Tags>), ...); }

  template <class Tag> const typename Tag::data_t &get() const {
    static_assert(detail::one_of<Tag, Tags...>,
                  "this constant is not among the kernel's constants");
    return detail::constant_value<Tag>;
  }
};

/// This thread's position.
struct tpos {
#define VKCC_DETAIL_AXES(name, function)                                                           \
  int name##_x() const { return static_cast<int>(function(0)); }                                   \
  int name##_y() const { return static_cast<int>(function(1)); }                                   \
  int name##_z() const { return static_cast<int>(function(2)); }
  VKCC_DETAIL_AXES(thread_idx, local_id)
  VKCC_DETAIL_AXES(block_dim, local_size)
  VKCC_DETAIL_AXES(block_idx, group_id)
  VKCC_DETAIL_AXES(grid_dim, num_groups)
#undef VKCC_DETAIL_AXES
};

template <class SharedMemory = no_smem, class Constants = cmem<>>
class kernel_context : public tpos {
public:
  using shared_memory = SharedMemory;
  using constants = Constants;

  explicit kernel_context(shared_memory &memory) : smem_(&memory) {}

  shared_memory &smem() { return *smem_; }
  const shared_memory &smem() const { return *smem_; }
  const constants &cmem() const { return cmem_; }
  template <class Tag> const typename Tag::data_t &cmem() const {
    return cmem_.template get<Tag>();
  }
  tpos &pos() { return *this; }
  const tpos &pos() const { return *this; }

private:
  shared_memory *smem_;
  constants cmem_;
};

/// As xpu spells it.
inline void barrier(const tpos &) { barrier(); }

/// An optional base of a functor, with the defaults of its member types.
struct kernel {
  using shared_memory = no_smem;
  using constants = cmem<>;
  using context = kernel_context<>;
};

namespace detail {

template <class Functor> constexpr auto default_context() {
  constexpr bool shares = requires { typename Functor::shared_memory; };
  constexpr bool reads = requires { typename Functor::constants; };
  if constexpr (shares && reads)
    return plain_type<
        kernel_context<typename Functor::shared_memory, typename Functor::constants>>{};
  else if constexpr (shares)
    return plain_type<kernel_context<typename Functor::shared_memory>>{};
  else if constexpr (reads)
    return plain_type<kernel_context<no_smem, typename Functor::constants>>{};
  else
    return plain_type<kernel_context<>>{};
}

/// The context may be a template parameter, as with `auto &context`.
template <class Functor> constexpr auto call_operator() {
  using context = typename decltype(default_context<Functor>())::type;
  if constexpr (requires { &Functor::operator(); })
    return &Functor::operator();
  else if constexpr (requires { &Functor::template operator()<context>; })
    return &Functor::template operator()<context>;
  else
    return nullptr;
}

template <class Context> struct context_type : plain_type<Context> {};
template <class Context> struct context_type<const Context> : plain_type<Context> {};

/// As a parameter of the kernel: `const T &` becomes T.
template <class T> struct passed : plain_type<T> {};
template <class T> struct passed<const T &> : plain_type<T> {};

template <class Functor, class Context, class... Args> struct unsized_entry {
  VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.names", call_operator<Functor>()))
  static void run(typename passed<Args>::type... args) {
    VKCC_SHARED typename Context::shared_memory memory;
    Context context(memory);
    Functor{}(context, args...);
  }
};

template <class Functor, class Context, class... Args> struct sized_entry {
  static constexpr auto size = Functor::block_size::value;

  VKCC_WORKGROUP(size.x, size.y, size.z)
  VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.names", call_operator<Functor>()))
  static void run(typename passed<Args>::type... args) {
    unsized_entry<Functor, Context, Args...>::run(args...);
  }
};

template <class Functor, class Context, class... Args> auto choose_entry() {
  if constexpr (requires { typename Functor::block_size; })
    return sized_entry<Functor, typename context_type<Context>::type, Args...>{};
  else
    return unsized_entry<Functor, typename context_type<Context>::type, Args...>{};
}

template <class Functor, class Owner, class Context, class... Args>
auto entry_for(void (Owner::*)(Context &, Args...)) {
  return choose_entry<Functor, Context, Args...>();
}
template <class Functor, class Owner, class Context, class... Args>
auto entry_for(void (Owner::*)(Context &, Args...) const) {
  return choose_entry<Functor, Context, Args...>();
}
template <class Functor> auto entry_for(...) {
  static_assert(!same<Functor, Functor>,
                "an exported struct needs one 'void operator()(context &, arguments...)'");
  return unsized_entry<Functor, kernel_context<>>{};
}

/// Its `run` is the kernel.
template <class Functor> using entry = decltype(entry_for<Functor>(call_operator<Functor>()));

} // namespace detail
} // namespace vkcc
