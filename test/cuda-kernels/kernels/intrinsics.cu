// Integer intrinsics and conversions, whose results are exact.
#include <cstdint>

// launch: bits; block=12; u32[13]:0:4.29e9 u32[168]
__global__ void bits(const unsigned *in, unsigned *out) {
  unsigned t = threadIdx.x, a = t == 0 ? 0 : in[t] >> t, b = in[t + 1];
  unsigned long long wide = (unsigned long long)a << 32 | (b << t);
  unsigned results[] = {(unsigned)__popc(a),
                        (unsigned)__clz(a),
                        (unsigned)__ffs(a),
                        __brev(a),
                        (unsigned)(__popcll(wide) + 100 * __clzll(wide) + 10000 * __ffsll(wide)),
                        (unsigned)(__brevll(wide) >> 16),
                        __byte_perm(a, b, b & 0x7777),
                        __funnelshift_l(a, b, 5 * t),
                        __funnelshift_r(a, b, 5 * t),
                        __funnelshift_lc(a, b, 5 * t),
                        __funnelshift_rc(a, b, 5 * t),
                        __fns(b, t, 3),
                        __fns(b, 2 * t, -4),
                        __fns(b, t, 0)};
  for (int i = 0; i < 14; i++)
    out[14 * t + i] = results[i];
}

// launch: arithmetic; block=12; i32[13]:-2.1e9:2.1e9 i64[156]
__global__ void arithmetic(const int *in, long long *out) {
  int a = in[threadIdx.x], b = in[threadIdx.x + 1];
  long long x = 1LL * a * b, y = 3LL * a * a / 4;
  long long results[] = {__mulhi(a, b),           __umulhi(a, b),  __mul24(a, b),
                         __umul24(a, b),          __mul64hi(x, y), (long long)__umul64hi(x, y),
                         __sad(a, b, 5),          __usad(a, b, 5), __hadd(a, b),
                         __rhadd(a, b),           __urhadd(a, b),  min(a, (unsigned)b),
                         max(x, y) - llabs(x / 2)};
  for (int i = 0; i < 13; i++)
    out[13 * threadIdx.x + i] = results[i];
}

// launch: packed; block=8; u32[9]:0:4.29e9 u32[160]
__global__ void packed(const unsigned *in, unsigned *out) {
  unsigned a = in[threadIdx.x], b = in[threadIdx.x + 1];
  unsigned results[] = {__vadd4(a, b),      __vsub2(a, b),
                        __vaddss4(a, b),    __vsubus4(a, b),
                        __vsubss2(a, b),    __vavgs4(a, b),
                        __vavgu2(a, b),     __vhaddu4(a, b),
                        __vabsdiffs4(a, b), __vmaxs2(a, b),
                        __vminu4(a, b),     __vcmpgts4(a, b),
                        __vsetleu2(a, b),   __vcmpne4(a, b & 0xff00ffff),
                        __vsadu4(a, b),     __vsads2(a, b),
                        __vabsss4(a),       __vneg2(a),
                        __dp4a(a, b, 3u),   (unsigned)__dp2a_hi((int)a, (int)b, 1)};
  for (int i = 0; i < 20; i++)
    out[20 * threadIdx.x + i] = results[i];
}

// launch: to_integers; block=12; f32[12]:-9:9 i64[120]
__global__ void to_integers(const float *in, long long *out) {
  int t = threadIdx.x;
  float x = t == 0 ? 2.5f : t == 1 ? -3e19f * fabsf(in[t]) : t == 2 ? 3e9f + in[t] : in[t];
  long long results[] = {__float2int_rn(x),  __float2int_rz(x),  __float2int_ru(x),
                         __float2int_rd(x),  __float2uint_rn(x), __float2ll_rd(x),
                         __double2int_ru(x), __double2ll_rn(x),  __double2hiint(x),
                         __float_as_uint(x)};
  for (int i = 0; i < 10; i++)
    out[10 * t + i] = results[i];
}

// launch: rounding; block=10 tolerance=0; f32[11]:-100:100 f32[180]
__global__ void rounding(const float *in, float *out) {
  float a = in[threadIdx.x], b = in[threadIdx.x + 1] / 7;
  int big = __float_as_int(a);
  float results[] = {__fadd_rn(__fmul_rn(a, b), a),
                     __fadd_rd(a, b),
                     __fsub_ru(a, b),
                     __fadd_rz(a, b),
                     __fmul_ru(a, b),
                     __fmul_rz(a, b),
                     __fdiv_rn(a, b),
                     __fdiv_rd(a, b),
                     __frcp_rn(a),
                     __frcp_ru(a),
                     __fsqrt_rn(fabsf(a)),
                     __fsqrt_rd(fabsf(a)),
                     __frsqrt_rn(fabsf(a)),
                     __fmaf_rz(a, b, b),
                     __int2float_ru(big),
                     __uint2float_rz(big),
                     __double2float_rd(__dmul_rn(a, b)),
                     __saturatef(b)};
  for (int i = 0; i < 18; i++)
    out[18 * threadIdx.x + i] = results[i];
}

// launch: rounding_double; block=8 tolerance=0; f64[9]:0.1:100 f64[56]
__global__ void rounding_double(const double *in, double *out) {
  double a = in[threadIdx.x], b = in[threadIdx.x + 1];
  double results[] = {__dadd_rn(__dmul_rn(a, b), a),
                      __dadd_ru(a, b),
                      __dmul_rd(a, b),
                      __ddiv_rz(a, b),
                      __dsqrt_ru(a),
                      __fma_rn(a, b, a),
                      __hiloint2double(__double2hiint(a), __double2loint(b))};
  for (int i = 0; i < 7; i++)
    out[7 * threadIdx.x + i] = results[i];
}

// launch: small_types; block=24; i8[24]:-128:128 u16[24]:0:65536 u8[72] i16[24]
__global__ void small_types(const int8_t *bytes, const uint16_t *words, uchar3 *pixels,
                            short *out) {
  __shared__ signed char staged[24];
  int t = threadIdx.x;
  staged[t] = bytes[t] >> 1;
  __syncthreads();
  pixels[t] = make_uchar3(words[t] >> 8, words[t], staged[23 - t]);
  out[t] = words[t] * staged[(t + 1) % 24];
}

// launch: layouts; block=1; u32[12]
__global__ void layouts(unsigned *out) {
  unsigned sizes[] = {alignof(char2),   alignof(uchar4), alignof(short3), alignof(short4),
                      alignof(int2),    sizeof(int3),    alignof(float4), alignof(longlong2),
                      alignof(double2), sizeof(double3), sizeof(dim3),    alignof(ulong1)};
  memcpy(out, sizes, sizeof sizes);
}
