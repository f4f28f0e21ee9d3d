#include "exec/copy_kernels.hpp"

#include "shaders/copy1.h"
#include "shaders/copy16.h"
#include "shaders/copy4.h"

#include <cstring>

namespace vkcc::rt {
namespace {

/// Less is not worth a pipeline.
constexpr std::uint64_t least_copied_bytes = 1 << 20, least_copied_rows = 16;
/// The bus takes longer over a longer row than a copy engine takes to start it.
constexpr std::uint64_t longest_row_on_bus = 64 << 10;

/// As in copy.comp.
constexpr std::uint64_t units_in_group = 1024, most_units = 65535 * units_in_group;
struct CopyArguments {
  std::uint64_t to, from;
  std::uint32_t to_pitch, from_pitch, units_in_row, units;
};

std::uint64_t start_of(const Range &range) { return range.memory->address + range.offset; }

/// The most bytes that an invocation can move at a time.
std::uint64_t unit_of(const Range &to, const Range &from, const Rows &rows) {
  const std::uint64_t bits =
      start_of(to) | start_of(from) | from.size | rows.to_pitch | rows.from_pitch;
  return bits % 16 == 0 ? 16 : bits % 4 == 0 ? 4 : 1;
}

} // namespace

bool CopyKernels::suit(const Range &to, const Range &from, const Rows &rows) const {
  const bool pays =
      (rows.count >= least_copied_rows && from.size <= longest_row_on_bus) ||
      (!to.mapped() && !from.mapped() && from.size * rows.count >= least_copied_bytes);
  return pays && from.size != 0 && to.memory->address != 0 && from.memory->address != 0 &&
         std::max(rows.to_pitch, rows.from_pitch) <= UINT32_MAX &&
         (unit_of(to, from, rows) != 1 || context_->features.contains("storage8"));
}

std::vector<Dispatch> CopyKernels::plan(const Range &to, const Range &from, const Rows &rows) {
  const std::uint64_t unit = unit_of(to, from, rows), bias = context_->address_bias;
  std::vector<Dispatch> all;
  const std::uint64_t width = from.size / unit,
                      height = std::max<std::uint64_t>(most_units / width, 1);
  for (std::uint64_t row = 0; row < rows.count; row += height)
    for (std::uint64_t column = 0; column < width; column += most_units) {
      const auto in_row = static_cast<std::uint32_t>(std::min(most_units, width - column));
      const CopyArguments arguments{
          bias + start_of(to) + row * rows.to_pitch + column * unit,
          bias + start_of(from) + row * rows.from_pitch + column * unit,
          static_cast<std::uint32_t>(rows.to_pitch),
          static_cast<std::uint32_t>(rows.from_pitch),
          in_row,
          static_cast<std::uint32_t>(in_row * std::min(height, rows.count - row))};
      Dispatch &dispatch = all.emplace_back();
      dispatch.pipeline = pipeline(unit);
      std::memcpy(&dispatch.push[VKCC_PUSH_ARGUMENTS], &arguments, sizeof arguments);
      dispatch.used = {to.memory, from.memory};
      dispatch.groups = {static_cast<std::uint32_t>((arguments.units - 1) / units_in_group + 1), 1,
                         1};
    }
  return all;
}

std::shared_ptr<const Pipeline> CopyKernels::pipeline(std::uint64_t unit) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Pipeline> &built = pipelines_[unit];
  if (!built) {
    using Code = std::span<const std::uint32_t>;
    const Code code = unit == 16 ? Code(copy16) : unit == 4 ? Code(copy4) : Code(copy1);
    built = std::make_shared<Pipeline>(
        context_, cache_, PipelineSource{{code.begin(), code.end()}, "(copy)", "main"});
  }
  return built;
}

} // namespace vkcc::rt
