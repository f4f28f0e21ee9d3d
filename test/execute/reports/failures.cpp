// Failed assertions and exceptions are errors that name their place.
#include "../execute.hpp"

#include <array>
#include <optional>
#include <variant>

VKCC_KERNEL void asserts(u32 *out, u32 bad) {
  VKCC_SHARED u32 values[32];
  const u32 i = vkcc::local_id(0);
  assert(i != bad);
  values[i] = i;
  vkcc::barrier();
  out[i] = values[31 - i];
}
TEST(assertion) {
  LAUNCH(asserts, 1, 32).fails("i != bad")(zeros<u32>(32), 7);
  LAUNCH(asserts, 1, 32).fails("failures.cpp:")(zeros<u32>(32), 0);
  LAUNCH(asserts, 1, 32)(zeros<u32>(32), 99);
}

VKCC_KERNEL void library_throws(u32 *out, u32 index, bool present, bool integer) {
  const std::array<u32, 3> values = {4, 5, 6};
  const auto maybe = present ? std::optional(10U) : std::nullopt;
  std::variant<u32, float> either = 0.5F;
  if (integer)
    either = 100U;
  *out = values.at(index) + maybe.value() + std::get<u32>(either);
}
TEST(exceptions) {
  LAUNCH(library_throws, 1, 1).fails("failures.cpp:")(zeros<u32>(1), 3, true, true);
  LAUNCH(library_throws, 1, 1).fails("failures.cpp:")(zeros<u32>(1), 2, false, true);
  LAUNCH(library_throws, 1, 1).fails("failures.cpp:")(zeros<u32>(1), 2, true, false);
  LAUNCH(library_throws, 1, 1)(zeros<u32>(1), 2, true, true);
}
