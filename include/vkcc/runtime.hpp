// The C++ layer on <vkcc/runtime.h>. docs/runtime.md is the manual.
#pragma once

#include "runtime.h"

#include <array>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace vkcc {

/// What every function here throws.
class Error : public std::runtime_error {
public:
  Error(vkcc_status status, const std::string &message) : runtime_error(message), status_(status) {}
  vkcc_status status() const { return status_; }

private:
  vkcc_status status_;
};

/// Throws if a call of the C API failed.
inline void check(vkcc_status status) {
  if (status != VKCC_SUCCESS)
    throw Error(status, vkcc_last_error());
}

namespace detail {

/// Calls a C function whose last parameter is its result.
template <class Result, class Function, class... Args>
Result result_of(Function function, Args... args) {
  Result result{};
  check(function(args..., &result));
  return result;
}

template <class Handle, class Function, class... Args>
std::shared_ptr<Handle> create(void (*destroy)(Handle *), Function function, Args... args) {
  return {result_of<Handle *>(function, args...), destroy};
}

template <class T> constexpr vkcc_type_kind kind_of() {
  if constexpr (std::is_same_v<T, bool>)
    return VKCC_TYPE_BOOL;
  else if constexpr (std::is_integral_v<T>)
    return std::is_signed_v<T> ? VKCC_TYPE_SIGNED : VKCC_TYPE_UNSIGNED;
  else
    return std::is_floating_point_v<T> ? VKCC_TYPE_FLOAT : VKCC_TYPE_BYTES;
}

/// The name of T, as the compiler prints it.
template <class T> constexpr std::string_view name_of() {
  std::string_view own = __PRETTY_FUNCTION__;
  own.remove_prefix(own.find("T = ") + 4);
  return own.substr(0, own.find_first_of(";]"));
}

} // namespace detail

class Device;

/// A point in a queue. Copies of this and the other handles, Buffer aside, share one object.
class Event {
public:
  explicit Event(vkcc_queue *queue)
      : event_(detail::create(vkcc_event_destroy, vkcc_event_create, queue)) {}

  bool done() const { return detail::result_of<int>(vkcc_event_is_done, handle()) != 0; }
  void wait() const { check(vkcc_event_wait(handle())); }
  /// The device's time from `start` to this event. Waits for both.
  double seconds_since(const Event &start) const {
    return detail::result_of<double>(vkcc_event_get_seconds, start.handle(), handle());
  }
  vkcc_event *handle() const { return event_.get(); }

private:
  std::shared_ptr<vkcc_event> event_;
};

/// Recorded commands; see Queue::record.
using Sequence = std::shared_ptr<vkcc_sequence>;

/// Runs commands in order.
class Queue {
public:
  /// Another queue on `device`.
  static Queue create(const Device &device);

  void flush() const { check(vkcc_queue_flush(queue_handle())); }
  void wait() const { check(vkcc_queue_wait(queue_handle())); }
  Event event() const { return Event(queue_handle()); }
  /// Later commands run after `event`. The host does not wait.
  void wait_for(const Event &event) const {
    check(vkcc_queue_wait_for(queue_handle(), event.handle()));
  }

  /// Records, instead of running, the commands that `body` gives this queue.
  template <class Body> Sequence record(Body &&body) const {
    check(vkcc_queue_begin_sequence(queue_handle()));
    const auto end = [&] {
      return detail::create(vkcc_sequence_destroy, vkcc_queue_end_sequence, queue_handle());
    };
    try {
      std::forward<Body>(body)();
    } catch (...) {
      end();
      throw;
    }
    return end();
  }
  void replay(const Sequence &sequence) const {
    check(vkcc_queue_replay(queue_handle(), sequence.get()));
  }

  vkcc_queue *queue_handle() const { return queue_.get(); }

protected:
  explicit Queue(std::shared_ptr<vkcc_queue> queue) : queue_(std::move(queue)) {}

private:
  std::shared_ptr<vkcc_queue> queue_;
};

