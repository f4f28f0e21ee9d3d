#include "exec/probes.hpp"

#include "exec/half_probe.hpp"
#include "exec/matrix_probe.hpp"
#include "module/execution_modes.hpp"
#include "probes/arithmetic32.h"
#include "probes/arithmetic64.h"
#include "probes/atomics32.h"
#include "probes/atomics64.h"
#include "probes/clamping.h"
#include "probes/conversion.h"
#include "probes/exp2.h"
#include "probes/fma32.h"
#include "probes/fma64.h"
#include "probes/halves.h"
#include "probes/loop.h"
#include "probes/order.h"
#include "probes/rounding.h"
#include "probes/subgroup.h"
#include "vulkan/driver_faults.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace vkcc::rt {
namespace {

/// Each lane has its own operands: a driver's scalar path can be right where its vector path is
/// not.
constexpr std::uint32_t lanes = 128;

using Code = std::span<const std::uint32_t>;

class Prober {
public:
  Prober(Allocator &allocator, Queue &queue) : allocator_(allocator), queue_(queue) {}

  std::uint32_t fma32() { return fuses<float>(probe_fma32, 0x1p-12F); }
  std::uint32_t fma64() { return has("float64") && fuses<double>(probe_fma64, 0x1p-27); }

  std::uint32_t halves() { return try_halves().exact; }
  std::uint32_t fma16() { return try_halves().fused; }

  std::uint32_t matrix_lanes() {
    const Context &context = *allocator_.context();
    std::uint32_t ordered = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(context.matrices.size(), 32); ++i)
      if (const MatrixProbe probe(context.matrices[i]);
          lanes_for_warps(context) == 32 && probe.before != probe.after &&
          run(probe.code, probe.before, request_subgroups(context, 32, 32)) == probe.after)
        ordered |= 1U << i;
    return ordered;
  }

  std::uint32_t rounding() {
    if (!has("float64"))
      return 0;
    std::vector<double> values;
    std::vector<double> expected;
    for (std::uint32_t k = 0; k < lanes; ++k) {
      const double sign = k % 4 < 2 ? 1 : -1;
      values.insert(values.end(), {sign * (0x1p24 + k + 1.25), sign * (k + 0.5)});
      expected.insert(expected.end(), {sign * (0x1p24 + k + 1), sign * (k + k % 2)});
    }
    return run(probe_rounding, values) == expected;
  }

