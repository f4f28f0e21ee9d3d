// Runs each PTX line of `cases` on a device, and compares it with C++ on the host. The C++ follows
// the PTX manual. It also prints a digest of each exact line's results, which record.sh keeps from
// real CUDA.
#pragma once

#include "../../programs/Inputs/show.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = unsigned long long;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = long long;

template <class To, class From> __host__ __device__ To as(From from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

/// A value for each constraint.
struct Operand {
  u16 h;
  u32 r;
  u64 l;
  float f;
  double d;
};
struct Operands {
  Operand a, b, c, d;
};

struct Results {
  template <class T> __device__ void give(T value) { *next++ = as<u64>(value); }

  template <class T> void expect(const char *text, T value, double tolerance) {
    const T got = as<T>(*next++);
    if (tolerance == 0)
      digests[text] =
          (digests[text] >> 7 ^ digests[text]) * 0x100000001b3 + (got == got ? as<u64>(got) : 1);
    if (as<u64>(got) == as<u64>(value) || (got != got && value != value) ||
        (tolerance != 0 && std::fabs(double(got) - value) <= tolerance * (1 + std::fabs(value))))
      return;
    if (++failures < 20)
      std::printf("%s of %s: %llx, not %llx\n", text, operands.c_str(), as<u64>(got),
                  as<u64>(value));
  }

  u64 *next;
  static inline std::string operands;
  static inline int failures;
  static inline std::map<std::string, u64> digests;
};

// R, A, B and C are the constraints of %0 to %3. %4 is a word.
#ifdef __CUDA_ARCH__
#define NEAR(tolerance, text, R, A, B, C, ...)                                                     \
  {                                                                                                \
    decltype(Operand::R) result;                                                                   \
    asm(text : "=" #R(result) : #A(in.a.A), #B(in.b.B), #C(in.c.C), "r"(in.d.r));                  \
    out.give(result);                                                                              \
  }
#else
#define NEAR(tolerance, text, R, A, B, C, ...)                                                     \
  {                                                                                                \
    [[maybe_unused]] const auto a = in.a.A;                                                        \
    [[maybe_unused]] const auto b = in.b.B;                                                        \
    [[maybe_unused]] const auto c = in.c.C;                                                        \
    [[maybe_unused]] const auto d = in.d.r;                                                        \
    out.expect<decltype(Operand::R)>(text, (__VA_ARGS__), tolerance);                              \
  }
#endif
#define SAME(...) NEAR(0, __VA_ARGS__)
/// For an instruction that leaves its answer in the predicate `p`.
#define TEST(text, ...) SAME("{ .reg .pred p, q; " text " selp.u32 %0, 1, 0, p; }", r, __VA_ARGS__)

__host__ __device__ void cases(const Operands &in, Results out);

constexpr int rows = 1024, most_cases = 256;

__global__ void run(const Operands *in, u64 *out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  cases(in[row], {out + row * most_cases});
}

/// Mostly values at an edge. `denormals` says whether floats may be those, or may lead to them.
inline Operand random_operand(bool denormals) {
  static u64 state = 1;
  const auto next = [] {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return u32(state >> 32);
  };
  const auto integer = [&](int width) -> u64 {
    const u64 top = 1ULL << (width - 1), any = u64(next()) << 32 | next();
    const u64 choices[] = {0,       1,           ~0ULL,       top,
                           top - 1, next() % 70, next() % 33, -u64(next() % 300),
                           any,     any,         any,         any >> next() % 64};
    return choices[next() % 12];
  };
  const auto real = [&](double tiny, double huge) {
    const u32 exponent = next() % 40, whole = next(), fraction = next();
    const double any = std::ldexp(whole + fraction / 4294967296.0, int(exponent) - 50);
    const double choices[] = {0,
                              1,
                              INFINITY,
                              NAN,
                              huge,
                              denormals ? tiny * (next() % 9) : 3,
                              next() % 9 + 0.5,
                              65520,
                              3e9,
                              1e19,
                              any,
                              any,
                              any,
                              any,
                              any,
                              any};
    return choices[next() % 16] * (next() % 2 ? 1 : -1);
  };
  return {u16(integer(16)), u32(integer(32)), integer(64),
          float(real(1e-44, denormals ? 3.4e38 : 1e20)), real(5e-324, 1.7e308)};
}

int main(int argc, char **) {
  std::vector<Operands> in(rows);
  for (Operands &row : in)
    for (Operand *each : {&row.a, &row.b, &row.c, &row.d})
      *each = random_operand(/*denormals=*/argc == 1);
  Operands *device_in = zeros<Operands>(rows);
  u64 *device_out = zeros<u64>(rows * most_cases);
  OK(cudaMemcpy(device_in, in.data(), rows * sizeof(Operands), cudaMemcpyDefault));
  run<<<rows / 64, 64>>>(device_in, device_out);
  std::vector<u64> out(rows * most_cases);
  OK(cudaMemcpy(out.data(), device_out, out.size() * sizeof(u64), cudaMemcpyDefault));
  for (int row = 0; row < rows; ++row) {
    Results::operands.clear();
    for (const Operand &each : {in[row].a, in[row].b, in[row].c, in[row].d}) {
      char text[128];
      std::snprintf(text, sizeof text, "(%x %x %llx %a %a)", each.h, each.r, each.l, each.f,
                    each.d);
      Results::operands += text;
    }
    cases(in[row], {&out[row * most_cases]});
  }
  for (const auto &[text, digest] : Results::digests)
    std::printf("%016llx %s\n", digest, text.c_str());
  return Results::failures != 0;
}
