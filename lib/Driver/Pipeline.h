// The passes between the front end and the emitter, in order.
#pragma once

#include "Support/Program.h"

namespace vkcc {

struct PipelineStep {
  StringLiteral Name;
  void (*Run)(Program &);
};

ArrayRef<PipelineStep> pipeline();

/// Runs the steps until one reports an error. Returns whether none did.
bool runPipeline(Program &P);

} // namespace vkcc
