// Each thread guesses a stream's bits, from a large table of its own with a counter for each context.

constexpr int contexts = 20000;

__global__ void predictor(const unsigned *stream, int *hits, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned char counters[contexts] = {};
  int right = 0;
  for (int at = 0; at < length; ++at) {
    const unsigned context = stream[at] % contexts, bit = stream[at] >> (16 + i % 16) & 1;
    right += counters[context] % 2 == bit;
    counters[context] += bit;
  }
  hits[i] = right;
}