/// As vkcc_device_options.
struct DeviceOptions {
  // NOLINTBEGIN(readability-redundant-string-init): lets designated initialisers leave them out.
  std::string device = "";
  std::string disable = "";
  std::string probes = "";
  // NOLINTEND(readability-redundant-string-init)
  const char *cache_directory = nullptr;
  /// Must not throw.
  std::function<void(vkcc_message_kind, std::string_view)> handler = nullptr;
  std::uint32_t timeout_ms = 0;
  std::uint32_t printf_bytes = 0;
  bool time_kernels = false;
  std::size_t parallel_queues = 0;
};

/// A device, which also serves as its own default queue.
class Device : public Queue {
public:
  Device() : Device(DeviceOptions{}) {}
  explicit Device(const DeviceOptions &options) : Device(open(options)) {}
  /// Takes over a handle, such as one from vkcc_device_adopt.
  explicit Device(vkcc_device *owned)
      : Device(std::shared_ptr<vkcc_device>(owned, vkcc_device_destroy)) {}

  static std::uint32_t count() { return detail::result_of<std::uint32_t>(vkcc_device_count); }

  /// Of the devices that are open, the one that the program opened last.
  static Device latest() {
    const std::scoped_lock lock(opened().mutex);
    for (std::size_t after = opened().all.size(); after != 0; --after)
      if (const std::shared_ptr<vkcc_device> device = opened().all[after - 1].lock())
        return {device, nullptr};
    throw Error(VKCC_ERROR_NO_DEVICE, "no vkcc::Device is open");
  }

  const vkcc_device_info &info() const { return *vkcc_device_get_info(handle()); }
  bool has(const std::string &feature) const {
    return vkcc_device_has_feature(handle(), feature.c_str()) != 0;
  }
  /// Waits for every queue, where `wait` waits for the default one.
  void wait_all() const { check(vkcc_device_wait(handle())); }
  /// Sizes the heap of `new` and `malloc`, before the first launch of a kernel that allocates.
  void set_heap_bytes(std::uint64_t bytes) const {
    check(vkcc_device_set_heap_bytes(handle(), bytes));
  }
  /// Needs DeviceOptions::time_kernels.
  std::vector<vkcc_kernel_time> times() const {
    std::vector<vkcc_kernel_time> all(
        detail::result_of<std::size_t>(vkcc_device_get_times, handle(), nullptr, std::size_t{0}));
    detail::result_of<std::size_t>(vkcc_device_get_times, handle(), all.data(), all.size());
    return all;
  }
  vkcc_device *handle() const { return device_.get(); }

private:
  struct Opened {
    std::mutex mutex;
    std::vector<std::weak_ptr<vkcc_device>> all;
  };

  Device(const std::shared_ptr<vkcc_device> &device, std::nullptr_t)
      : Queue({device, vkcc_device_get_queue(device.get())}), device_(device) {}
  explicit Device(const std::shared_ptr<vkcc_device> &device) : Device(device, nullptr) {
    const std::scoped_lock lock(opened().mutex);
    std::erase_if(opened().all, [](const auto &old) { return old.expired(); });
    opened().all.push_back(device);
  }

  static Opened &opened() {
    static Opened devices;
    return devices;
  }

  static std::shared_ptr<vkcc_device> open(const DeviceOptions &options) {
    using Handler = decltype(options.handler);
    const auto handler = std::make_shared<Handler>(options.handler);
    const vkcc_message_handler forward = [](void *user, vkcc_message_kind kind, const char *text,
                                            std::size_t size) {
      (*static_cast<Handler *>(user))(kind, {text, size});
    };
    const vkcc_device_options plain{
        sizeof plain,           options.device.c_str(),  options.disable.c_str(),
        options.probes.c_str(), options.cache_directory, *handler ? forward : nullptr,
        handler.get(),          options.timeout_ms,      options.printf_bytes,
        options.time_kernels,   options.parallel_queues};
    return {detail::result_of<vkcc_device *>(vkcc_device_create, &plain),
            [handler](vkcc_device *device) { vkcc_device_destroy(device); }};
  }

