// Dot products of bytes. Where the device has instructions for them, the runtime puts those in the
// place of the calls; see runtime/module/native_routines.hpp.
#include "Routines.h"

namespace {

template <class Left, class Right> uint32_t dot(uint32_t A, uint32_t B) {
  const auto Product = [&](int Shift) { return Left(A >> Shift) * Right(B >> Shift); };
  return Product(0) + Product(8) + Product(16) + Product(24);
}

} // namespace

VKCC_OUTLINED uint32_t __vkcc_dot4_signed(uint32_t A, uint32_t B) {
  return dot<int8_t, int8_t>(A, B);
}

VKCC_OUTLINED uint32_t __vkcc_dot4_unsigned(uint32_t A, uint32_t B) {
  return dot<uint8_t, uint8_t>(A, B);
}

VKCC_OUTLINED uint32_t __vkcc_dot4_mixed(uint32_t Signed, uint32_t Unsigned) {
  return dot<int8_t, uint8_t>(Signed, Unsigned);
}
