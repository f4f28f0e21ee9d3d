#include "Calls/SubgroupSize.h"

#include "IR/Builtins.h"

namespace vkcc {

void describeSubgroupSize(Program &P) {
  SmallPtrSet<const Function *, 8> Marked;
  SmallSetVector<const Function *, 16> Dependent;
  for (Function *F : P.definitions()) {
    for (CallInst *Mark : callsOf(*F, Builtin::AnySubgroupSize)) {
      Marked.insert(F);
      Mark->eraseFromParent();
    }
    if (!Marked.contains(F) && any_of(instructions(*F), involvesSubgroup))
      Dependent.insert(F);
  }
  for (size_t Next = 0; Next != Dependent.size(); ++Next)
    for (const User *U : Dependent[Next]->users())
      if (const auto *Call = dyn_cast<Instruction>(U);
          Call && !Marked.contains(Call->getFunction()))
        Dependent.insert(Call->getFunction());
  for (Function *Kernel : P.kernels())
    P.info(*Kernel).any_subgroup_size = !Dependent.contains(Kernel);
}

} // namespace vkcc