  std::shared_ptr<vkcc_device> device_;
};

inline Queue Queue::create(const Device &device) {
  return Queue({detail::result_of<vkcc_queue *>(vkcc_queue_create, device.handle()),
                [device](vkcc_queue *queue) { vkcc_queue_destroy(queue); }});
}

/// Some elements of a Buffer, which it keeps alive. Its commands go to the default queue, or to the
/// one given to `on`.
template <class T> class BufferView {
  static_assert(std::is_trivially_copyable_v<T>, "buffer elements must be trivially copyable");

public:
  using value_type = T;

  std::size_t size() const { return count_; }
  /// For a `view`, which counts with 32 bits.
  unsigned short_size() const {
    if (count_ > UINT32_MAX)
      throw Error(VKCC_ERROR_LIMIT, "a view has fewer than 2^32 elements; use `address()`");
    return static_cast<unsigned>(count_);
  }
  bool empty() const { return count_ == 0; }

  BufferView view(std::size_t first, std::size_t count) const {
    if (first > count_ || count > count_ - first)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "the view passes the end of its buffer");
    BufferView part = *this;
    part.first_ += first;
    part.count_ = count;
    return part;
  }
  BufferView view(std::size_t first) const { return view(first, count_ - first); }
  /// The same bytes, as elements of another type.
  template <class U> BufferView<U> as() const {
    if (offset() % sizeof(U) != 0 || bytes() % sizeof(U) != 0)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "the view is not whole elements of the new type");
    return BufferView<U>(*this);
  }
  BufferView on(const Queue &queue) const {
    BufferView same = *this;
    same.queue_ = queue.queue_handle();
    return same;
  }

  /// Waits, and throws if a kernel failed.
  void read(std::span<T> out) const {
    check(vkcc_buffer_read(queue_, handle(), offset(), out.data(), view(0, out.size()).bytes()));
  }
  std::vector<T> read() const {
    if constexpr (std::is_same_v<T, bool>) {
      std::vector<char> flags(count_);
      check(vkcc_buffer_read(queue_, handle(), offset(), flags.data(), bytes()));
      return {flags.begin(), flags.end()};
    } else {
      std::vector<T> out(count_);
      read(out);
      return out;
    }
  }
  void write(std::span<const T> in) const {
    check(vkcc_buffer_write(queue_, handle(), offset(), in.data(), view(0, in.size()).bytes()));
  }
  void fill(const T &value) const {
    check(vkcc_buffer_fill(queue_, handle(), offset(), bytes(), &value, sizeof value));
  }
  void copy_from(const BufferView &from) const {
    check(vkcc_buffer_copy(queue_, handle(), offset(), from.handle(), from.offset(),
                           view(0, from.size()).bytes()));
  }

  /// For a pointer inside a struct or a buffer. The host must not dereference it.
  T *address() const {
    return reinterpret_cast<T *>(
        detail::result_of<std::uint64_t>(vkcc_buffer_get_address, handle(), offset()));
  }
  /// The memory itself. Wait for the commands that use it before touching it.
  std::span<T> map() const {
    return {static_cast<T *>(detail::result_of<void *>(vkcc_buffer_map, handle())) + first_,
            count_};
  }

  vkcc_buffer *handle() const { return buffer_.get(); }
  std::size_t offset() const { return first_ * sizeof(T); }
  std::size_t bytes() const { return count_ * sizeof(T); }

protected:
  explicit BufferView(vkcc_buffer *owned)
      : buffer_(owned, vkcc_buffer_destroy), count_(vkcc_buffer_get_size(owned) / sizeof(T)) {}

private:
  template <class> friend class BufferView;
  template <class U>
  explicit BufferView(const BufferView<U> &other)
      : buffer_(other.buffer_), first_(other.offset() / sizeof(T)),
        count_(other.bytes() / sizeof(T)), queue_(other.queue_) {}

  std::shared_ptr<vkcc_buffer> buffer_;
  std::size_t first_ = 0;
  std::size_t count_;
  vkcc_queue *queue_ = nullptr;
};

