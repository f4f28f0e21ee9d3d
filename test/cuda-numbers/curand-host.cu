// cuRAND's host API: the order of each generator's output, across calls and changes of options.
// RUN: vkcc-nvcc %s -O2 -o %t -lcurand && %t | %same_as curand-host
// RUN: %t host | %same_as curand-host
// RUN: %if lavapipe22 %{ %lavapipe22 %t | %same_as curand-host %}
#include "Inputs/sides.h"

#include <curand.h>

#define SHOW(call) std::printf("%s: %d\n", #call, call)

curandGenerator_t generator;

template <class T>
void exact(const char *name, curandStatus_t (*call)(curandGenerator_t, T *, size_t), size_t count) {
  // The element at each end must stay 0.
  const auto values = filled<T>(count + 2, [&](T *out) {
    std::printf("%s %zu: %d", name, count, call(generator, out + 1, count));
  });
  std::printf(" %016llx\n", digest(values.data(), values.size()));
}

template <class T>
void near(const char *name, curandStatus_t (*call)(curandGenerator_t, T *, size_t, T, T),
          size_t count) {
  const auto values = filled<T>(count + 1, [&](T *out) {
    std::printf("%s %zu: %d", name, count, call(generator, out, count, 0.5, 0.75));
  });
  for (const size_t at : {size_t{0}, size_t{1}, count / 2, count - 1, count})
    print_near(values[at]);
  std::printf("\n");
}

void bits(size_t count) { exact("bits", curandGenerate, count); }

/// Calls of different kinds share the lanes, and each goes on from the lane where the last stopped.
void every_kind(size_t count) {
  bits(count + 1);
  exact("uniform", curandGenerateUniform, count + 1);
  exact("uniform double", curandGenerateUniformDouble, count + 1);
  near("normal", curandGenerateNormal, count);
  near("normal double", curandGenerateNormalDouble, count);
  near("log-normal", curandGenerateLogNormal, count);
  near("log-normal double", curandGenerateLogNormalDouble, count);
  bits(5);
}

void show(curandRngType_t type, size_t round) {
  std::printf("type %d\n", type);
  require(!(on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type));
  every_kind(6);
  every_kind(round + 10);
  bits(0);
  near("odd normal", curandGenerateNormal, 3);
  near("odd log-normal double", curandGenerateLogNormalDouble, 3);

  SHOW(curandSetPseudoRandomGeneratorSeed(generator, 0));
  bits(7);
  SHOW(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdef));
  bits(round + 3);
  SHOW(curandSetGeneratorOffset(generator, 0x765432100000005));
  every_kind(2);
  bits(round);
  SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
  bits(9000);
  SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_SEEDED));
  bits(9000);
  SHOW(curandSetGeneratorOffset(generator, 0));
  exact("uniform double", curandGenerateUniformDouble, 3);
  SHOW(curandGenerateSeeds(generator));
  bits(9000);
  SHOW(curandSetGeneratorOffset(generator, 20000));
  exact("uniform double", curandGenerateUniformDouble, 9000);
  SHOW(curandSetGeneratorOffset(generator, 29000));
  bits(3);

  SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
  SHOW(curandSetQuasiRandomGeneratorDimensions(generator, 2));
  exact("long", curandGenerateLongLong, 2);
  SHOW(curandDestroyGenerator(generator));
}

int main(int count, char **) {
  on_host = count > 1;
  show(CURAND_RNG_PSEUDO_XORWOW, 4096 * 5);
  show(CURAND_RNG_PSEUDO_MRG32K3A, 81920 * 2);
  show(CURAND_RNG_PSEUDO_PHILOX4_32_10, 65536 * 4);

  // More than one launch's worth.
  require(!(on_host ? curandCreateGeneratorHost
                    : curandCreateGenerator)(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  bits(4096 * 4100 + 1);
  SHOW(curandDestroyGenerator(generator));

  int value = 0;
  SHOW(curandCreateGeneratorHost(&generator, curandRngType_t(5)));
  SHOW(curandGetProperty(MAJOR_VERSION, &value));
  SHOW(value);
  SHOW(curandGetProperty(libraryPropertyType(3), &value));
  SHOW(curandGenerate(nullptr, nullptr, 0));
  SHOW(curandGenerateSeeds(nullptr));
  SHOW(curandSetStream(nullptr, nullptr));
  SHOW(curandSetGeneratorOffset(nullptr, 0));
  SHOW(curandDestroyGenerator(nullptr));
}
