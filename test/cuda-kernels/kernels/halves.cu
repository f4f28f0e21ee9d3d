// 16-bit floating point.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// launch: half_arithmetic; block=12 tolerance=0; f16[14]:-9:9 f16[144]
__global__ void half_arithmetic(const half *in, half *out) {
  half a = in[threadIdx.x], b = in[threadIdx.x + 1], c = in[threadIdx.x + 2], sum = a;
  sum += b;
  half results[] = {
      sum,       __hsub(a, b),     a * b,         __hfma(a, b, c),  -a,
      __habs(a), __hmax(a, b),     a < b ? a : c, __hadd_sat(a, b), __hfma_relu(a, b, c),
      hfloor(a), (half)__hge(a, b)};
  for (int i = 0; i < 12; i++)
    out[12 * threadIdx.x + i] = results[i];
}

// launch: half_math; block=8 tolerance=2e-3; f16[8]:0.1:4 f16[56]
__global__ void half_math(const __half *in, __half *out) {
  __half x = in[threadIdx.x];
  __half results[] = {
      hexp(x), hlog(x), hsqrt(x), hrsqrt(x), hrcp(x), hsin(x), __hdiv(x, __float2half(3.0f))};
  for (int i = 0; i < 7; i++)
    out[7 * threadIdx.x + i] = results[i];
}

// launch: half_conversions; block=14; f32[14]:-2:2 i32[140]
__global__ void half_conversions(const float *in, int *out) {
  float x = ldexpf(in[threadIdx.x], 3 * (int)threadIdx.x - 22);
  half h = __float2half(x);
  int results[] = {__half_as_ushort(h),
                   __half_as_ushort(__float2half_rz(x)),
                   __half_as_ushort(__float2half_ru(x)),
                   __half_as_ushort(__float2half_rd(x)),
                   __half2int_rn(h),
                   __half_as_short(__int2half_rn(1001 * threadIdx.x)),
                   __float_as_int(__half2float(h)),
                   __bfloat16_as_ushort(__float2bfloat16(x)),
                   __bfloat16_as_ushort(__float2bfloat16_rz(x)),
                   __half_raw(__double2half(x / 3.0)).x};
  for (int i = 0; i < 10; i++)
    out[10 * threadIdx.x + i] = results[i];
}

// launch: half2_axpy; block=16 tolerance=0; f16[32]:-4:4 f16[32]:-4:4 f32:1.5 f32[32]
__global__ void half2_axpy(const half *x, half *y, float scale, float2 *copy) {
  half2 own = reinterpret_cast<const half2 *>(x)[threadIdx.x];
  half2 *target = reinterpret_cast<half2 *>(y) + threadIdx.x;
  *target = __hfma2(__float2half2_rn(scale), __lowhigh2highlow(own), *target);
  copy[threadIdx.x] = __half22float2(__hmul2(own, __halves2half2(__high2half(own), target->x)));
}

// launch: half_dot; block=32 tolerance=0; f16[256]:-1:1 f16[2]
__global__ void half_dot(const half *in, half2 *out) {
  __align__(16) half2 pack[4];
  *reinterpret_cast<float4 *>(pack) = reinterpret_cast<const float4 *>(in)[threadIdx.x];
  half2 sum = __hadd2(__hadd2(pack[0], pack[1]), pack[2] + pack[3]);
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0)
    *out = sum;
}

// launch: half_atomics; block=24 tolerance=0; f16[3] bf16[2]
__global__ void half_atomics(half *halves, __nv_bfloat162 *pair) {
  atomicAdd(halves + threadIdx.x % 3, __int2half_rn(threadIdx.x));
  atomicAdd(pair, __floats2bfloat162_rn(1.0f, 0.5f));
}

// launch: residual<__nv_bfloat16>; block=20 tolerance=0; bf16[20] bf16[20]:-9:9 bf16[20]:-9:9
// launch: residual<__half>; block=20 tolerance=0; f16[20] f16[20]:-9:9 f16[20]:-9:9
template <typename floatX> __global__ void residual(floatX *out, const floatX *a, const floatX *b) {
  __shared__ floatX staged[20];
  staged[threadIdx.x] = (floatX)((float)__ldg(a + threadIdx.x) + (float)b[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = staged[19 - threadIdx.x] * a[threadIdx.x];
}

template <typename floatX> void forward(floatX *out) { residual<<<1, 20>>>(out, out, out); }
template void forward(half *);
template void forward(nv_bfloat16 *);
