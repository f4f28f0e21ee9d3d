// The intrinsics that round in a direction. Results are bits, so that the sign of a zero counts.

__device__ int bits(float x) { return isnan(x) ? -1 : __float_as_int(x); }
__device__ long long bits(double x) { return isnan(x) ? -1 : __double_as_longlong(x); }

template <class T, class... Results> __device__ void store(T *out, Results... results) {
  out += sizeof...(results) * threadIdx.x;
  ((*out++ = results), ...);
}

#define DIRECTED(name, ...)                                                                        \
  bits(name##_rd(__VA_ARGS__)), bits(name##_rz(__VA_ARGS__)), bits(name##_ru(__VA_ARGS__))

// Zeros, cancellation, terms far apart, overflow of the result or of the product alone, and NaN.
#define OPERANDS(third, above_one, tiny, huge)                                                     \
  {{0, 1, 0},                                                                                      \
   {0, -1, 0},                                                                                     \
   {2, -2, 4},                                                                                     \
   {third, 3, -1},                                                                                 \
   {third, -third, third},                                                                         \
   {above_one, above_one, -1},                                                                     \
   {1, 1, tiny},                                                                                   \
   {1, 1, -tiny},                                                                                  \
   {tiny, -1, 1},                                                                                  \
   {tiny, tiny, -1},                                                                               \
   {above_one, third, tiny},                                                                       \
   {huge, huge, -huge},                                                                            \
   {huge, 2, -huge},                                                                               \
   {-huge, 1, -huge},                                                                              \
   {huge, -third, 0},                                                                              \
   {INFINITY, 2, 1},                                                                               \
   {1, 0, -INFINITY},                                                                              \
   {INFINITY, 0, 1}}
__device__ const float floats[][3] =
    OPERANDS(0x1.555556p-2f, 0x1.000002p0f, 0x1p-55f, 0x1.fffffep127f);
__device__ const double doubles[][3] =
    OPERANDS(0x1.5555555555555p-2, 0x1.0000000000001p0, 0x1p-400, 0x1.fffffffffffffp1023);

// launch: float_arithmetic; block=18; i32[234]
__global__ void float_arithmetic(int *out) {
  const float x = floats[threadIdx.x][0], y = floats[threadIdx.x][1], z = floats[threadIdx.x][2];
  store(out, DIRECTED(__fmaf, x, y, z), DIRECTED(__fadd, x, z), DIRECTED(__fmul, x, y),
        __float_as_int(__saturatef(x * y)), bits(__fmaf_ieee_rz(x, y, z)), bits(__fsqrt_ru(x)),
        bits(__fdiv_rd(x, 3)));
}

// launch: double_arithmetic; block=18; i64[108]
__global__ void double_arithmetic(long long *out) {
  const double x = doubles[threadIdx.x][0], y = doubles[threadIdx.x][1],
               z = doubles[threadIdx.x][2];
  store(out, DIRECTED(__fma, x, y, z), bits(__dadd_rd(x, z)), bits(__dsub_rz(x, z)),
        bits(__dmul_ru(x, y)));
}

__device__ const long long integers[] = {
    0,        -1, 0x1000001, -0x1000003, 0x7fffffff, 0x20000000000001, LLONG_MAX, LLONG_MIN + 1,
    LLONG_MIN};

// launch: from_integers; block=9; i64[162]
__global__ void from_integers(long long *out) {
  const long long n = integers[threadIdx.x];
  store(out, DIRECTED(__int2float, n), DIRECTED(__uint2float, n), DIRECTED(__ll2float, n),
        DIRECTED(__ull2float, n), DIRECTED(__ll2double, n), DIRECTED(__ull2double, n));
}
