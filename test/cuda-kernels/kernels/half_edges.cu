// 16-bit floats at the edges: values out of range, NaN, infinities and the two zeros.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __device__ int raw(T x) { return *reinterpret_cast<unsigned short *>(&x); }
/// vkcc does not keep the bits of a NaN through arithmetic.
template <class T> __device__ int bits(T x) { return __hisnan(x) ? -1 : raw(x); }

template <class T, class... Results> __device__ void store(T *out, Results... results) {
  out += sizeof...(results) * threadIdx.x;
  ((*out++ = results), ...);
}

__device__ const float reals[] = {-0.0f,  -0.75f, 2.5f,  -5,    200,      300,       -200, 40000,
                                  -40000, 3e9f,   -3e9f, 2e19f, INFINITY, -INFINITY, NAN};

// launch: casts<__half>; block=15; i64[195]
// launch: casts<__nv_bfloat16>; block=15; i64[195]
template <class T> __global__ void casts(long long *out) {
  const T x = reals[threadIdx.x];
  const unsigned char initialised = x;
  short assigned;
  assigned = x;
  store(out, (signed char)x, (unsigned char)x, (char)x, (short)x, (unsigned short)x, (int)x,
        (unsigned)x, (long)x, (long long)x, (unsigned long long)x, (bool)x, initialised, assigned);
}
template __global__ void casts<__half>(long long *);
template __global__ void casts<__nv_bfloat16>(long long *);

// launch: to_integers; block=15; i64[150]
__global__ void to_integers(long long *out) {
  const __half h = reals[threadIdx.x];
  const __nv_bfloat16 b = reals[threadIdx.x];
  store(out, __half2char_rz(h), __half2uchar_rz(h), __half2short_rd(h), __half2ushort_ru(h),
        __half2ll_rn(h), __bfloat162char_rz(b), __bfloat162uchar_rz(b), __bfloat162int_ru(b),
        __bfloat162uint_rd(b), __bfloat162ull_rn(b));
}

__device__ const long long integers[] = {
    0,         2049,       -2051,       65519,      65520,
    -70000,    0x40400001, -0x40400001, 0x7fffffff, 0x4040000000000001,
    LLONG_MAX, LLONG_MIN,  -1};

// launch: from_integers; block=13; i32[195]
__global__ void from_integers(int *out) {
  const long long n = integers[threadIdx.x];
  store(out, raw(__ll2half_rn(n)), raw(__ll2half_rz(n)), raw(__ll2half_ru(n)), raw(__ll2half_rd(n)),
        raw(__ull2half_rz(n)), raw(__int2half_rd(n)), raw(__short2half_ru(n)),
        raw(__ll2bfloat16_rn(n)), raw(__ll2bfloat16_rz(n)), raw(__ll2bfloat16_ru(n)),
        raw(__ull2bfloat16_rd(n)), raw(__ull2bfloat16_rn(n)), raw(__uint2bfloat16_ru(n)),
        raw(__int2bfloat16_rn(n)), raw(__nv_bfloat16(int(n))));
}

__device__ const float operands[] = {0, -0.0f, -2, -INFINITY, 0.75f, NAN};

// launch: pairs<__half, __half2>; block=36; i32[468]
// launch: pairs<__nv_bfloat16, __nv_bfloat162>; block=36; i32[468]
template <class T, class T2> __global__ void pairs(int *out) {
  const T a = operands[threadIdx.x / 6], b = operands[threadIdx.x % 6];
  T2 next{a, b};
  ++next;
  const T2 both{a, b}, swapped{b, a}, product = __hcmadd(both, swapped, both);
  const int compared =
      (a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a >= b) + 16 * (both != swapped);
  store(out, raw(__hmax(a, b)), raw(__hmin(a, b)), raw(__hmax_nan(a, b)), raw(__hmin_nan(a, b)),
        raw(__hmax2(both, swapped).y), raw(__hmin2_nan(both, swapped).y), raw(__hmul_sat(a, b)),
        raw(__hfma_sat(a, b, a)), raw(__hfma_relu(a, b, b)), bits(product.x), bits(product.y),
        compared, bits(next.y));
}
template __global__ void pairs<__half, __half2>(int *);
template __global__ void pairs<__nv_bfloat16, __nv_bfloat162>(int *);
