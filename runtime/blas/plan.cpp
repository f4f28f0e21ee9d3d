#include "blas/plan.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace vkcc::blas {
namespace {

/// As in a grid of CUDA's.
constexpr std::int64_t most_in_launch = 65535;
constexpr std::uint64_t most_scratch_bytes = 64 << 20;

std::string name_of(Number number) {
  return std::array{"f16", "bf16", "f32", "f64", "s8", "s32"}[static_cast<std::size_t>(number)];
}

std::int64_t size_of(Number number) {
  return std::array{2, 2, 4, 8, 1, 4}[static_cast<std::size_t>(number)];
}

struct Choice {
  Library library;
  std::string kernel;
  Tiling tiling;
  double speed;      ///< of a compute unit, in products for each cycle
  unsigned together; ///< how many workgroups a unit needs for that
  unsigned parts = 1;
};

/// Whether 16 bytes never straddle the end of a line of `length` elements.
bool is_aligned(const void *first, Number number, std::int64_t length, std::int64_t stride,
                std::int64_t batch_stride) {
  const auto bytes = static_cast<std::uint64_t>((length | stride | batch_stride) * size_of(number));
  return (reinterpret_cast<std::uintptr_t>(first) | bytes) % 16 == 0;
}

template <class T>
std::vector<Choice> choices_for(const Product<T> &p, const Batch &batch, vkcc_device *device) {
  const std::string type = name_of(batch.factors);
  const Form &form = batch.form;
  std::vector<Choice> all{
      {Library::general, (batch.listed ? "listed_" : "general_") + type, general_tiling, 30, 4}};
  if (batch.listed ||
      !is_aligned(p.a, batch.factors, form.transposes_a ? p.k : p.m, p.lda, p.stride_a) ||
      !is_aligned(p.b, batch.factors, form.transposes_b ? p.n : p.k, p.ldb, p.stride_b))
    return all;
  const std::string layouts{form.transposes_a ? 't' : 'n', form.transposes_b ? 't' : 'n'};
  if (batch.factors == Number::f32 && is_aligned(p.c, Number::f32, p.m, p.ldc, p.stride_c)) {
    all.push_back({Library::floats, "small_" + layouts, small_tiling, 75, 6});
    all.push_back({Library::floats, "large_" + layouts, large_tiling, 90, 2});
  }
  const vkcc_device_info &info = *vkcc_device_get_info(device);
  const auto offer = [&](const std::string &side, unsigned fewest_lanes, unsigned shared_bytes) {
    const std::string feature =
        "matrix-" + side + "x" + side + "x" + side + "-" + type + "-" + type + "-f32";
    if (vkcc_device_has_feature(device, feature.c_str()) &&
        vkcc_device_has_feature(device, "addresses") &&
        vkcc_device_has_feature(device, "storage16") && info.subgroup_size >= fewest_lanes &&
        info.subgroup_size == info.reported_subgroup_size && info.max_shared_bytes >= shared_bytes)
      all.push_back({Library::halves, type + "_" + side + "_" + layouts,
                     matrix_tiling(std::stoi(side), info.subgroup_size), 24.0 * fewest_lanes, 2});
  };
  if (batch.factors == Number::f16 || batch.factors == Number::bf16)
    offer("16", 32, 45056);
  if (batch.factors == Number::f16)
    offer("8", 8, 21504);
  return all;
}

template <class T> std::uint64_t tiles_of(const Product<T> &p, const Tiling &tiling) {
  return groups_for(p.m, tiling.rows) * groups_for(p.n, tiling.columns);
}

/// Roughly, in cycles. The busiest unit decides, and each part passes through memory twice more.
template <class T>
double cost(const Choice &choice, const Product<T> &p, std::int64_t count, unsigned units) {
  constexpr double start_up = 64, launch = 8000, bytes_in_cycle = 10;
  const Tiling &tiling = choice.tiling;
  const auto groups =
      static_cast<double>(groups_for(tiles_of(p, tiling) * count * choice.parts, units));
  const double busy = std::sqrt(std::min(1.0, groups / choice.together));
  const double each = static_cast<double>(tiling.rows) * tiling.columns *
                      (static_cast<double>(p.k) / choice.parts + start_up) / (choice.speed * busy);
  const double traffic = 2.0 * sizeof(T) * p.m * p.n * static_cast<double>(count) * choice.parts;
  return groups * each + (choice.parts == 1 ? 0 : launch + traffic / (bytes_in_cycle * units));
}

/// A product with few tiles is cut along k, so that all units have work.
template <class T> Choice choose(const Product<T> &p, const Batch &batch, vkcc_device *device) {
  constexpr unsigned most_parts = 32, shortest_part = 128, usual_units = 32;
  const unsigned reported = vkcc_device_get_info(device)->compute_units;
  const double bytes =
      static_cast<double>(sizeof(T)) * p.m * p.n * static_cast<double>(batch.count);
  std::vector<Choice> all;
  for (Choice choice : choices_for(p, batch, device))
    do {
      all.push_back(choice);
      ++choice.parts;
    } while (!batch.listed && choice.parts <= std::min(most_parts, p.k / shortest_part) &&
             bytes * choice.parts <= most_scratch_bytes);
  return std::ranges::min(all, {}, [&](const Choice &choice) {
    return cost(choice, p, batch.count, reported != 0 ? reported : usual_units);
  });
}

template <class T>
void launch(Launcher &on, const Choice &choice, const Product<T> &p, Form form, unsigned count) {
  const Call call{choice.library,
                  choice.kernel,
                  {static_cast<unsigned>(tiles_of(p, choice.tiling)), choice.parts, count},
                  choice.tiling.threads};
  if (choice.library == Library::floats)
    on.launch(call, p);
  else
    on.launch(call, p, form);
}

template <class T>
void launch_in_parts(Launcher &on, const Choice &choice, Product<T> p, Form form, unsigned count,
                     void *scratch) {
  constexpr Number sums = sizeof(T) == 8 ? Number::f64 : T(0.5) != 0 ? Number::f32 : Number::s32;
  Product<T> parts = p;
  parts.c = scratch;
  parts.alpha_at = parts.beta_at = nullptr;
  parts.alpha = 1;
  parts.beta = 0;
  parts.ldc = p.m;
  parts.stride_c = std::int64_t{p.m} * p.n;
  launch(on, choice, parts, {sums, false, form.transposes_a, form.transposes_b}, count);
  p.a = scratch;
  p.k = static_cast<std::int32_t>(choice.parts);
  const auto groups = static_cast<unsigned>(groups_for(parts.stride_c, vector_threads));
  on.launch({Library::general, "add_parts_" + name_of(sums), {groups, 1, count}, vector_threads}, p,
            form);
}

} // namespace