enum class Memory : std::uint32_t {
  device = 0,
  pinned = VKCC_BUFFER_PINNED,
  raw = VKCC_BUFFER_RAW,        ///< on the device, and never converted
  unified = VKCC_BUFFER_UNIFIED ///< pinned, with one pointer for host and device
};

template <class T> class Buffer : public BufferView<T> {
public:
  /// `count` zeroed elements.
  Buffer(const Device &device, std::size_t count, Memory memory = Memory::device)
      : Buffer(detail::result_of<vkcc_buffer *>(vkcc_buffer_create, device.handle(),
                                                detail::kind_of<T>(), sizeof(T), count,
                                                static_cast<std::uint32_t>(memory))) {}
  Buffer(const Device &device, std::span<const T> values, Memory memory = Memory::device)
      : Buffer(device, values.size(), memory) {
    this->write(values);
  }
  Buffer(const Device &device, std::initializer_list<T> values)
      : Buffer(device, std::span<const T>(values.begin(), values.size())) {}
  /// Takes over a handle, such as one from vkcc_buffer_adopt.
  explicit Buffer(vkcc_buffer *owned) : BufferView<T>(owned) {}

  Buffer(Buffer &&) noexcept = default;
  Buffer &operator=(Buffer &&) noexcept = default;
};

template <class Range>
Buffer(const Device &, const Range &, Memory = Memory::device)
    -> Buffer<std::remove_const_t<typename Range::value_type>>;

/// For a `reduction` parameter: the buffer's old values take no part.
template <class T> struct FromIdentity {
  BufferView<T> view;
};
template <class T> FromIdentity<T> from_identity(const BufferView<T> &view) { return {view}; }

/// For a `local_accessor` parameter: its extents, the slowest first.
template <std::size_t N> struct Extents {
  std::array<std::uint32_t, N> values;
};
template <class... Sizes> Extents<sizeof...(Sizes)> local(Sizes... extents) {
  if (!(std::in_range<std::uint32_t>(extents) && ...))
    throw Error(VKCC_ERROR_INVALID_ARGUMENT, "an extent of shared memory is negative or too large");
  return {{static_cast<std::uint32_t>(extents)...}};
}

/// One argument of a launch, which the runtime checks against its parameter. It refers to a struct
/// or a buffer, and does not copy it.
class Arg {
public:
  Arg(const vkcc_arg &arg) : arg_(arg) {}
  Arg(std::nullptr_t) { arg_.kind = VKCC_ARG_BUFFER; }
  template <class T> Arg(const BufferView<T> &view) {
    if (!view.handle()) // It would arrive as a null pointer.
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "a buffer that was moved from cannot be passed");
    arg_.kind = VKCC_ARG_BUFFER;
    arg_.buffer = view.handle();
    arg_.offset = view.offset();
    arg_.size = view.bytes();
  }
  template <class T> Arg(const FromIdentity<T> &target) : Arg(target.view) {
    arg_.kind = VKCC_ARG_FROM_IDENTITY;
  }
  template <std::size_t N> Arg(const Extents<N> &extents) : Arg(bytes(extents.values.data(), N)) {
    arg_.kind = VKCC_ARG_EXTENTS;
  }
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Arg(const T &value) {
    if constexpr (std::is_enum_v<T>) {
      *this = Arg(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      arg_.kind = VKCC_ARG_FLOAT;
      arg_.float_value = value;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
      arg_.kind = std::is_signed_v<T> ? VKCC_ARG_SIGNED : VKCC_ARG_UNSIGNED;
      arg_.unsigned_value = static_cast<std::uint64_t>(+value);
    } else {
      *this = bytes(static_cast<const void *>(&value), sizeof(T));
    }
  }
  /// Any parameter, in the host's layout.
  static Arg bytes(const void *data, std::size_t size) { return vkcc_arg_bytes(data, size); }

  const vkcc_arg &get() const { return arg_; }

private:
  vkcc_arg arg_{};
};