  /// The operands lie on and beside the points halfway between floats.
  std::uint32_t conversion() {
    std::vector<std::uint32_t> values;
    std::vector<std::uint32_t> expected;
    for (std::uint32_t k = 0; k < lanes; ++k) {
      values.push_back(0xf000007f + k * 0x100 + k % 3);
      expected.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(values.back())));
    }
    return run(probe_conversion, values) == expected;
  }

  std::uint32_t clamping() {
    struct Case {
      float x;
      std::int32_t as_signed;
      std::uint32_t as_unsigned;
    };
    constexpr std::array cases{Case{NAN, 0, 0},
                               Case{-NAN, 0, 0},
                               Case{INFINITY, INT32_MAX, UINT32_MAX},
                               Case{-INFINITY, INT32_MIN, 0},
                               Case{0x1p31F, INT32_MAX, 1U << 31},
                               Case{0x1p32F, INT32_MAX, UINT32_MAX},
                               Case{-0x1p40F, INT32_MIN, 0},
                               Case{-2.5F, -2, 0}};
    std::vector<std::uint32_t> values;
    std::vector<std::uint32_t> expected;
    for (std::uint32_t k = 0; k < lanes; ++k) {
      const Case &each = cases[k % cases.size()];
      values.insert(values.end(), {std::bit_cast<std::uint32_t>(each.x), 0});
      expected.insert(expected.end(),
                      {static_cast<std::uint32_t>(each.as_signed), each.as_unsigned});
    }
    return run(probe_clamping, values) == expected;
  }

  /// This is about speed, which was measured once.
  std::uint32_t faster_on_nvidia() {
    return allocator_.context()->driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  }

  std::uint32_t exp2() {
    std::vector<float> values{128, 1e30F, INFINITY, -200, -1e30F, -INFINITY, NAN};
    for (int k = -126; k < 128; ++k)
      values.push_back(k);
    for (int k = 0; k < 2048; ++k) {
      const double spread = std::fmod(k * std::numbers::phi, 1);
      values.insert(values.end(),
                    {static_cast<float>(spread * 252 - 125), static_cast<float>(spread * 2 - 1)});
    }
    return std::ranges::equal(values, run(probe_exp2, values), [](float x, float result) {
      const double exact = std::exp2(static_cast<double>(x));
      if (std::isnan(x))
        return std::isnan(result);
      if (x == std::trunc(x))
        return result == static_cast<float>(exact);
      return std::fabs(result - exact) <= std::ldexp(2.5, std::ilogb(exact) - 23);
    });
  }

  std::uint32_t float_atomics() {
    const bool single = has("buffer-float32-atomic-add");
    const bool wide = has("buffer-float64-atomic-add") && has("float64");
    return (single || has("shared-float32-atomic-add")) &&
           (!single || adds<float>(probe_atomics32)) && (!wide || adds<double>(probe_atomics64));
  }

  std::uint32_t subgroup_size() { return lanes_together(reported_lanes()); }

  std::uint32_t warps() {
    const std::uint32_t asked = lanes_for_warps(*allocator_.context());
    return (asked == 32 || asked == 64) && lanes_together(asked) == asked ? asked / 32 : 0;
  }

  std::uint32_t lane_order() {
    std::vector<std::uint32_t> expected(101);
    std::iota(expected.begin(), expected.end(), 0);
    return has("subgroup-basic") && run(probe_order, std::vector(expected.size(), UINT32_MAX),
                                        request_subgroups(*allocator_.context(), reported_lanes(),
                                                          expected.size())) == expected;
  }

  std::uint32_t loop_cap() {
    std::vector<std::uint32_t> counts(lanes);
    std::vector<std::uint32_t> expected(lanes);
    counts[0] = 70000;
    for (std::uint32_t i = 0; i < counts[0]; ++i)
      expected[0] = expected[0] * 5 + i;
    return run(probe_loop, counts) != expected;
  }

  std::uint32_t denormals() {
    // The results are given as bits, since the host may flush denormals too.
    std::vector<std::uint32_t> values;
    std::vector<std::uint32_t> expected;
    for (std::uint32_t k = 1; k <= lanes; k += 2) {
      const auto two = std::bit_cast<std::uint32_t>(2.0F);
      values.insert(values.end(), {k, 2 * k, k, two});
      expected.insert(expected.end(), {3 * k, 0, two, 2 * k});
    }
    return has("denormals") && run(keeping_denormals(probe_arithmetic32), values) == expected;
  }

  /// 0·0 + a denormal, and a product that is one.
  std::uint32_t fma_denormals() {
    std::vector<std::uint32_t> values;
    std::vector<std::uint32_t> expected;
    for (std::uint32_t k = 1; k <= lanes; k += 2) {
      values.insert(values.end(), {0, k, std::bit_cast<std::uint32_t>(0x1p-70F), 0});
      expected.insert(expected.end(), {k, k, 1U << 9, 0});
    }
    return has("denormals") && run(keeping_denormals(probe_fma32), values) == expected;
  }

  std::uint32_t nearest() {
    return rounds_to_nearest<float>(probe_arithmetic32) &&
           (!has("float64") || rounds_to_nearest<double>(probe_arithmetic64));
  }

