#include "host_grid.hpp"

#include "host_invocation.hpp"

#include <ucontext.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

namespace host {
namespace {

constexpr std::size_t stack_size = std::size_t{256} * 1024;

enum class State { ready, in_subgroup_operation, at_barrier, returned };

struct Fiber {
  std::unique_ptr<std::byte[]> stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  ucontext_t context{};
  State state = State::ready;
  std::uint64_t offered = 0;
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

} // namespace

const Position &position() { return scheduler.position; }

void wait_for_workgroup() { suspend(State::at_barrier); }

LaneValues exchange_in_subgroup(std::uint64_t value) {
  scheduler.fibers[scheduler.position.invocation].offered = value;
  suspend(State::in_subgroup_operation);
  return scheduler.exchanged;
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
    } while (release(count, State::at_barrier));
  }
  scheduler.body = nullptr;
  scheduler.position = {};
}

} // namespace host
