// Each format and read mode, from arrays and from linear memory. Small channels take every value.
// RUN: vkcc-nvcc %s -o %t && %t
// RUN: env VKCC_DISABLE=float64,int64,storage8,storage16 %t
// RUN: env VKCC_DISABLE=small-buffers %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/support.h"

enum How { from_array, from_memory, between };

template <class T> __global__ void read_all(cudaTextureObject_t texture, How how, T *out) {
  const int x = threadIdx.x, y = blockIdx.x;
  if (how == from_memory)
    tex1Dfetch(&out[y * 64 + x], texture, y * 64 + x);
  else
    tex2D(&out[y * 64 + x], texture, x + (how == between ? 0.75f : 0.5f), y + 0.5f);
}

struct Format {
  int count, bits;
  cudaChannelFormatKind kind;
  cudaTextureReadMode mode;
  bool srgb = false;

  cudaChannelFormatDesc channels() const {
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                 count > 2 ? bits : 0, kind);
  }
  bool is_signed() const {
    return kind == cudaChannelFormatKindSigned || kind >= cudaChannelFormatKindSignedNormalized8X1;
  }
  double value(unsigned stored, int channel) const {
    if (float wide = 0; kind == cudaChannelFormatKindFloat)
      return bits == 16 ? model::from_half(stored) : (std::memcpy(&wide, &stored, 4), wide);
    const double range = std::exp2(bits),
                 whole = is_signed() && stored >= range / 2 ? stored - range : stored;
    if (mode == cudaReadModeElementType)
      return whole;
    const double part = std::max(whole / ((is_signed() ? range / 2 : range) - 1), -1.0);
    return srgb && channel != (count == 2 ? 1 : 3) ? model::from_srgb(part) : float(part);
  }
};

/// Reads the texels as T, which has `Count` channels of the type `Channel`.
template <class T, class Channel, int Count = sizeof(T) / sizeof(Channel)>
void test(const Format &format) {
  const int rows = format.bits == 16 ? 1024 / format.count : 4, count = 64 * rows;
  std::vector<unsigned> stored(count * format.count);
  std::vector<char> bytes(stored.size() * format.bits / 8);
  for (size_t i = 0; i < stored.size(); ++i) {
    // An odd factor gives every value once, and neighbours that differ much.
    stored[i] = format.bits == 32 ? generator() : i * 40503 % (1 << format.bits);
    std::memcpy(&bytes[i * format.bits / 8], &stored[i], format.bits / 8);
  }
  const cudaChannelFormatDesc channels = format.channels();
  cudaArray_t array = nullptr;
  OK(cudaMallocArray(&array, &channels, 64, rows));
  upload(array, bytes.data());
  cudaResourceDesc linear = over(on_device(bytes), bytes.size());
  linear.res.linear.desc = channels;

  for (const How how : {from_array, from_memory, between}) {
    if (how == between && !std::is_same<Channel, float>())
      continue;
    context = "format " + std::to_string(format.kind) + " with " + std::to_string(format.count) +
              " of " + std::to_string(format.bits) + " bits, read in way " + std::to_string(how);
    cudaTextureDesc modes{
        {}, how == between ? cudaFilterModeLinear : cudaFilterModePoint, format.mode, format.srgb};
    const cudaTextureObject_t texture =
        make_texture(how == from_memory ? linear : over(array), modes);
    T *out = zeros<T>(count);
    read_all<<<rows, 64>>>(texture, how, out);
    const std::vector<T> got = to_host(out, count);
    OK(cudaDestroyTextureObject(texture));
    for (int i = 0; i < count * Count; ++i) {
      const int texel = i / Count, channel = i % Count;
      const auto value = [&](int x, int y) {
        const int at = std::min(x, 63) + 64 * std::min(y, rows - 1);
        return channel < format.count ? format.value(stored[at * format.count + channel], channel)
                                      : 0;
      };
      const int x = texel % 64, y = texel / 64;
      const double own = value(x, y), next = value(x + 1, y);
      const double read = reinterpret_cast<const Channel *>(got.data())[i];
      // A filter may mix in any neighbour that is not finite, and may flush denormals.
      if (how != between)
        CHECK(read == own || (std::isnan(read) && std::isnan(own)) ||
              (format.srgb && std::abs(read - own) < 2e-6));
      else if (std::abs(own) + std::abs(next) + std::abs(value(x, y + 1)) +
                   std::abs(value(x + 1, y + 1)) <
               1e37)
        CHECK(std::abs(read - (0.75 * own + 0.25 * next)) <=
              2e-6 * (std::abs(own) + std::abs(next)) + (format.srgb ? 2e-6 : 1e-37));
    }
  }
  OK(cudaFreeArray(array));
  OK(cudaFree(linear.res.linear.devPtr));
}

__global__ void read_doubles(cudaTextureObject_t texture, double *out) {
  const int2 words = tex1Dfetch<int2>(texture, int(threadIdx.x) - 1);
  out[threadIdx.x] = __hiloint2double(words.y, words.x);
}

/// Linear memory reads as zero outside, and a launch sees what was written before it.
void doubles() {
  double *values = on_device<double>({0.1, 0.2, 0.3}), *out = zeros<double>(4);
  const cudaTextureObject_t texture = make_texture(over(reinterpret_cast<int2 *>(values), 2));
  read_doubles<<<1, 4>>>(texture, out);
  OK(cudaMemcpyAsync(values, out + 2, sizeof(double), cudaMemcpyDeviceToDevice));
  read_doubles<<<1, 4>>>(texture, out);
  CHECK(to_host(out, 4) == (std::vector<double>{0, 0.2, 0.2, 0}));
}

int main() {
  const auto is_signed = cudaChannelFormatKindSigned, is_unsigned = cudaChannelFormatKindUnsigned,
             floating = cudaChannelFormatKindFloat;
  const auto element = cudaReadModeElementType, normalized = cudaReadModeNormalizedFloat;
  for (const int count : {1, 2, 4}) {
    for (const int bits : {8, 16, 32}) {
      test<int4, int>({count, bits, is_signed, element});
      test<uint4, unsigned>({count, bits, is_unsigned, element});
    }
    for (const int bits : {8, 16})
      for (const auto kind : {is_signed, is_unsigned})
        test<float4, float>({count, bits, kind, normalized});
    test<float4, float>({count, 8, is_unsigned, normalized, true});
    test<float4, float>({count, 16, floating, element});
    test<float4, float>({count, 32, floating, element});
    test<float, float>({count, 32, floating, element});
  }
  test<float, float>({1, 16, floating, element});
  test<float4, float>({4, 8, cudaChannelFormatKindUnsignedNormalized8X4, normalized});
  test<float4, float>({2, 16, cudaChannelFormatKindSignedNormalized16X2, normalized});
  test<unsigned char, unsigned char>({1, 8, is_unsigned, element});
  test<char4, signed char>({4, 8, is_signed, element});
  test<short2, short>({2, 16, is_signed, element});
  test<ushort1, unsigned short>({1, 16, is_unsigned, element});
  doubles();
}
