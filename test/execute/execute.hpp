// What an execution test includes. The host compiler and vkcc both compile the test's file, and
// each launch runs on the host and on the device, which must leave the same bytes in every buffer.
// No standard header is included here, because each of the many compiles would pay for it.
#pragma once

#include "../support/host_grid.hpp"
#include "../support/integers.hpp"

#include <vkcc/kernel.hpp>

namespace execute {

/// These buffers last until the test ends. A test may fill them as it likes, and pass or store
/// pointers into them: the harness gives the device the matching pointers.
enum class Fill { zeros, random };
void *allocate(unsigned bytes, Fill fill);
template <class T> T *zeros(unsigned count) {
  return static_cast<T *>(allocate(count * sizeof(T), Fill::zeros));
}
/// Random words, a quarter of which are extreme.
template <class T> T *noise(unsigned count) {
  return static_cast<T *>(allocate(count * sizeof(T), Fill::random));
}

/// Says which line wrote a result. A floating one may be `ulps` away, and any NaN equals any other.
void describe_result(const void *address, unsigned size, unsigned line, bool floating,
                     unsigned ulps);

struct Argument {
  const void *data;
  unsigned size;
  bool pointer;
};

struct Launch {
  const char *kernel;
  host::Grid grid;
  const char *failure = nullptr;

  void run(const Argument *arguments, unsigned count, host::Invocation invocation) const;
};

template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T *> = true;

template <class... Params> struct Launcher {
  void (*function)(Params...);
  Launch launch;

  /// The launch must end in an error that contains `text`. After a device's, the host does not run.
  Launcher &fails(const char *text) {
    launch.failure = text;
    return *this;
  }
  void operator()(Params... values) const {
    const Argument arguments[] = {
        {static_cast<const void *>(&values), sizeof(Params), is_pointer<Params>}..., {}};
    launch.run(arguments, sizeof...(Params), [&] { function(values...); });
  }
};

template <class... Params>
Launcher<Params...> launcher(void (*function)(Params...), Launch launch) {
  return {function, launch};
}

bool add_test(const char *file, const char *name, void (*body)());
bool set_options(const char *file, const char *options);
bool set_baseline_obstacle(const char *file, const char *reason);
bool set_needed_feature(const char *file, const char *feature);

/// One invocation of a LANE_TEST: its random input, and where its results go.
struct Lane {
  static constexpr unsigned groups = 2, group_size = 64, inputs = 16, results = 256;

  const u32 *in;
  u32 *out;
  u32 id = vkcc::global_id(0);
  u32 used = 0;

  u32 operator[](u32 index) const { return in[id * inputs + index]; }

  /// Any integer, made of the words from `index` on; or a floating value between -8 and 8.
  template <class T> T get(u32 index) const {
    if constexpr (vkcc::detail::floating<T>)
      return static_cast<T>(get<i32>(index) >> 8) * static_cast<T>(0x1p-20F);
    else if constexpr (sizeof(T) == 16)
      return static_cast<T>(static_cast<u128>(get<u64>(index + 2)) << 64 | get<u64>(index));
    else if constexpr (sizeof(T) == 8)
      return static_cast<T>(static_cast<u64>((*this)[index + 1]) << 32 | (*this)[index]);
    else
      return static_cast<T>((*this)[index]);
  }

  template <class T> void record([[maybe_unused]] u32 line, [[maybe_unused]] u32 ulps, T value) {
    constexpr u32 words = (sizeof(T) + 3) / 4;
    u32 *place = out + id * results + used;
    used += words;
    if constexpr (sizeof(T) < 4)
      *place = static_cast<u32>(value);
    else
      __builtin_memcpy(place, &value, sizeof(T));
#ifndef __VKCC__
    assert(used <= results);
    describe_result(place, words * 4, line, vkcc::detail::floating<T>, ulps);
#endif
  }
  template <class... Ts> void record_all(u32 line, u32 ulps, Ts... values) {
    (record(line, ulps, values), ...);
  }
};

/// The lanes that are here, for a test of reconvergence. The host's fibers do not follow branches,
/// so there the answer comes from `expected`, which is given the global id of each lane.
template <class Predicate> u32 company([[maybe_unused]] Predicate expected) {
#ifdef __VKCC__
  return vkcc::subgroup::ballot(true).words[0];
#else
  u32 lanes = 0;
  for (u32 lane = 0; lane < vkcc::subgroup::size() && lane < 32; ++lane)
    if (expected(vkcc::global_id(0) - vkcc::subgroup::lane() + lane))
      lanes |= 1U << lane;
  return lanes;
#endif
}

} // namespace execute

using execute::company, execute::Lane, execute::noise, execute::zeros;

#ifdef __VKCC__
#define ON_HOST(name, call) static_assert(true)
#else
#define ON_HOST(name, call) static const bool name = execute::call
#endif

/// Options for vkcc, separated by spaces, for this file.
#define OPTIONS(text) ON_HOST(has_options, set_options(__FILE__, text))
/// Says why the baseline profile cannot run this file. The harness checks that vkcc refuses it.
#define NOT_ON_BASELINE(reason) ON_HOST(has_obstacle, set_baseline_obstacle(__FILE__, reason))
/// Names a feature without which a device skips this file.
#define NEEDS(feature) ON_HOST(has_need, set_needed_feature(__FILE__, feature))

/// Starts host code that makes buffers and launches kernels.
#define TEST(name)                                                                                 \
  static void test_##name();                                                                       \
  ON_HOST(has_##name, add_test(__FILE__, #name, test_##name));                                     \
  [[maybe_unused]] static void test_##name()

/// `LAUNCH(kernel, groups, workgroup[, shared bytes])(arguments...)`
#define LAUNCH(kernel, ...) execute::launcher(kernel, {#kernel, {__VA_ARGS__}})

/// Starts the body of a kernel that has a `lane`, and makes a test of it.
#define LANE_TEST(name)                                                                            \
  static void body_##name(Lane &lane);                                                             \
  VKCC_KERNEL void name(const u32 *in, u32 *out) {                                                 \
    Lane lane{in, out};                                                                            \
    body_##name(lane);                                                                             \
  }                                                                                                \
  TEST(name) {                                                                                     \
    constexpr unsigned lanes = Lane::groups * Lane::group_size;                                    \
    const u32 *in = noise<u32>(lanes * Lane::inputs);                                              \
    LAUNCH(name, Lane::groups, Lane::group_size)(in, zeros<u32>(lanes * Lane::results));           \
  }                                                                                                \
  static void body_##name(Lane &lane)

/// The values must be the same on host and device. They are evaluated in no particular order.
#define SAME(...) lane.record_all(__LINE__, 0, __VA_ARGS__)
#define NEAR(ulps, ...) lane.record_all(__LINE__, ulps, __VA_ARGS__)
