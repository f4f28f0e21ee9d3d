// Answers the builtins by which a library asks about the mode, so that tidying removes the branch
// that the mode would refuse.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void answerQueries(Program &P);

} // namespace vkcc
