// What the scheduler in host_grid.cpp offers to the built-ins of the invocation that is running.
#pragma once

#include "host_grid.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace host {

struct Position {
  Grid grid;
  unsigned subgroup_size = 1;
  unsigned group = 0;      ///< flat, in the grid
  unsigned invocation = 0; ///< flat, in the workgroup
  void *dynamic_shared = nullptr;
};

const Position &position();

void wait_for_workgroup();

/// One value for each lane of a subgroup; none for the lanes that are not here.
using LaneValues = std::span<const std::optional<std::uint64_t>>;

/// Waits for the other lanes. The result is valid until this invocation waits again.
LaneValues exchange_in_subgroup(std::uint64_t value);

enum class WarpOperation : std::uint8_t { sync, ballot, shuffle };

/// Waits, as in CUDA, until every lane of `mask` has returned or has come to such an operation with
/// the same mask, wherever that is. The result has the 32 lanes of the warp. If the lanes can never
/// meet, `run` throws.
LaneValues exchange_in_warp(WarpOperation operation, std::uint32_t mask, std::uint64_t value);

} // namespace host
