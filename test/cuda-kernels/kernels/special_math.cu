// The special functions, by the names that CUDA overloads for float and double.
#include <math.h>

template <class T, class... Results> __device__ void store(T *out, Results... results) {
  out += sizeof...(results) * threadIdx.x;
  ((*out++ = results), ...);
}

__device__ const float points[] = {0,  1e-3f,  0.5f, -1.5f, 2.4048f,  7,         9.9f, 10.1f,
                                   24, -26.5f, 30,   91,    INFINITY, -INFINITY, NAN};

/// CUDA's jn of 0 is NaN from order 2 on, where it should be 0. One lane has a negative order.
__device__ int order() {
  return threadIdx.x == 0 ? 1 : threadIdx.x == 5 ? -1 : 3 * threadIdx.x - 1;
}

// launch: float_bessel; block=15; f32[120]
__global__ void float_bessel(float *out) {
  const float x = points[threadIdx.x];
  store(out, j0(x), j1(x), jn(order(), x), y0(x), y1(x), yn(order(), x), cyl_bessel_i0(x),
        cyl_bessel_i1(x));
}

// Drivers take seconds to compile each of these in emulated double, so there is one of each kind.
// launch: double_bessel; block=15 tolerance=1e-11; f64[45]
__global__ void double_bessel(double *out) {
  const double x = points[threadIdx.x];
  store(out, jn(order(), x), yn(order(), x), cyl_bessel_i1(x));
}

__device__ const float shares[] = {0, -1e-20f, 1e-20f, 0.1f, 0.5f, 1, 1.75f, 2, -3, INFINITY, NAN};

// launch: statistics; block=11; f32[77]
__global__ void statistics(float *out) {
  const float x = shares[threadIdx.x], quantile = normcdfinv(x);
  float sine, cosine;
  sincospi(x, &sine, &cosine);
  store(out, normcdf(x), quantile, quantile == 0 && signbit(quantile), erfcx(x), erfcinv(x), sine,
        cosine);
}

// launch: classes; block=15; i32[60]
__global__ void classes(int *out) {
  const float x = points[threadIdx.x];
  store(out, __finitef(x), __isinff(x), __isnan(x), __signbit(x));
}
