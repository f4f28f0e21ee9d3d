// cuRAND's C functions.
#include "generator.hpp"

#include <cstdio>
#include <variant>

using namespace vkcc::curand;

struct curandGenerator_st {
  std::variant<Generator<Xorwow>, Generator<Mrg>, Generator<Philox>> chosen;
};

namespace {

template <class Call> curandStatus_t with(curandGenerator_t generator, Call call) {
  return generator ? std::visit(call, generator->chosen) : CURAND_STATUS_NOT_INITIALIZED;
}

template <class State> curandStatus_t create_as(curandGenerator_t *result, Side side) {
  Generator<State> made(side);
  if (const curandStatus_t status = made.allocate())
    return status;
  *result = new (std::nothrow) curandGenerator_st{std::move(made)};
  return *result ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

curandStatus_t create(curandGenerator_t *result, curandRngType_t type, Side side) {
  if (!result)
    return CURAND_STATUS_NOT_INITIALIZED;
  *result = nullptr;
  switch (type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW:
    return create_as<Xorwow>(result, side);
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return create_as<Mrg>(result, side);
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return create_as<Philox>(result, side);
  default:
    // Many programs ignore the status, and would go on with numbers that were never written.
    std::fprintf(stderr,
                 "vkcc: error: cuRAND's generator type %d is not supported; use XORWOW, MRG32k3a "
                 "or Philox\n",
                 type);
    return CURAND_STATUS_TYPE_ERROR;
  }
}

template <class Distribution>
curandStatus_t generate(curandGenerator_t generator, typename Distribution::Number *out,
                        size_t count, Distribution draw) {
  return with(generator, [&](auto &chosen) { return chosen.generate(out, count, draw); });
}

curandStatus_t refuse_quasirandom(curandGenerator_t generator) {
  return generator ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t answer(int *result, int value) {
  if (!result)
    return CURAND_STATUS_OUT_OF_RANGE;
  *result = value;
  return CURAND_STATUS_SUCCESS;
}

} // namespace

curandStatus_t curandGetVersion(int *version) { return answer(version, CURAND_VERSION); }

curandStatus_t curandGetProperty(libraryPropertyType type, int *value) {
  switch (type) {
  case MAJOR_VERSION:
    return answer(value, CURAND_VER_MAJOR);
  case MINOR_VERSION:
    return answer(value, CURAND_VER_MINOR);
  case PATCH_LEVEL:
    return answer(value, CURAND_VER_PATCH);
  }
  return CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
  return create(generator, type, Side::device);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
  return create(generator, type, Side::host);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  delete generator;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return with(generator, [&](auto &chosen) { return chosen.set_stream(stream); });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return with(generator, [&](auto &chosen) { return chosen.set_seed(seed); });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return with(generator, [&](auto &chosen) { return chosen.set_offset(offset); });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return with(generator, [&](auto &chosen) { return chosen.set_ordering(order); });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return with(generator, [](auto &chosen) { return chosen.seed_lanes(); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count) {
  return generate(generator, out, count, Bits{});
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count) {
  return generate(generator, out, count, Uniform<float>{});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count) {
  return generate(generator, out, count, Uniform<double>{});
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float stddev) {
  return generate(generator, out, count, Normal<float>{mean, stddev, false});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double stddev) {
  return generate(generator, out, count, Normal<double>{mean, stddev, false});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                       float mean, float stddev) {
  return generate(generator, out, count, Normal<float>{mean, stddev, true});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                             double mean, double stddev) {
  return generate(generator, out, count, Normal<double>{mean, stddev, true});
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned) {
  return refuse_quasirandom(generator);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *, size_t) {
  return refuse_quasirandom(generator);
}
