// Moves large constant tables to a buffer that the runtime supplies. Drivers take seconds to
// compile a table that is part of the code, and NVIDIA's lanes read different elements of one in
// turn.
//
// Requires that the optimiser has folded the reads that it can. Leaves the tables that hold
// addresses, and those whose address another table holds.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void moveLargeTables(Program &P);

} // namespace vkcc
