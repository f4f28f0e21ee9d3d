// Dot products of vectors of small integers, and reversal of bytes.

// launch: dot_products; block=4; i16[8]:-30000:30000 i8[16]:-128:127 i32[16]
__global__ void dot_products(const short2 *halves, const char4 *bytes, int4 *out) {
  const short2 a = halves[threadIdx.x];
  const char4 b = bytes[threadIdx.x];
  const ushort2 c = make_ushort2(a.x, a.y);
  const uchar4 d = make_uchar4(b.x, b.y, b.z, b.w);
  out[threadIdx.x] =
      make_int4(__dp2a_lo(a, b, 1), __dp2a_hi(a, b, 2), __dp2a_lo(c, d, 3u), __dp2a_hi(c, d, 4u));
}

// launch: reversal; block=2; u64[2]:0:1e19 u64[6]
__global__ void reversal(const unsigned long long *in, unsigned long long *out) {
  const unsigned long long x = in[threadIdx.x];
  out[threadIdx.x] = __nv_bswap16(x >> 16);
  out[2 + threadIdx.x] = __nv_bswap32(x >> 16);
  out[4 + threadIdx.x] = __nv_bswap64(x);
}