template <class T> void multiply(Launcher &on, Product<T> p, const Batch &batch) {
  if (p.m == 0 || p.n == 0 || batch.count == 0)
    return;
  if (!p.alpha_at && p.alpha == 0)
    p.k = 0;
  const Choice choice = choose(p, batch, on.device());
  void *scratch =
      choice.parts == 1 ? nullptr : on.scratch(sizeof(T) * p.m * p.n * batch.count * choice.parts);
  const auto skipped = [&](const void *first, Number number, std::int64_t stride) {
    return static_cast<const char *>(first) +
           most_in_launch * (batch.listed ? std::int64_t{sizeof first} : size_of(number) * stride);
  };
  for (std::int64_t left = batch.count; left > 0; left -= most_in_launch) {
    const auto count = static_cast<unsigned>(std::min(left, most_in_launch));
    if (scratch)
      launch_in_parts(on, choice, p, batch.form, count, scratch);
    else
      launch(on, choice, p, batch.form, count);
    if (left > most_in_launch) {
      p.a = skipped(p.a, batch.factors, p.stride_a);
      p.b = skipped(p.b, batch.factors, p.stride_b);
      p.c = const_cast<char *>(skipped(p.c, batch.form.result, p.stride_c));
    }
  }
}

template void multiply(Launcher &, Product<float>, const Batch &);
template void multiply(Launcher &, Product<double>, const Batch &);
template void multiply(Launcher &, Product<unsigned>, const Batch &);

} // namespace vkcc::blas
