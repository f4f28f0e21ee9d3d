// The sweep itself, and the host's side of <vkcc/math.hpp>.
#include "../accuracy/standard.hpp"
#include "check.hpp"

namespace {

using namespace accuracy::standard;
using Arguments = accuracy::Arguments<float>;
using Results = accuracy::Results<float>;

unsigned long failures(std::string_view name, model::Call<float> call, bool may_flush = false) {
  return model::sweep<float>(name, call, model::drivers[0], may_flush).failures;
}

Results only(float value) { return {value, 0, 0, 0}; }

TEST(Sweep, FindsFaults) {
  EXPECT_EQ(failures("sin", call_sin), 0U);
  EXPECT_NE(failures("sin", [](Arguments a) { return only(std::sin(a.x) * (1 + 0x1p-21F)); }), 0U);
  EXPECT_NE(failures("sin", [](Arguments a) { return only(std::sin(a.x) + 0.0F); }), 0U);
  EXPECT_NE(failures("exp", [](Arguments a) { return only(std::exp(std::fmin(a.x, 99.0F))); }), 0U);
  EXPECT_NE(failures("divide", [](Arguments a) { return only(a.x * (1 / a.y)); }), 0U);
  // Rounds twice, which matters only next to a tie.
  EXPECT_NE(failures("fma", [](Arguments a) { return only(float(double(a.x) * a.y + a.z)); }), 0U);
}

TEST(Sweep, AllowsFlushingOnlyWhenTold) {
  const model::Call<float> flushing = [](Arguments a) {
    const float product = a.x * a.y;
    return only(std::fpclassify(product) == FP_SUBNORMAL ? 0 * product : product);
  };
  EXPECT_EQ(failures("multiply", flushing, true), 0U);
  EXPECT_NE(failures("multiply", flushing, false), 0U);
}

template <class T> void check_on_host(std::string_view name, model::Call<T> call) {
  const accuracy::Outcome outcome = model::sweep<T>(name, call, model::drivers[0], false);
  EXPECT_LT(outcome.error, 1) << outcome.worst_case;
}

#define CHECK_ON_HOST(name)                                                                        \
  check_on_host<float>(#name, call_##name);                                                        \
  check_on_host<double>(#name, call_##name)

TEST(HostMath, IsWithinOneUlp) {
  CHECK_ON_HOST(rsqrt);
  CHECK_ON_HOST(rcbrt);
  CHECK_ON_HOST(exp10);
  CHECK_ON_HOST(sincos);
  CHECK_ON_HOST(sinpi);
  CHECK_ON_HOST(cospi);
  CHECK_ON_HOST(tanpi);
  CHECK_ON_HOST(erfinv);
  CHECK_ON_HOST(rhypot);
  CHECK_ON_HOST(norm3d);
  CHECK_ON_HOST(norm4d);
}

} // namespace
