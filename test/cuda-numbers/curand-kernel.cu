// cuRAND's device API. The long skips use every row of the tables.
// SwiftShader takes a minute to compile the doubles, so it runs only curand-builds.test.
// RUN: vkcc-nvcc %s -std=c++14 -o %t && %t | %same_as curand-kernel
// RUN: %t host | %same_as curand-kernel
// RUN: %if lavapipe22 %{ %lavapipe22 %t | %same_as curand-kernel %}
#include "Inputs/sides.h"

// NVIDIA's functions are otherwise for the device alone.
#define QUALIFIERS static inline __host__ __device__
#include <curand_kernel.h>

#include <cstddef>
#include <type_traits>

using Xorwow = curandState;
using Mrg = curandStateMRG32k3a_t;
using Philox = curandStatePhilox4_32_10_t;

/// Small for the first few indices, then all ones, and then at random.
BOTH u64 amount(unsigned i, unsigned salt) {
  return i < 8 ? i * salt % 7 : i == 8 ? ~0ULL : scramble(i * 16 + salt);
}

/// cuRAND's table for MRG32k3a ends with the subsequences of one sequence.
template <class State> BOTH u64 subsequence(unsigned i, unsigned salt) {
  return amount(i, salt) & (std::is_same<State, Mrg>::value ? ~0ULL >> 13 : ~0ULL);
}

template <class State> BOTH State started(unsigned i) {
  State state;
  curand_init(amount(i, 1), subsequence<State>(i, 2), amount(i, 3), &state);
  return state;
}

#define EVERY_GENERATOR(X)                                                                         \
  X(curand(&state))                                                                                \
  X(curand_uniform(&state))                                                                        \
  X(curand_uniform_double(&state))                                                                 \
  X((skipahead(amount(i, 4), &state), curand(&state)))                                             \
  X((skipahead_sequence(amount(i, 5), &state), curand(&state)))
#define XORWOW(X) X(state.d) X(state.v[0]) X(state.v[4]) EVERY_GENERATOR(X)
// clang-format off
#define MRG(X)                                                                                     \
  X(state.s1[0]) X(state.s2[2]) EVERY_GENERATOR(X)                                                 \
  X((skipahead_subsequence(subsequence<Mrg>(i, 6), &state), curand(&state)))
#define PHILOX(X)                                                                                  \
  X(state.ctr) X(state.key) X(state.output) X(state.STATE) EVERY_GENERATOR(X)                      \
  X(curand4(&state)) X(curand_uniform4(&state))                                                    \
  X(curand_uniform2_double(&state)) X(curand_uniform4_double(&state).w)                            \
  X(curand_Philox4x32_10(state.output, state.key))
// clang-format on

DIGESTS(XorwowBits, XORWOW, Xorwow state = started<Xorwow>(i));
DIGESTS(MrgBits, MRG, Mrg state = started<Mrg>(i));
DIGESTS(PhiloxBits, PHILOX, Philox state = started<Philox>(i));

struct Drawn {
  BOTH void add(float x) { floats[float_count++] = x; }
  BOTH void add(double x) { doubles[double_count++] = x; }
  BOTH void add(float2 v) { add(v.x), add(v.y); }
  BOTH void add(double2 v) { add(v.x), add(v.y); }
  template <class Four> BOTH void add(Four v) { add(v.x), add(v.y), add(v.z), add(v.w); }

  float floats[20];
  double doubles[20];
  unsigned float_count, double_count, next;
};

template <class State> struct Normals {
  template <class Other> BOTH static void fours(Other *, Drawn &) {}
  BOTH static void fours(Philox *state, Drawn &out) {
    out.add(curand_normal4(state));
    out.add(curand_log_normal4(state, 0.5f, 0.25f));
    out.add(curand_normal4_double(state));
    out.add(curand_log_normal4_double(state, 0.5, 0.25));
  }

  BOTH void operator()(unsigned i, Drawn &out) const {
    State state;
    curand_init(1234, i, i, &state);
    // A spare number serves only a call of its own kind, and keeps the parameters that it had.
    for (unsigned call = 0; call < 7; ++call) {
      const bool plain = call < 3 || call == 6;
      out.add(plain ? curand_normal(&state) : curand_log_normal(&state, 0.25f * call, 0.5f));
      out.add(plain ? curand_normal_double(&state)
                    : curand_log_normal_double(&state, 0.25 * call, 0.5));
    }
    out.add(curand_normal2(&state));
    out.add(curand_log_normal2(&state, -1, 0.5f));
    out.add(curand_normal2_double(&state));
    out.add(curand_log_normal2_double(&state, -1, 0.5));
    fours(&state, out);
    out.next = curand(&state);
  }
};

template <class State, class Bits> void show(const char *name) {
  std::printf("%s: %zu bytes, aligned to %zu, spares at %zu and %zu\n", name, sizeof(State),
              alignof(State), offsetof(State, boxmuller_flag),
              offsetof(State, boxmuller_extra_double));
  Bits::print(name, 64);
  for (const Drawn &drawn : compute<Drawn>(4, Normals<State>{})) {
    std::printf("%s: floats", name);
    for (unsigned i = 0; i < drawn.float_count; ++i)
      print_near(drawn.floats[i]);
    std::printf("\n%s: doubles", name);
    for (unsigned i = 0; i < drawn.double_count; ++i)
      print_near(drawn.doubles[i]);
    std::printf("\n%s: then %08x\n", name, drawn.next);
  }
}

int main(int count, char **) {
  on_host = count > 1;
  show<Xorwow, XorwowBits>("XORWOW");
  show<Mrg, MrgBits>("MRG32k3a");
  show<Philox, PhiloxBits>("Philox");
}
