// What the programs here share. Each computes on the device, or on the host if it has an argument.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define BOTH __host__ __device__

using u64 = unsigned long long;

static bool on_host;

inline void require(bool holds) {
  if (holds)
    return;
  std::printf("failed: %s\n", cudaGetErrorName(cudaGetLastError()));
  std::exit(1);
}

BOTH inline u64 scramble(u64 x) {
  x = (x + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 29) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

template <class To, class From> BOTH To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From), "");
  To to;
  memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

/// Returns the `count` elements that `fill` writes to the memory of the chosen side.
template <class T, class Fill> std::vector<T> filled(size_t count, Fill fill) {
  std::vector<T> values(count);
  T *out = values.data();
  const size_t bytes = count * sizeof(T);
  require(on_host || (!cudaMalloc(&out, bytes) && !cudaMemset(out, 0, bytes)));
  fill(out);
  require(on_host || (!cudaMemcpy(values.data(), out, bytes, cudaMemcpyDefault) && !cudaFree(out)));
  return values;
}

template <class T, class Body> __global__ void each(T *out, Body body) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  body(i, out[i]);
}

/// Calls `body(i, results[i])` for each `i` below `count`, which is a multiple of 4.
template <class T, class Body> std::vector<T> compute(unsigned count, Body body) {
  return filled<T>(count, [&](T *out) {
    const unsigned block = count % 64 == 0 ? 64 : 4;
    if (!on_host)
      each<<<count / block, block>>>(out, body);
    for (unsigned i = 0; on_host && i < count; ++i)
      body(i, out[i]);
  });
}

template <class T> u64 digest(const T *values, size_t count, size_t stride = 1) {
  u64 sum = 0;
  for (size_t i = 0; i < count; ++i) {
    u64 bits = 0;
    std::memcpy(&bits, &values[i * stride], sizeof(T));
    sum = scramble(sum ^ bits);
  }
  return sum;
}

/// A number that compare.py lets differ in its last bits.
inline void print_near(float x) { std::printf(" %.7ef", x); }
inline void print_near(double x) { std::printf(" %.15ed", x); }

/// Makes a functor `Name` from a macro that lists expressions, after `setup` has made their operands
/// from `i`. `Name::print(count)` prints a digest of each expression's bits, over `count` indices.
#define DIGESTS(Name, LIST, setup)                                                                 \
  struct Name {                                                                                    \
    enum { size = 0 LIST(DIGESTS_COUNT) };                                                         \
    struct Row {                                                                                   \
      u64 bits[size];                                                                              \
    };                                                                                             \
    BOTH void operator()(unsigned i, Row &row) const {                                             \
      setup;                                                                                       \
      u64 *next = row.bits;                                                                        \
      LIST(DIGESTS_STORE)                                                                          \
    }                                                                                              \
    static void print(const char *title, unsigned count) {                                         \
      const std::vector<Row> rows = compute<Row>(count, Name{});                                   \
      const u64 *next = rows[0].bits;                                                              \
      LIST(DIGESTS_PRINT)                                                                          \
    }                                                                                              \
  }
#define DIGESTS_COUNT(...) +1
#define DIGESTS_STORE(...) *next++ = bits_of(__VA_ARGS__);
#define DIGESTS_PRINT(...)                                                                         \
  std::printf("%s: %s = %016llx\n", title, #__VA_ARGS__, digest(next++, count, size));

/// The bytes of a value of up to 16, folded into a word.
template <class T> BOTH u64 bits_of(T value) {
  u64 words[2] = {};
  memcpy(words, &value, sizeof value);
  return words[0] + 3 * words[1];
}