/// The shape of a launch. `threads`, `groups` and `indirect` make one.
class Grid {
public:
  Grid(vkcc_grid_kind kind, std::uint64_t x, std::uint64_t y, std::uint64_t z)
      : grid_{sizeof(vkcc_grid), kind, {x, y, z}, {}, 0, nullptr, 0, nullptr, 0} {}
  explicit Grid(const BufferView<std::uint32_t> &counts) : Grid(VKCC_GRID_INDIRECT, 1, 1, 1) {
    grid_.indirect = counts.view(0, 3).handle();
    grid_.indirect_offset = counts.offset();
  }

  Grid &workgroup(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
    grid_.workgroup[0] = x;
    grid_.workgroup[1] = y;
    grid_.workgroup[2] = z;
    return *this;
  }
  /// Bytes for vkcc::dynamic_shared.
  Grid &shared(std::uint32_t bytes) {
    grid_.shared_bytes = bytes;
    return *this;
  }
  /// Sets a constant that the reflection lists. `name` must last until the launch.
  template <class T>
    requires std::is_arithmetic_v<T>
  Grid &constant(const char *name, T value) {
    constants_.push_back({name, Arg(value).get()});
    return *this;
  }

  vkcc_grid get() const {
    vkcc_grid grid = grid_;
    grid.constants = constants_.data();
    grid.constant_count = constants_.size();
    return grid;
  }

private:
  vkcc_grid grid_;
  std::vector<vkcc_constant> constants_;
};

/// At least this many invocations: the grid is rounded up to whole workgroups.
inline Grid threads(std::uint64_t x, std::uint64_t y = 1, std::uint64_t z = 1) {
  return {VKCC_GRID_THREADS, x, y, z};
}
inline Grid groups(std::uint64_t x, std::uint64_t y = 1, std::uint64_t z = 1) {
  return {VKCC_GRID_GROUPS, x, y, z};
}
/// Groups that all run at once, so that they may wait for each other. Too many are an error.
inline Grid cooperative(std::uint64_t x, std::uint64_t y = 1, std::uint64_t z = 1) {
  return {VKCC_GRID_COOPERATIVE, x, y, z};
}
/// Three group counts that the device reads when the launch runs.
inline Grid indirect(const BufferView<std::uint32_t> &counts) { return Grid(counts); }

/// A kernel whose arguments are checked when it is launched.
class Kernel {
public:
  explicit Kernel(std::shared_ptr<const vkcc_kernel> kernel) : kernel_(std::move(kernel)) {}

  template <class... Args>
  void operator()(const Queue &queue, const Grid &grid, const Args &...args) const {
    const std::array<vkcc_arg, sizeof...(Args)> plain{Arg(args).get()...};
    launch(queue, grid, plain);
  }
  void launch(const Queue &queue, const Grid &grid, std::span<const vkcc_arg> args) const {
    const vkcc_grid plain = grid.get();
    check(vkcc_launch(queue.queue_handle(), handle(), &plain, args.data(), args.size()));
  }

  /// Of the variant that `device` runs. Throws if it can run none.
  const vkcc_kernel_info &info(const Device &device) const {
    return *detail::result_of<const vkcc_kernel_info *>(vkcc_kernel_get_info, handle(),
                                                        device.handle());
  }
  const vkcc_kernel *handle() const { return kernel_.get(); }

private:
  std::shared_ptr<const vkcc_kernel> kernel_;
};

/// The variants of one source file, for any device.
class Module {
public:
  explicit Module(std::span<const vkcc_code> variants)
      : module_(detail::create(vkcc_module_destroy, vkcc_module_create, variants.data(),
                               variants.size())) {}
  static Module load(const std::vector<std::string> &paths) {
    std::vector<const char *> names;
    names.reserve(paths.size());
    for (const std::string &path : paths)
      names.push_back(path.c_str());
    return Module(
        detail::create(vkcc_module_destroy, vkcc_module_load, names.data(), names.size()));
  }

