// The passes between the front end and the emitter, in order.
#pragma once

#include "IR/Program.h"
#include "IR/Stages.h"

#include <span>

namespace vkcc {

struct PipelineStep {
  StringLiteral Name;
  void (*Run)(Program &);
  Stage Needs;
  Stage Gives = Needs;
};

struct PipelinePhase {
  StringLiteral Name;
  std::span<const PipelineStep> Steps;
};

ArrayRef<PipelinePhase> pipeline();

/// Makes the pipeline drop a kernel.
void leaveOut(Function &Kernel);

/// Runs the steps until one reports an error. Returns whether none did.
bool runPipeline(Program &P);

} // namespace vkcc