private:
  std::uint32_t reported_lanes() const { return allocator_.context()->subgroups.subgroupSize; }

  HalfVerdict try_halves() {
    const ExecutionModes modes = offered_float_modes(*allocator_.context());
    return has("float16") ? judge_halves(run(with_modes(probe_halves, modes), half_operands()))
                          : HalfVerdict{false, false};
  }

  std::uint32_t lanes_together(std::uint32_t asked) {
    if (!has("subgroup-basic"))
      return 0;
    return 1 + std::ranges::max(run(probe_subgroup, std::vector<std::uint32_t>(lanes),
                                    request_subgroups(*allocator_.context(), asked, lanes)));
  }

  Words keeping_denormals(Code code) const {
    const Context &context = *allocator_.context();
    ExecutionModes modes = offered_float_modes(context);
    modes.float32.denormals |= may_keep_denormals_unadvertised(context);
    return with_modes(code, modes);
  }

  /// The sums lie on and beside the points halfway between numbers.
  template <class T> bool rounds_to_nearest(Code code) {
    constexpr T ulp = std::numeric_limits<T>::epsilon();
    std::vector<T> values;
    std::vector<T> expected;
    for (std::uint32_t k = 0; k < lanes; ++k) {
      const T sign = k < lanes / 2 ? 1 : -1;
      const std::uint32_t whole = k / 4, quarters = k % 4;
      values.insert(values.end(), {sign * (1 + whole * ulp), sign * quarters * ulp / 4});
      expected.push_back(sign * (1 + (whole + (quarters + whole % 2 > 2)) * ulp));
    }
    const std::vector<T> results =
        run(with_modes(code, offered_float_modes(*allocator_.context())), values);
    for (std::uint32_t k = 0; k < lanes; ++k)
      if (results[2 * k] != expected[k])
        return false;
    return true;
  }

  bool has(std::string_view feature) const {
    return allocator_.context()->features.contains(feature);
  }

  template <class T>
  std::vector<T> run(Code code, std::vector<T> data, SubgroupRequest subgroups = {}) {
    const Range buffer = allocator_.allocate(Place::device, data.size() * sizeof(T));
    auto *bytes = reinterpret_cast<std::byte *>(data.data());
    Dispatch dispatch;
    dispatch.pipeline = std::make_shared<Pipeline>(
        allocator_.context(), DiskCache({}, ""),
        PipelineSource{{code.begin(), code.end()}, "probe", "main", {0}, {}, subgroups});
    dispatch.bindings.push_back({0, {buffer.memory->buffer, buffer.buffer_offset(), buffer.size}});
    dispatch.used = {buffer.memory};
    dispatch.groups = {1, 1, 1};
    queue_.write(buffer, bytes);
    queue_.dispatch(dispatch);
    queue_.read(buffer, bytes);
    return data;
  }

  /// a·a is inexact for these, so an unfused a·a − round(a·a) is zero.
  template <class T> bool fuses(Code code, T step) {
    std::vector<T> values;
    std::vector<T> expected;
    for (std::uint32_t k = 0; k < lanes; ++k) {
      const T a = 1 + (2 * k + 1) * step;
      const T square = a * a;
      values.insert(values.end(), {a, -square});
      expected.insert(expected.end(), {std::fma(a, a, -square), -square});
    }
    return run(code, values) == expected;
  }

  template <class T> bool adds(Code code) {
    return run(code, std::vector<T>{0.5})[0] == static_cast<T>(0.5 + lanes * (lanes - 1) / 8.0);
  }

  Allocator &allocator_;
  Queue &queue_;
};

struct Probe {
  std::string_view name;
  std::uint32_t Probes::*result;
  std::uint32_t (Prober::*run)();
  std::uint32_t largest;
};

constexpr std::array all_probes{
    Probe{"fma32", &Probes::fused_fma32, &Prober::fma32, 1},
    Probe{"fma64", &Probes::fused_fma64, &Prober::fma64, 1},
    Probe{"halves", &Probes::exact_halves, &Prober::halves, 1},
    Probe{"fma16", &Probes::fused_fma16, &Prober::fma16, 1},
    Probe{"matrix-lanes", &Probes::matrix_lanes, &Prober::matrix_lanes, UINT32_MAX},
    Probe{"rounding", &Probes::exact_rounding, &Prober::rounding, 1},
    Probe{"conversion", &Probes::exact_conversion, &Prober::conversion, 1},
    Probe{"clamping", &Probes::casts_clamp, &Prober::clamping, 1},
    Probe{"exp2", &Probes::precise_exp2, &Prober::exp2, 1},
    Probe{"denormals", &Probes::keeps_denormals, &Prober::denormals, 1},
    Probe{"fma-denormals", &Probes::fma_keeps_denormals, &Prober::fma_denormals, 1},
    Probe{"nearest", &Probes::rounds_to_nearest, &Prober::nearest, 1},
    Probe{"float-atomics", &Probes::float_atomics, &Prober::float_atomics, 1},
    Probe{"subgroup-size", &Probes::subgroup_size, &Prober::subgroup_size, lanes},
    Probe{"warps", &Probes::warps, &Prober::warps, 2},
    Probe{"lane-order", &Probes::lane_order, &Prober::lane_order, 1},
    Probe{"wide-addresses", &Probes::wide_addresses, &Prober::faster_on_nvidia, 1},
    Probe{"copy-kernels", &Probes::copy_kernels, &Prober::faster_on_nvidia, 1},
    Probe{"loop-cap", &Probes::loops_capped, &Prober::loop_cap, 1}};

