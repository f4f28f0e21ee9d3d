// The math library, with no header included.

// launch: float_math; block=8; f32[9]:0.1:0.9 f32[288]
__global__ void float_math(const float *in, float *out) {
  float x = in[threadIdx.x], y = 5 * in[threadIdx.x + 1], sine, cosine, whole;
  int exponent;
  sincosf(100 * y, &sine, &cosine);
  float results[] = {expf(y),
                     exp2f(y),
                     exp10f(x),
                     expm1f(x),
                     logf(y),
                     log2f(y),
                     log1pf(x),
                     powf(y, x),
                     sine,
                     cosine,
                     tanf(x),
                     asinf(x),
                     atan2f(x, -y),
                     sinhf(y),
                     tanhf(y),
                     acoshf(1 + y),
                     erff(x),
                     erfcf(y),
                     lgammaf(y),
                     tgammaf(y),
                     cbrtf(-y),
                     rsqrtf(y),
                     hypotf(x, y),
                     fmodf(y, x),
                     modff(y, &whole),
                     frexpf(y, &exponent),
                     ldexpf(x, 3),
                     roundf(y),
                     copysignf(x, -y),
                     fdimf(y, x),
                     sinpif(y),
                     erfinvf(x),
                     normcdff(-y),
                     normcdfinvf(x),
                     erfcxf(4 * y),
                     norm3df(x, y, x)};
  for (int i = 0; i < 36; i++)
    out[36 * threadIdx.x + i] = results[i];
}

// launch: double_math; block=4 tolerance=1e-13; f64[5]:0.1:0.9 f64[40]
__global__ void double_math(const double *in, double *out) {
  double x = in[threadIdx.x], y = 5 * in[threadIdx.x + 1];
  double results[] = {exp(y),   log(y), pow(y, 3), cos(y),       atan(y),
                      rsqrt(y), erf(x), floor(y),  rhypot(x, y), fmin(x, M_1_PI)};
  for (int i = 0; i < 10; i++)
    out[10 * threadIdx.x + i] = results[i];
}

// launch: fast_math; block=8 tolerance=1e-3; f32[9]:0.1:3 f32[80]
__global__ void fast_math(const float *in, float *out) {
  float x = in[threadIdx.x], y = in[threadIdx.x + 1], sine, cosine;
  __sincosf(x, &sine, &cosine);
  float results[] = {__expf(x),    __exp10f(x), __logf(x), __log2f(x),    __log10f(x),
                     __powf(x, y), sine,        cosine,    __tanf(x / 3), __fdividef(x, y)};
  for (int i = 0; i < 10; i++)
    out[10 * threadIdx.x + i] = results[i];
}

// launch: overloads; block=4; f32[4]:-3:3 f64[40]
__global__ void overloads(const float *in, double *out) {
  float x = in[threadIdx.x];
  double results[] = {abs(x),
                      sqrt(fabs(x)),
                      pow(x, 2),
                      max(x, 0.5),
                      min(x, 0.0f),
                      (double)sizeof(exp(x)),
                      (double)isnan(sqrtf(x)),
                      (double)isinf(x * INFINITY),
                      (double)signbit(x),
                      (double)lrintf(x)};
  for (int i = 0; i < 10; i++)
    out[10 * threadIdx.x + i] = results[i];
}
