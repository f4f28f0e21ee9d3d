// The steps of narrowing, in order.
#pragma once

#include "Narrowing/State.h"

namespace vkcc {

/// Reduces aggregate accesses, and idioms that only seem to depend on the width, to plain ones.
/// Finds the signedness of the accesses that lack it.
void prepare(Narrowing &N, Function &Kernel);

/// Follows the pointers that see narrowed objects as another type, and translates their arithmetic
/// and the lengths of copies. Refuses what would reach the bytes of a narrowed number.
void followCasts(Narrowing &N, Function &Kernel);

/// Puts local variables and pointer arithmetic in the stored layout, and removes the pointer marks.
void narrowAddresses(Narrowing &N, Function &Kernel);

/// Checks that the initial values and identities that kernels use fit, and notes their limits.
void narrowReflectedValues(Narrowing &N);

/// Puts parameters, shared variables and constants in the stored layout.
void narrowVariables(Narrowing &N);

void narrowFloats(Narrowing &N, Function &Kernel);
void narrowIntegers(Narrowing &N, Function &Kernel);

} // namespace vkcc
