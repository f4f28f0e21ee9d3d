// Lets kernels use a device's matrix units.
//
// The kernel library has each operation twice: in plain arithmetic, and in builtins, behind the
// query HasMatrices. A kernel that asks gets a version for each answer. Devices name the products
// that they can do, and know no matrix that is part of none. Nor can a matrix lie in an array. So
// the second version is dropped if the kernel needs any of that.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Requires that calls are inlined. Ensures that no HasMatrices and no Check is left.
void addMatrixVersions(Program &P);

/// Gives the words that stand for matrices their types. Requires that the optimiser is done, and
/// ensures that each load and store of a matrix reaches one kind of memory.
void typeMatrices(Program &P);

} // namespace vkcc
