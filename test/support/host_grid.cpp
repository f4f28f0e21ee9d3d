#include "host_grid.hpp"

#include "host_invocation.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <memory>
#include <stdexcept>
#include <vector>

namespace host {
namespace {

constexpr std::size_t stack_size = std::size_t{256} * 1024;

constexpr unsigned warp_size = 32;

enum class State { ready, in_subgroup_operation, in_warp_operation, at_barrier, returned };

struct Fiber {
  std::unique_ptr<std::byte[]> stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  ucontext_t context{};
  State state = State::ready;
  std::uint64_t offered = 0;
  std::pair<WarpOperation, std::uint32_t> awaited{};
  std::array<std::optional<std::uint64_t>, warp_size> from_warp{};
};

// The built-ins take no context, so there is one scheduler.
struct Scheduler {
  Position position;
  const Invocation *body = nullptr;
  std::deque<Fiber> fibers;
  std::vector<std::optional<std::uint64_t>> exchanged;
  ucontext_t context{};
} scheduler;

void suspend(State state) {
  Fiber &fiber = scheduler.fibers[scheduler.position.invocation];
  fiber.state = state;
  swapcontext(&fiber.context, &scheduler.context);
}

void fiber_main() {
  for (;;) {
    scheduler.body->call(scheduler.body->object);
    suspend(State::returned);
  }
}

void add_fiber() {
  Fiber &fiber = scheduler.fibers.emplace_back();
  getcontext(&fiber.context);
  fiber.context.uc_stack.ss_sp = fiber.stack.get();
  fiber.context.uc_stack.ss_size = stack_size;
  makecontext(&fiber.context, fiber_main, 0);
}

/// Runs the invocations from `first` to `end` until each has returned or is at a barrier.
void run_subgroup(unsigned first, unsigned end) {
  for (bool any_ready = true; any_ready;) {
    for (unsigned i = first; i < end; ++i) {
      if (scheduler.fibers[i].state == State::ready) {
        scheduler.position.invocation = i;
        swapcontext(&scheduler.context, &scheduler.fibers[i].context);
      }
    }
    any_ready = false;
    scheduler.exchanged.assign(scheduler.position.subgroup_size, std::nullopt);
    for (unsigned i = first; i < end; ++i) {
      Fiber &fiber = scheduler.fibers[i];
      if (fiber.state == State::in_subgroup_operation) {
        scheduler.exchanged[i - first] = fiber.offered;
        fiber.state = State::ready;
        any_ready = true;
      }
    }
  }
}

/// Makes the first `count` fibers ready if they are in `state`, and says whether any was.
bool release(unsigned count, State state) {
  bool any = false;
  for (unsigned i = 0; i < count; ++i) {
    if (scheduler.fibers[i].state == state) {
      scheduler.fibers[i].state = State::ready;
      any = true;
    }
  }
  return any;
}

/// Lets the lanes that `invocation` waits for go on with it, if they are all there.
bool release_partners(unsigned count, unsigned invocation) {
  const auto awaited = scheduler.fibers[invocation].awaited;
  const unsigned first = invocation / warp_size * warp_size;
  std::array<std::optional<std::uint64_t>, warp_size> values{};
  for (unsigned lane = 0; lane < std::min(warp_size, count - first); ++lane) {
    const Fiber &other = scheduler.fibers[first + lane];
    if ((awaited.second >> lane & 1) == 0 || other.state == State::returned)
      continue;
    if (other.state != State::in_warp_operation || other.awaited != awaited)
      return false;
    values[lane] = other.offered;
  }
  for (unsigned lane = 0; lane < warp_size; ++lane)
    if (values[lane]) {
      scheduler.fibers[first + lane].from_warp = values;
      scheduler.fibers[first + lane].state = State::ready;
    }
  return true;
}

/// Says whether any lane was in a warp operation.
bool release_warps(unsigned count) {
  bool waiting = false;
  bool released = false;
  for (unsigned i = 0; i < count; ++i)
    if (scheduler.fibers[i].state == State::in_warp_operation) {
      waiting = true;
      released |= release_partners(count, i);
    }
  if (waiting && !released)
    throw std::runtime_error("the lanes of a warp wait for each other at different operations");
  return waiting;
}

} // namespace

const Position &position() { return scheduler.position; }

void wait_for_workgroup() { suspend(State::at_barrier); }

LaneValues exchange_in_subgroup(std::uint64_t value) {
  scheduler.fibers[scheduler.position.invocation].offered = value;
  suspend(State::in_subgroup_operation);
  return scheduler.exchanged;
}

LaneValues exchange_in_warp(WarpOperation operation, std::uint32_t mask, std::uint64_t value) {
  Fiber &fiber = scheduler.fibers[scheduler.position.invocation];
  fiber.offered = value;
  fiber.awaited = {operation, mask};
  suspend(State::in_warp_operation);
  return fiber.from_warp;
}

void run(const Grid &grid, unsigned subgroup_size, Invocation invocation) {
  const unsigned count = grid.workgroup.count();
  while (scheduler.fibers.size() < count)
    add_fiber();
  std::vector<std::byte> dynamic_shared(grid.shared_bytes);
  scheduler.body = &invocation;
  for (unsigned group = 0; group < grid.groups.count(); ++group) {
    scheduler.position = {grid, subgroup_size, group, 0, dynamic_shared.data()};
    release(count, State::returned);
    do {
      for (unsigned first = 0; first < count; first += subgroup_size)
        run_subgroup(first, std::min(first + subgroup_size, count));
    } while (release_warps(count) || release(count, State::at_barrier));
  }
  scheduler.body = nullptr;
  scheduler.position = {};
}

} // namespace host
