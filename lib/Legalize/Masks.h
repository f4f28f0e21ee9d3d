// Takes the cost out of keeping values of 8 and 16 bits in words.
//
// `legalizeIntegers` clears the rest of the word after each operation. Drivers do not remove those
// masks where they pass a phi, a small load or a routine for halves.
//
// Both steps require legal integers, and follow `guardDrivers`, which reads the masks.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Joins the two phis that carry a pair of halves, so that the pair stays in its word.
void joinHalves(Program &P);

/// Removes the masks that change nothing, or only bits that nothing reads. A small load whose upper
/// bits nothing reads becomes `signext`, since NVIDIA's driver extends zeros with a mask.
void dropMasks(Program &P);

} // namespace vkcc