using Answers = std::map<std::string_view, std::uint32_t>;

/// Reads "name=value".
bool add_answer(Answers &answers, const std::string &item) {
  for (const Probe &probe : all_probes) {
    if (!item.starts_with(text(probe.name, "=")))
      continue;
    std::uint32_t value = 0;
    const char *end = item.data() + item.size();
    const auto read = std::from_chars(item.data() + probe.name.size() + 1, end, value);
    if (read.ec != std::errc() || read.ptr != end || value > probe.largest)
      return false;
    answers[probe.name] = value;
    return true;
  }
  return false;
}

std::string probe_names() {
  std::string names;
  for (const Probe &probe : all_probes)
    names += text(names.empty() ? " " : ", ", probe.name);
  return names;
}

Answers overrides(const Settings &settings, Probes &probes) {
  Answers answers;
  for (const std::string &item : settings.probes)
    if (const std::string name = item.substr(0, item.find('='));
        is_fault_name(name) && item == name + "=0")
      probes.ignored_faults.insert(name);
    else if (!add_answer(answers, item))
      refuse("cannot override a probe with '", item, "'; write NAME=VALUE for", probe_names());
  if (std::ranges::count(settings.disable, "fma") != 0)
    answers["fma16"] = answers["fma32"] = answers["fma64"] = 0;
  if (std::ranges::count(settings.disable, "rounding") != 0)
    answers["rounding"] = 0;
  return answers;
}

/// lavapipe keeps its UUIDs across vector widths, but not its name or subgroup size.
std::string cache_key(const Context &context) {
  const VkPhysicalDeviceProperties &properties = context.properties;
  std::string key = text(VKCC_VERSION, " ", properties.vendorID, " ", properties.deviceID, " ",
                         properties.driverVersion, " ", context.driver, " ", properties.deviceName,
                         " ", context.subgroups.subgroupSize);
  for (const std::string &feature : context.features)
    join(key, feature);
  return key;
}

} // namespace

Probes probe(Allocator &allocator, Queue &queue, const Settings &settings) {
  Probes probes;
  const Answers given = overrides(settings, probes);
  const DiskCache cache(settings.cache_directory, "probes");
  const std::string key = cache_key(*allocator.context());
  Answers measured;
  for (const std::string &item : split(cache.load(key).value_or("")))
    add_answer(measured, item);
  const std::size_t cached = measured.size();

  const bool lavapipe = allocator.context()->driver_id == VK_DRIVER_ID_MESA_LLVMPIPE;
  Prober prober(allocator, queue);
  for (const Probe &probe : all_probes) {
    try {
      const bool identifies = lavapipe && probe.result == &Probes::loops_capped;
      if ((identifies || !given.contains(probe.name)) && !measured.contains(probe.name))
        measured.emplace(probe.name, (prober.*probe.run)());
    } catch (const Failure &failure) {
      if (failure.status() == VKCC_ERROR_DEVICE_LOST)
        throw;
    }
    for (const Answers *answers : {&std::as_const(measured), &given})
      if (answers->contains(probe.name))
        probes.*probe.result = answers->at(probe.name);
  }
  probes.saw_loop_cap = measured.contains("loop-cap") && measured.at("loop-cap") != 0;

  if (measured.size() != cached) {
    std::string list;
    for (const auto &[name, value] : measured)
      join(list, text(name, "=", value));
    cache.store(key, list);
  }
  return probes;
}

} // namespace vkcc::rt
