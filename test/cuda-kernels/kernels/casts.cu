// Casts from floating point to integers, in range and out of it.
template <class Real> __device__ void cast_all(const Real *scale, int *words, long long *longs) {
  const Real values[] = {0.9,  -0.9, -1,   300.5, -70000.5, 2147483520, 2147483648., -2147483648.,
                         -3e9, 5e9,  1e19, -1e19, 1e30,     INFINITY,   -INFINITY,   NAN};
  const Real x = values[threadIdx.x] * *scale;
  words += 6 * threadIdx.x;
  longs += 3 * threadIdx.x;
  words[0] = int(x);
  words[1] = unsigned(x);
  words[2] = short(x);
  words[3] = (unsigned short)x;
  words[4] = (signed char)x;
  words[5] = (unsigned char)x;
  longs[0] = (long long)x;
  longs[1] = (unsigned long long)x;
  longs[2] = llrint(x);
}

// launch: from_float; block=16; f32[1]:1:1 i32[96] i64[48]
__global__ void from_float(const float *one, int *words, long long *longs) {
  cast_all(one, words, longs);
}

// launch: from_double; block=16; f64[1]:1:1 i32[96] i64[48]
__global__ void from_double(const double *one, int *words, long long *longs) {
  cast_all(one, words, longs);
}
