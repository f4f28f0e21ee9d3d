// Sums the weights of samples, which fall with a power of their distance.

__global__ void weights(const float *places, float *sums, int samples, float power) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float place = places[i];
  float sum = 0;
  for (int sample = 0; sample < samples; ++sample)
    sum += 1 / powf(place + sample, power);
  sums[i] = sum;
}