  /// The only kernel, if `name` is empty.
  Kernel kernel(const std::string &name = {}) const {
    return Kernel({module_, detail::result_of<const vkcc_kernel *>(vkcc_module_find_kernel,
                                                                   handle(), name.c_str())});
  }
  std::vector<std::string> kernel_names() const {
    std::vector<std::string> names(vkcc_module_get_kernel_count(handle()));
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] = vkcc_module_get_kernel_name(handle(), i);
    return names;
  }

  const vkcc_variable_info &variable(const std::string &name) const {
    return *detail::result_of<const vkcc_variable_info *>(vkcc_module_find_variable, handle(),
                                                          name.c_str());
  }
  /// Sets a variable of the queue's device, or its start. `value` may be a vector or a span.
  template <class T> void write(const Queue &queue, const std::string &name, const T &value) const {
    if constexpr (requires { std::span(value); }) {
      write_elements(queue, name, std::span(value));
    } else {
      require_whole(name, sizeof value);
      write_elements(queue, name, std::span(&value, 1));
    }
  }
  /// Waits. T is the variable's type, or a vector of its elements.
  template <class T> T read(const Queue &queue, const std::string &name) const {
    T value{};
    if constexpr (requires { value.resize(0); }) {
      value.resize(vkcc_type_get_info(variable(name).type)->size / sizeof value[0]);
      read_elements(queue, name, std::span(value));
    } else {
      read_elements(queue, name, std::span(&value, 1));
    }
    return value;
  }
  /// Sets the constant that has the tag type `Tag`; see <vkcc/context.hpp>.
  template <class Tag> void set(const Queue &queue, const typename Tag::data_t &value) const {
    std::string name(detail::name_of<Tag>());
    for (const std::string_view unwritten : {"{anonymous}::", "(anonymous namespace)::"})
      while (name.find(unwritten) != name.npos)
        name.erase(name.find(unwritten), unwritten.size());
    require_whole(name, sizeof value);
    write_elements(queue, name, std::span(&value, 1));
  }

  vkcc_module *handle() const { return module_.get(); }

private:
  explicit Module(std::shared_ptr<vkcc_module> module) : module_(std::move(module)) {}

  void require_whole(const std::string &name, std::size_t size) const {
    const vkcc_type_info &type = *vkcc_type_get_info(variable(name).type);
    if (size != type.size)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "variable '" + name + "' is a '" + type.name +
                                                   "', which does not have " +
                                                   std::to_string(size) + " bytes");
  }
  /// An integer would otherwise be taken for the bits of a float.
  template <class T> void require_elements(const std::string &name) const {
    static_assert(std::is_trivially_copyable_v<T>, "a variable's value must be trivially copyable");
    const vkcc_type_info *type = vkcc_type_get_info(variable(name).type);
    while (type->kind == VKCC_TYPE_ARRAY)
      type = vkcc_type_get_info(type->element);
    if (std::is_arithmetic_v<T> && type->kind >= VKCC_TYPE_BOOL && type->kind <= VKCC_TYPE_FLOAT &&
        (sizeof(T) != type->size || std::is_floating_point_v<T> != (type->kind == VKCC_TYPE_FLOAT)))
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "variable '" + name + "' holds '" + type->name +
                                                   "', not '" + std::string(detail::name_of<T>()) +
                                                   "'");
  }
  template <class T, std::size_t N>
  void write_elements(const Queue &queue, const std::string &name, std::span<T, N> values) const {
    require_elements<std::remove_cv_t<T>>(name);
    check(vkcc_variable_write(queue.queue_handle(), handle(), name.c_str(), 0,
                              static_cast<const void *>(values.data()), values.size_bytes()));
  }
  template <class T>
  void read_elements(const Queue &queue, const std::string &name, std::span<T> values) const {
    require_elements<T>(name);
    require_whole(name, values.size_bytes());
    check(vkcc_variable_read(queue.queue_handle(), handle(), name.c_str(), 0,
                             static_cast<void *>(values.data()), values.size_bytes()));
  }

  std::shared_ptr<vkcc_module> module_;
};

} // namespace vkcc
