#include "Analysis/Callers.h"

namespace vkcc {

FunctionSet functionsThatReach(const Module &M, function_ref<bool(const Instruction &)> Wanted) {
  SetVector<const Function *> Found;
  for (const Function &F : M)
    if (any_of(instructions(F), Wanted))
      Found.insert(&F);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (const User *U : Found[Next]->users())
      if (const auto *Call = dyn_cast<CallInst>(U))
        Found.insert(Call->getFunction());
  return {Found.begin(), Found.end()};
}

} // namespace vkcc
