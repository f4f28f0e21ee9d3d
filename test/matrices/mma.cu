// RUN: vkcc-nvcc -arch=sm_90 --vkcc-verify-each %s -o %t && %t
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/products.h"

#include <cstring>

// Each form reads its registers from an array for each lane.
#define R1(n) "%" #n
#define R2(a, b) "%" #a ", %" #b
#define R4(a, b, c, d) R2(a, b) ", " R2(c, d)
#define FORM(Name, Register, kind, opcode, operands)                                               \
  struct Name {                                                                                    \
    using Word = Register;                                                                         \
    static __device__ void run(Word *c, const Word *a, const Word *b) {                            \
      asm("mma.sync.aligned." opcode " " operands ";"                                              \
          : "+" kind(c[0]), "+" kind(c[1]), "+" kind(c[2]), "+" kind(c[3])                         \
          : kind(a[0]), kind(a[1]), kind(a[2]), kind(a[3]), kind(b[0]), kind(b[1]));               \
    }                                                                                              \
  }
#define OPERANDS(c, a, b) "{" c "}, {" a "}, {" b "}, {" c "}"
#define SMALL OPERANDS(R2(0, 1), R1(4), R1(8))
#define MEDIUM OPERANDS(R4(0, 1, 2, 3), R2(4, 5), R1(8))
#define LARGE OPERANDS(R4(0, 1, 2, 3), R4(4, 5, 6, 7), R2(8, 9))

FORM(Half8, unsigned, "r", "m16n8k8.row.col.f32.f16.f16.f32", MEDIUM);
FORM(Half16, unsigned, "r", "m16n8k16.row.col.f32.f16.f16.f32", LARGE);
FORM(AllHalf8, unsigned, "r", "m16n8k8.row.col.f16.f16.f16.f16",
     OPERANDS(R2(0, 1), R2(4, 5), R1(8)));
FORM(AllHalf16, unsigned, "r", "m16n8k16.row.col.f16.f16.f16.f16",
     OPERANDS(R2(0, 1), R4(4, 5, 6, 7), R2(8, 9)));
FORM(Brain8, unsigned, "r", "m16n8k8.row.col.f32.bf16.bf16.f32", MEDIUM);
FORM(Brain16, unsigned, "r", "m16n8k16.row.col.f32.bf16.bf16.f32", LARGE);
FORM(Tensor4, unsigned, "r", "m16n8k4.row.col.f32.tf32.tf32.f32", MEDIUM);
FORM(Tensor8, unsigned, "r", "m16n8k8.row.col.f32.tf32.tf32.f32", LARGE);
FORM(Bytes8, unsigned, "r", "m8n8k16.row.col.s32.s8.s8.s32", SMALL);
FORM(Bytes16, unsigned, "r", "m16n8k16.row.col.s32.u8.s8.s32", MEDIUM);
FORM(Bytes32, unsigned, "r", "m16n8k32.row.col.satfinite.s32.s8.s8.s32", LARGE);
FORM(Unsigned32, unsigned, "r", "m16n8k32.row.col.s32.u8.u8.s32", LARGE);
FORM(Double4, double, "d", "m8n8k4.row.col.f64.f64.f64.f64", SMALL);
FORM(Double8, double, "d", "m16n8k8.row.col.f64.f64.f64.f64", LARGE);

template <class Form> __global__ void multiply(void *c, const void *a, const void *b) {
  using Word = typename Form::Word;
  Form::run(static_cast<Word *>(c) + 4 * threadIdx.x,
            static_cast<const Word *>(a) + 4 * threadIdx.x,
            static_cast<const Word *>(b) + 4 * threadIdx.x);
}

template <class Form, int M, int K, class A, class B, class C> void check() {
  constexpr int word = sizeof(typename Form::Word), run = word / sizeof(A);
  Numbers<A> a(128 * run);
  Numbers<B> b(128 * run);
  Numbers<C> c(128 * word / sizeof(C));
  multiply<Form><<<1, 32>>>(c.device, a.device, b.device);
  const std::vector<C> got = c.result();
  for (int row = 0; row < M; ++row)
    for (int column = 0; column < 8; ++column) {
      const int place =
          (row % 8 * 4 + column / 2) * 4 * word / sizeof(C) + row / 8 * 2 + column % 2;
      double sum = c[place];
      for (int k = 0; k < K; ++k) {
        const int lane = k / run % 4, step = k / run / 4;
        sum += a[((row % 8 * 4 + lane) * 4 + step * (M / 8) + row / 8) * run + k % run] *
               b[((column * 4 + lane) * 4 + step) * run + k % run];
      }
      REQUIRE(value_of(got[place]) == sum);
    }
}

/// Each element is its own position. Lane i gives the address of row 31 - i.
__global__ void move(unsigned *out) {
  __shared__ __align__(16) unsigned short rows[2][32][8];
  const unsigned lane = threadIdx.x;
  for (int i = 0; i < 8; ++i)
    rows[0][lane][i] = lane * 8 + i;
  __syncwarp();
  const unsigned from = __cvta_generic_to_shared(rows[0][31 - lane]);
  const unsigned to = __cvta_generic_to_shared(rows[1][lane]);
  unsigned r[8];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(from)
               : "memory");
  asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];"
               : "=r"(r[4]), "=r"(r[5])
               : "r"(from)
               : "memory");
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[6]) : "r"(r[0]));
  asm volatile("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%0], {%1};" ::"r"(to), "r"(r[4])
               : "memory");
  __syncwarp();
  std::memcpy(&r[7], &rows[1][lane / 4][lane % 4 * 2], 4);
  for (int i = 0; i < 8; ++i)
    out[lane * 8 + i] = r[i];
}

void check_moves() {
  Numbers<unsigned> out(256);
  move<<<1, 32>>>(out.device);
  const std::vector<unsigned> got = out.result();
  const auto at = [](unsigned matrix, unsigned row, unsigned column) {
    return (31 - 8 * matrix - row) * 8 + column;
  };
  for (unsigned lane = 0; lane < 32; ++lane) {
    const unsigned *r = &got[lane * 8], line = lane / 4, place = lane % 4 * 2;
    for (unsigned i = 0; i < 4; ++i)
      REQUIRE(r[i] == (at(i, line, place) | at(i, line, place + 1) << 16));
    for (unsigned i = 0; i < 2; ++i)
      REQUIRE(r[4 + i] == (at(i, place, line) | at(i, place + 1, line) << 16));
    REQUIRE(r[6] == r[4] && r[7] == r[0]);
  }
}

int main() {
  using s8 = signed char;
  using u8 = unsigned char;
  check<Half8, 16, 8, half, half, float>();
  check<Half16, 16, 16, half, half, float>();
  check<AllHalf8, 16, 8, half, half, half>();
  check<AllHalf16, 16, 16, half, half, half>();
  check<Brain8, 16, 8, __nv_bfloat16, __nv_bfloat16, float>();
  check<Brain16, 16, 16, __nv_bfloat16, __nv_bfloat16, float>();
  check<Tensor4, 16, 4, float, float, float>();
  check<Tensor8, 16, 8, float, float, float>();
  check<Bytes8, 8, 16, s8, s8, int>();
  check<Bytes16, 16, 16, u8, s8, int>();
  check<Bytes32, 16, 32, s8, s8, int>();
  check<Unsigned32, 16, 32, u8, u8, int>();
  check<Double4, 8, 4, double, double, double>();
  check<Double8, 16, 8, double, double, double>();
  check_moves();
}
