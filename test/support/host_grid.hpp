// Runs kernels on the host, as the reference for a device. Linking this defines the functions of
// <vkcc/detail/builtins.hpp>.
//
// Workgroups run one after another, so a `static` variable serves as shared memory. Each invocation
// is a fiber that runs until it returns or has to wait. A subgroup operation joins all lanes that
// have neither returned nor stopped at a barrier, so it must not be under a branch that other lanes
// pass on their way to another one.
#pragma once

namespace host {

struct Extent {
  unsigned x = 1, y = 1, z = 1;

  constexpr Extent(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr unsigned count() const { return x * y * z; }
  constexpr unsigned operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

struct Grid {
  Extent groups;
  Extent workgroup;
  unsigned shared_bytes = 0;
};

/// A reference to a function object, without the cost of <functional>.
struct Invocation {
  template <class F>
  Invocation(const F &function)
      : object(&function), call([](const void *object) { (*static_cast<const F *>(object))(); }) {}

  const void *object;
  void (*call)(const void *);
};

void run(const Grid &grid, unsigned subgroup_size, Invocation invocation);

} // namespace host
